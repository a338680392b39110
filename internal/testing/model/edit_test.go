package model_test

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/transform"
)

// subject chooses the entity of a call.
func (s *sim) subject() (*being, verdict) {
	b := s.anyBeing()
	return b, about(b)
}

// about begins the verdict on a call that takes an entity.
func about(b *being) (v verdict) {
	v.failsIf(b.dead, entity.ErrDead)
	return v
}

func (s *sim) set() { s.setKind(s.anyBeing(), s.IntN(kindCount)) }

func (s *sim) setKind(b *being, k int) {
	v, n := about(b), s.fresh()
	s.logf("set kind %d of %v", k, b.id)
	s.try(v, func() error { return kinds[k].set(s.w, b.id, n) }, func() { b.values[k] = n })
}

// setMany gives a run of entities one component, enough to fill pages.
func (s *sim) setMany() {
	k := s.IntN(kindCount)
	s.logf("set kind %d of many", k)
	for _, b := range s.anyRun() {
		if !b.dead {
			b.values[k] = s.fresh()
			s.must(kinds[k].set(s.w, b.id, b.values[k]))
		}
	}
}

func (s *sim) anyRun() []*being {
	n := min(len(s.beings), pick(s.dice, s.crowds...))
	return s.beings[s.IntN(len(s.beings)-n+1):][:n]
}

func (s *sim) insert() {
	b, v := s.subject()
	add := s.anyValues()
	components := add.components()
	if s.oneIn(8) {
		components = append(components, pick[any](s.dice, &flat{}, entity.Name("late")))
		v.failsIf(true, entity.ErrComponent)
	}
	s.logf("insert %v in %v", add, b.id)
	s.try(v, func() error { return s.w.Insert(b.id, components...) }, func() {
		for k, n := range add {
			b.values[k] = max(b.values[k], n) // later numbers are greater
		}
	})
	for _, c := range components {
		if l, ok := c.(list); ok {
			clear(l.Items) // the entity must have a copy
		}
	}
}

func (s *sim) write() {
	b, k := s.anyBeing(), s.IntN(kindCount)
	s.logf("write kind %d of %v", k, b.id)
	switch write := kinds[k].get(s.w, b.id); {
	case (write != nil) != (b.values[k] != 0):
		s.failf("Get gives a pointer: %t; the model has %v", write != nil, b.values)
	case write != nil:
		b.values[k] = s.fresh()
		write(b.values[k])
	}
}

func (s *sim) unset() { s.unsetKind(s.anyBeing(), s.IntN(kindCount)) }

// flicker adds and removes one component several times.
func (s *sim) flicker() {
	b, k := s.anyBeing(), s.IntN(kindCount)
	for range 2 + s.IntN(3) {
		if b.values[k] == 0 {
			s.setKind(b, k)
		} else {
			s.unsetKind(b, k)
		}
	}
}

func (s *sim) unsetKind(b *being, k int) {
	v := about(b)
	v.failsIf(!b.dead && b.values[k] == 0, entity.ErrMissing)
	s.logf("unset kind %d of %v", k, b.id)
	s.try(v, func() error { return kinds[k].unset(s.w, b.id) }, func() { b.values[k], s.lost[b] = 0, true })
}

func (s *sim) setParent() {
	b, v := s.subject()
	var parent *being
	if !s.oneIn(5) {
		parent = s.anyBeing()
		s.asParent(&v, parent)
		v.failsIf(parent.under(b), entity.ErrCycle)
	}
	s.logf("put %v under %v", b.id, parent.ident())
	attach := pick(s.dice, (*entity.World).SetParent, transform.Reparent)
	s.try(v, func() error { return attach(s.w, b.id, parent.ident()) }, func() { b.setParent(parent) })
}

// anyScene chooses a scene for a call. It may have been removed.
func (s *sim) anyScene(v *verdict) int {
	in := 1 + s.IntN(len(sceneNames)-1)
	v.failsIf(s.scenes[in] == nil, scene.ErrUnknownScene)
	return in
}

// anyRole chooses a system for a call. The result is nil if it is missing.
func (s *sim) anyRole(v *verdict) (in, role int, sys *simSystem) {
	in, role = s.anyScene(v), s.IntN(len(roles))
	sys = s.system(in, role)
	v.failsIf(sys == nil, scene.ErrUnknownSystem)
	return in, role, sys
}

// restand is try for a call that changes which scenes an entity is in.
func (s *sim) restand(v verdict, call func() error, change func()) {
	s.try(v, call, func() {
		s.meddled = s.meddled || len(s.requests) > 0
		change()
	})
}

func (s *sim) register() {
	b, v := s.subject()
	in, role, _ := s.anyRole(&v)
	v.failsIf(b.in[in].registered[role], scene.ErrRegistered)
	v.failsIf(!roles[role].fits(b.values), scene.ErrUnfit)
	s.logf("register %v with %s/%s", b.id, sceneNames[in], roles[role].name)
	s.restand(v, func() error { return s.g.RegisterEntity(sceneNames[in], roles[role].name, b.id) }, func() {
		b.in[in].registered[role], b.in[in].excluded[role] = true, false
	})
}

func (s *sim) deregister() {
	b, v := s.subject()
	in, role, _ := s.anyRole(&v)
	v.failsIf(!b.in[in].admits(role), scene.ErrNotRegistered)
	s.logf("deregister %v from %s/%s", b.id, sceneNames[in], roles[role].name)
	s.restand(v, func() error { return s.g.DeregisterEntity(sceneNames[in], roles[role].name, b.id) }, func() {
		b.in[in].registered[role], b.in[in].excluded[role] = false, b.in[in].entered
	})
}

func (s *sim) enter() {
	b, v := s.subject()
	in := s.anyScene(&v)
	s.logf("enter %v in %s", b.id, sceneNames[in])
	s.restand(v, func() error { return s.g.Enter(sceneNames[in], b.id) }, func() {
		for _, member := range b.tree() {
			member.in[in].entered = true
		}
	})
}

func (s *sim) leave() {
	b, v := s.subject()
	in := s.anyScene(&v)
	v.failsIf(!slices.ContainsFunc(b.tree(), func(m *being) bool { return m.in[in] != standing{} }), scene.ErrNotRegistered)
	s.logf("%v leaves %s", b.id, sceneNames[in])
	s.restand(v, func() error { return s.g.Leave(sceneNames[in], b.id) }, func() {
		for _, member := range b.tree() {
			member.in[in] = standing{}
		}
	})
}
