package model_test

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
)

// shuttle asks for several transfers in one family, which wait on each other inside a handler.
func (s *sim) shuttle() {
	b := s.anyBeing()
	for n := 0; n < 8 && !s.changing(); n++ {
		switch {
		case s.oneIn(8):
			s.changeScene()
		case s.oneIn(2) && b.parent != nil:
			s.transferBeing(b.parent)
		default:
			s.transferBeing(b)
		}
	}
}

func (s *sim) transfer() { s.transferBeing(s.anyBeing()) }

func (s *sim) transferBeing(b *being) {
	if !s.mayRequest() {
		return
	}
	v := about(b)
	r := request{verb: "transfer", out: s.surviving(&v), in: s.surviving(&v), tree: b.tree()}
	for out := range s.scenes { // often from a scene that has it
		if s.scenes[out] != nil && len(v.errors) == 0 && b.heldBy(out) && s.oneIn(2) && !s.removing(out) {
			r.out = out
		}
	}
	future, repeat := *b, false
	for _, earlier := range s.requests {
		if slices.Contains(earlier.tree, b) {
			alike := earlier.tree[0] == b && earlier.out == r.out && earlier.in == r.in
			if alike && s.meddled {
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
	call := func() error { return s.g.Transfer(b.id, sceneNames[r.out], sceneNames[r.in]) }
	s.logf("transfer %v from %s to %s", b.id, sceneNames[r.out], sceneNames[r.in])
	if repeat && len(v.errors) == 0 {
		s.must(call())
		return
	}
	v.failsIf(r.out == r.in, scene.ErrState)
	v.failsIf(future.dead, entity.ErrDead)
	v.failsIf(!s.meddled && !future.heldBy(r.out), scene.ErrNotRegistered)
	v.mayFailIf(s.meddled, scene.ErrNotRegistered)
	s.try(v, call, func() { s.requests = append(s.requests, r) })
}
