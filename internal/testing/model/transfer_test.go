package model_test

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
)

// transferRepeatedly requests several transfers of an entity and its parent. Inside a handler they all wait,
// so each depends on those before it.
func (s *modelledGame) transferRepeatedly() {
	m := s.anyEntity()
	for n := 0; n < 8 && !s.applyingRequests(); n++ {
		switch {
		case s.oneIn(8):
			s.changeScene()
		case s.oneIn(2) && m.parent != nil:
			s.transferEntity(m.parent)
		default:
			s.transferEntity(m)
		}
	}
}

func (s *modelledGame) transfer() { s.transferEntity(s.anyEntity()) }

// transferEntity requests a transfer. It works out the expected result from a copy of the entity to which the
// waiting requests have been applied.
func (s *modelledGame) transferEntity(m *modelEntity) {
	if !s.mayRequest() {
		return
	}
	v := expectAlive(m)
	r := request{verb: "transfer", out: s.anySceneNotBeingRemoved(&v), in: s.anySceneNotBeingRemoved(&v), tree: m.tree()}
	for out := range s.scenes { // often from a scene that has it
		if s.scenes[out] != nil && len(v.errors) == 0 && m.heldBy(out) && s.oneIn(2) && !s.removing(out) {
			r.out = out
		}
	}
	future, repeat := *m, false
	for _, earlier := range s.requests {
		if slices.Contains(earlier.tree, m) {
			alike := earlier.tree[0] == m && earlier.out == r.out && earlier.in == r.in
			if alike && s.membershipChanged {
				return // it is unclear whether this would be a repeat
			}
			if future.heldBy(earlier.out) && !future.dead {
				repeat = alike
			}
			future.transfer(earlier.out, earlier.in)
		} else if earlier.verb == "restart" || earlier.verb == "remove" {
			future.dead = future.dead || future.owner == earlier.out
		}
	}
	call := func() error { return s.g.Transfer(m.id, sceneNames[r.out], sceneNames[r.in]) }
	s.logf("transfer %v from %s to %s", m.id, sceneNames[r.out], sceneNames[r.in])
	if repeat && len(v.errors) == 0 {
		s.must(call())
		return
	}
	v.failsIf(r.out == r.in, scene.ErrState)
	v.failsIf(future.dead, entity.ErrDead)
	v.failsIf(!s.membershipChanged && !future.heldBy(r.out), scene.ErrNotRegistered)
	v.mayFailIf(s.membershipChanged, scene.ErrNotRegistered)
	s.try(v, call, func() { s.requests = append(s.requests, r) })
}
