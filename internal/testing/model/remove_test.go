package model_test

import (
	"slices"

	"github.com/diorama/diorama/entity"
)

// removals tracks the calls to RemoveEntity that are in progress. Their handlers can change the trees, so the
// model cannot predict when each entity dies. It reads that from the game, and checks only which entities die.
type removals struct {
	subscribedToRemoved bool
	announced           map[*modelEntity]bool // the entities for which Removed has been published
	calls               int                   // how many are in progress
	mayDie              map[*modelEntity]bool // the entities that those calls may remove
	mustDie             []*modelEntity        // the entities that they must remove
}

func (s *modelledGame) remove() { s.removeEntity(s.anyEntity()) }

// removeMany removes a range of entities, which may be enough to empty pages.
func (s *modelledGame) removeMany() {
	for _, m := range s.anyEntityRange() {
		if !m.dead && s.calls == 0 && !s.applyingRequests() {
			s.removeEntity(m)
		}
	}
}

func (s *modelledGame) removeEntity(m *modelEntity) {
	s.logf("remove %v", m.id)
	var v expectation
	v.failsIf(m.dead || s.announced[m], entity.ErrDead)
	v.mayFailIf(s.mayDie[m], entity.ErrDead)
	tree := m.tree()
	for _, member := range tree {
		s.mayDie[member] = true
	}
	s.calls++
	s.try(v, func() error { return s.g.RemoveEntity(m.id) }, func() { s.mustDie = append(s.mustDie, tree...) })
	s.syncRemovals()
	if s.calls--; s.calls > 0 {
		return
	}
	for _, member := range s.mustDie {
		if !member.dead {
			s.failf("%v outlived its removal", member.id)
		}
	}
	s.mayDie, s.mustDie = map[*modelEntity]bool{}, nil
}

func (s *modelledGame) onRemoved(e entity.Removed) {
	m := s.byID[e.ID]
	if m == nil { // a waiting restart has made it
		return
	}
	if s.announced[m] || !s.mayDie[m] && !s.applyingRequests() {
		s.failf("unexpected Removed for %v; announced already: %t", e.ID, s.announced[m])
	}
	if children := slices.Collect(s.w.Children(e.ID)); len(children) > 0 {
		s.failf("%v is announced before its children %v", e.ID, children)
	}
	s.announced[m] = true
	s.checkValues(m)
	s.react("Removed", e.ID)
}

// extendMayDie adds to mayDie the subtrees that a handler has attached to entities in it.
func (s *modelledGame) extendMayDie() {
	for m := range s.mayDie {
		for _, child := range m.children {
			if !s.mayDie[child] {
				for _, member := range child.tree() {
					s.mayDie[member] = true
				}
			}
		}
	}
}

// syncRemovals updates the model with what the removals in progress have done so far.
func (s *modelledGame) syncRemovals() {
	for m := range s.mayDie {
		switch {
		case m.dead:
		case !s.w.Alive(m.id):
			s.mustDie = append(s.mustDie, m.children...)
			s.kill(m)
		case m.parent != nil && s.w.Parent(m.id) == 0: // an ancestor was removed while its Removed was being published, which detaches it
			s.mustDie = append(s.mustDie, m)
			m.setParent(nil)
		}
	}
}

// kill marks an entity as dead in the model.
func (s *modelledGame) kill(m *modelEntity) {
	if s.subscribedToRemoved && !s.announced[m] {
		s.failf("%v was removed without Removed", m.id)
	}
	for len(m.children) > 0 {
		m.children[0].setParent(nil)
	}
	m.setParent(nil)
	m.dead, m.values = true, values{}
}
