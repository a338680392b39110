package model_test

import (
	"slices"

	"github.com/diorama/diorama/entity"
)

// removals follows the calls to RemoveEntity in progress. Their handlers can
// change the trees, so the model takes from the game when each entity dies, and
// checks which do.
type removals struct {
	listening bool // to Removed
	announced map[*being]bool
	calls     int
	doomed    map[*being]bool // those that may die
	certain   []*being        // those that must
}

func (s *sim) remove() { s.removeBeing(s.anyBeing()) }

// removeMany removes a run of entities, enough to empty pages.
func (s *sim) removeMany() {
	for _, b := range s.anyRun() {
		if !b.dead && s.calls == 0 && !s.changing() {
			s.removeBeing(b)
		}
	}
}

func (s *sim) removeBeing(b *being) {
	s.logf("remove %v", b.id)
	var v verdict
	v.failsIf(b.dead || s.announced[b], entity.ErrDead)
	v.mayFailIf(s.doomed[b], entity.ErrDead)
	tree := b.tree()
	for _, member := range tree {
		s.doomed[member] = true
	}
	s.calls++
	s.try(v, func() error { return s.g.RemoveEntity(b.id) }, func() { s.certain = append(s.certain, tree...) })
	s.reap()
	if s.calls--; s.calls > 0 {
		return
	}
	for _, member := range s.certain {
		if !member.dead {
			s.failf("%v outlived its removal", member.id)
		}
	}
	s.doomed, s.certain = map[*being]bool{}, nil
}

func (s *sim) onRemoved(e entity.Removed) {
	b := s.byID[e.ID]
	if b == nil { // a waiting restart has made it
		return
	}
	if s.announced[b] || !s.doomed[b] && !s.changing() {
		s.failf("unexpected Removed for %v; announced already: %t", e.ID, s.announced[b])
	}
	if children := slices.Collect(s.w.Children(e.ID)); len(children) > 0 {
		s.failf("%v is announced before its children %v", e.ID, children)
	}
	s.announced[b] = true
	s.checkValues(b)
	s.react("Removed", e.ID)
}

// spreadDoom covers what a handler has attached to doomed entities.
func (s *sim) spreadDoom() {
	for b := range s.doomed {
		for _, child := range b.children {
			if !s.doomed[child] {
				for _, member := range child.tree() {
					s.doomed[member] = true
				}
			}
		}
	}
}

func (s *sim) reap() {
	for b := range s.doomed {
		switch {
		case b.dead:
		case !s.w.Alive(b.id):
			s.certain = append(s.certain, b.children...)
			s.kill(b)
		case b.parent != nil && s.w.Parent(b.id) == 0: // an ancestor's removal has met it being announced
			s.certain = append(s.certain, b)
			b.setParent(nil)
		}
	}
}

func (s *sim) kill(b *being) {
	if s.listening && !s.announced[b] {
		s.failf("%v was removed without Removed", b.id)
	}
	for len(b.children) > 0 {
		b.children[0].setParent(nil)
	}
	b.setParent(nil)
	b.dead, b.values = true, values{}
}
