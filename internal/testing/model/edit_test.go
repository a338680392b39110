package model_test

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/transform"
)

// anyEntityArgument picks the entity for a call, and expects ErrDead if it is dead.
func (s *modelledGame) anyEntityArgument() (*modelEntity, expectation) {
	m := s.anyEntity()
	return m, expectAlive(m)
}

// expectAlive returns the expectation that a call fails with ErrDead if the entity is dead.
func expectAlive(m *modelEntity) (v expectation) {
	v.failsIf(m.dead, entity.ErrDead)
	return v
}

func (s *modelledGame) set() { s.setComponent(s.anyEntity(), s.IntN(componentCount)) }

func (s *modelledGame) setComponent(m *modelEntity, k int) {
	v, n := expectAlive(m), s.nextValue()
	s.logf("set component %d of %v", k, m.id)
	s.try(v, func() error { return componentTypes[k].set(s.w, m.id, n) }, func() { m.values[k] = n })
}

// setMany sets one component on a range of entities, which may be enough to fill pages.
func (s *modelledGame) setMany() {
	k := s.IntN(componentCount)
	s.logf("set component %d of many", k)
	for _, m := range s.anyEntityRange() {
		if !m.dead {
			m.values[k] = s.nextValue()
			s.must(componentTypes[k].set(s.w, m.id, m.values[k]))
		}
	}
}

// anyEntityRange returns some entities that were created one after another.
func (s *modelledGame) anyEntityRange() []*modelEntity {
	n := min(len(s.entities), pick(s.rng, s.batchSizes...))
	return s.entities[s.IntN(len(s.entities)-n+1):][:n]
}

func (s *modelledGame) insert() {
	m, v := s.anyEntityArgument()
	add := s.anyValues()
	components := add.components()
	if s.oneIn(8) {
		components = append(components, pick[any](s.rng, &flat{}, entity.Name("late")))
		v.failsIf(true, entity.ErrComponent)
	}
	s.logf("insert %v in %v", add, m.id)
	s.try(v, func() error { return s.w.Insert(m.id, components...) }, func() {
		for k, n := range add {
			m.values[k] = max(m.values[k], n) // later numbers are greater
		}
	})
	for _, c := range components {
		if l, ok := c.(list); ok {
			clear(l.Items) // the entity must have a copy
		}
	}
}

func (s *modelledGame) write() {
	m, k := s.anyEntity(), s.IntN(componentCount)
	s.logf("write component %d of %v", k, m.id)
	switch write := componentTypes[k].get(s.w, m.id); {
	case (write != nil) != (m.values[k] != 0):
		s.failf("Get gives a pointer: %t; the model has %v", write != nil, m.values)
	case write != nil:
		m.values[k] = s.nextValue()
		write(m.values[k])
	}
}

func (s *modelledGame) unset() { s.unsetComponent(s.anyEntity(), s.IntN(componentCount)) }

// toggleRepeatedly adds and removes one component several times.
func (s *modelledGame) toggleRepeatedly() {
	m, k := s.anyEntity(), s.IntN(componentCount)
	for range 2 + s.IntN(3) {
		if m.values[k] == 0 {
			s.setComponent(m, k)
		} else {
			s.unsetComponent(m, k)
		}
	}
}

func (s *modelledGame) unsetComponent(m *modelEntity, k int) {
	v := expectAlive(m)
	v.failsIf(!m.dead && m.values[k] == 0, entity.ErrMissing)
	s.logf("unset component %d of %v", k, m.id)
	s.try(v, func() error { return componentTypes[k].unset(s.w, m.id) }, func() { m.values[k], s.lostComponent[m] = 0, true })
}

func (s *modelledGame) setParent() {
	m, v := s.anyEntityArgument()
	var parent *modelEntity
	if !s.oneIn(5) {
		parent = s.anyEntity()
		s.asParent(&v, parent)
		v.failsIf(parent.under(m), entity.ErrCycle)
	}
	s.logf("put %v under %v", m.id, parent.idOrZero())
	attach := pick(s.rng, (*entity.World).SetParent, transform.Reparent)
	s.try(v, func() error { return attach(s.w, m.id, parent.idOrZero()) }, func() { m.setParent(parent) })
}

// anyScene picks a scene's index for a call, and expects an error if the game lacks that scene.
func (s *modelledGame) anyScene(v *expectation) int {
	sceneIndex := 1 + s.IntN(len(sceneNames)-1)
	v.failsIf(s.scenes[sceneIndex] == nil, scene.ErrUnknownScene)
	return sceneIndex
}

// anySpec picks a scene and a system for a call. If the scene lacks that system, sys is nil and an error is
// expected.
func (s *modelledGame) anySpec(v *expectation) (sceneIndex, spec int, sys *modelSystem) {
	sceneIndex, spec = s.anyScene(v), s.IntN(len(systemSpecs))
	sys = s.system(sceneIndex, spec)
	v.failsIf(sys == nil, scene.ErrUnknownSystem)
	return sceneIndex, spec, sys
}

// tryMembershipChange is try for a call that changes which scenes an entity is in.
func (s *modelledGame) tryMembershipChange(v expectation, call func() error, change func()) {
	s.try(v, call, func() {
		s.membershipChanged = s.membershipChanged || len(s.requests) > 0
		change()
	})
}

func (s *modelledGame) register() {
	m, v := s.anyEntityArgument()
	sceneIndex, spec, _ := s.anySpec(&v)
	v.failsIf(m.scenes[sceneIndex].registered[spec], scene.ErrRegistered)
	v.failsIf(!systemSpecs[spec].fits(m.values), scene.ErrUnfit)
	s.logf("register %v with %s/%s", m.id, sceneNames[sceneIndex], systemSpecs[spec].name)
	s.tryMembershipChange(v, func() error { return s.g.RegisterEntity(sceneNames[sceneIndex], systemSpecs[spec].name, m.id) }, func() {
		m.scenes[sceneIndex].registered[spec], m.scenes[sceneIndex].excluded[spec] = true, false
	})
}

func (s *modelledGame) deregister() {
	m, v := s.anyEntityArgument()
	sceneIndex, spec, _ := s.anySpec(&v)
	v.failsIf(!m.scenes[sceneIndex].admits(spec), scene.ErrNotRegistered)
	s.logf("deregister %v from %s/%s", m.id, sceneNames[sceneIndex], systemSpecs[spec].name)
	s.tryMembershipChange(v, func() error { return s.g.DeregisterEntity(sceneNames[sceneIndex], systemSpecs[spec].name, m.id) }, func() {
		m.scenes[sceneIndex].registered[spec], m.scenes[sceneIndex].excluded[spec] = false, m.scenes[sceneIndex].entered
	})
}

func (s *modelledGame) enter() {
	m, v := s.anyEntityArgument()
	sceneIndex := s.anyScene(&v)
	s.logf("enter %v in %s", m.id, sceneNames[sceneIndex])
	s.tryMembershipChange(v, func() error { return s.g.Enter(sceneNames[sceneIndex], m.id) }, func() {
		for _, member := range m.tree() {
			member.scenes[sceneIndex].entered = true
		}
	})
}

func (s *modelledGame) leave() {
	m, v := s.anyEntityArgument()
	sceneIndex := s.anyScene(&v)
	v.failsIf(!slices.ContainsFunc(m.tree(), func(m *modelEntity) bool { return m.scenes[sceneIndex] != membership{} }), scene.ErrNotRegistered)
	s.logf("%v leaves %s", m.id, sceneNames[sceneIndex])
	s.tryMembershipChange(v, func() error { return s.g.Leave(sceneNames[sceneIndex], m.id) }, func() {
		for _, member := range m.tree() {
			member.scenes[sceneIndex] = membership{}
		}
	})
}
