package model_test

import (
	"slices"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
)

func (s *modelledGame) checkValues(m *modelEntity) {
	if s.w.Alive(m.id) == m.dead {
		s.failf("%v: Alive is %t", m.id, m.dead)
	}
	for k, n := range m.values {
		if !componentTypes[k].holds(s.w, m.id, n) {
			s.failf("%v has %v, want %v", m.id, s.w.Components(m.id), m.values.components())
		}
	}
}

// checkEntity compares all that can be asked of an entity at any moment, even inside a handler.
func (s *modelledGame) checkEntity(m *modelEntity) {
	s.checkValues(m)
	name, u := m.name, m.uuid
	if m.dead {
		name, u = "", uuid.Nil
	}
	if s.w.Name(m.id) != name || s.w.UUID(m.id) != u {
		s.failf("%v is %q, %v; want %q, %v", m.id, s.w.Name(m.id), s.w.UUID(m.id), name, u)
	}
	if found, ok := s.w.Find(m.uuid); (ok && found == m.id) == m.dead {
		s.failf("the UUID of %v finds %v; dead: %t", m.id, found, m.dead)
	}
	children := slices.Collect(s.w.Children(m.id))
	if s.w.Parent(m.id) != m.parent.idOrZero() ||
		!slices.EqualFunc(children, m.children, func(id entity.ID, c *modelEntity) bool { return id == c.id }) {
		s.failf("%v is under %v with the children %v; want %v and %d children",
			m.id, s.w.Parent(m.id), children, m.parent.idOrZero(), len(m.children))
	}
	for _, sceneIndex := range s.added {
		for _, sys := range s.scenes[sceneIndex].systems {
			if want := m.belongs(sceneIndex, sys.spec); sys.Has(m.id) != want {
				s.failf("%s: Has(%v) is not %t", sys.label, m.id, want)
			}
		}
	}
}

// checkEntities checks every entity of a small world, and a sample of a large one.
func (s *modelledGame) checkEntities() {
	stride := 1 + len(s.entities)/200
	oldest := map[string]entity.ID{}
	for i, m := range slices.Backward(s.entities) {
		if i%stride == s.lastValue%stride {
			s.checkEntity(m)
		}
		if m.dead {
			s.deadEntities = append(s.deadEntities, m)
		} else if m.name != "" {
			oldest[m.name] = m.id
		}
	}
	s.entities = slices.DeleteFunc(s.entities, func(m *modelEntity) bool { return m.dead })
	if s.w.Len() != len(s.entities) {
		s.failf("the world has %d entities, want %d", s.w.Len(), len(s.entities))
	}
	for _, name := range names {
		if id, ok := s.w.Named(name); id != oldest[name] || ok != (id != 0) {
			s.failf("Named(%q) = %v, %t; want %v", name, id, ok, oldest[name])
		}
	}
}

func (s *modelledGame) checkScenes() {
	var active []string
	for _, sceneIndex := range s.added {
		if s.stack.active(sceneIndex) {
			active = append(active, sceneNames[sceneIndex])
		}
	}
	if got := s.g.ActiveScenes(); !slices.Equal(got, active) {
		s.failf("the active scenes are %v, want %v", got, active)
	}
	for _, sys := range s.systemsInOrder() {
		s.checkCache(sys)
	}
}

// checkCache compares a system's cache with the model. No deferred changes may be waiting.
func (s *modelledGame) checkCache(sys *modelSystem) {
	clear(s.lostComponent)
	var members []*modelEntity
	var want []entity.ID
	for _, m := range s.entities {
		if m.belongs(sys.scene, sys.spec) {
			members, want = append(members, m), append(want, m.id)
		} else {
			delete(sys.seen, m)
		}
	}
	slices.Sort(want)
	if got := slices.Sorted(sys.IDs()); !slices.Equal(got, want) || sys.Len() != len(want) {
		s.failf("%s holds %v and has the length %d, want %v", sys.label, got, sys.Len(), want)
		return
	}
	if sys.entered != nil {
		sys.entered.check(&s.trace, sys.label, sys.cache)
	}
	if s.oneIn(2) {
		s.checkChanged(sys, members)
	}
}

// checkChanged checks that a system which reads only what Changed yields still sees every current value.
func (s *modelledGame) checkChanged(sys *modelSystem, members []*modelEntity) {
	spec := &systemSpecs[sys.spec]
	for from := range sys.changed {
		if s.oneIn(16) {
			return // the next loop must yield the rest
		}
		s.checkBatch(sys, from)
		if s.oneIn(4) {
			s.writeRow(sys, from)
		}
		for _, id := range from.ids {
			m := s.byID[id]
			sys.seen[m] = spec.visible(m.values)
		}
	}
	for _, m := range members {
		if want := spec.visible(m.values); sys.seen[m] != want {
			s.failf("%s: Changed left out %v, which went from %v to %v", sys.label, m.id, sys.seen[m], want)
		}
	}
}

// checkBatch compares the values in a batch with the model.
func (s *modelledGame) checkBatch(sys *modelSystem, from batch) {
	for _, n := range []int{len(from.flat), len(from.text), len(from.list)} {
		if len(from.ids) == 0 || n != 0 && n != len(from.ids) {
			s.failf("%s: a batch has slices of the lengths %d and %d", sys.label, len(from.ids), n)
			return
		}
	}
	for row, id := range from.ids {
		m := s.byID[id]
		if m.dead || s.lostComponent[m] {
			continue
		}
		if from.flat != nil && from.flat[row] != flatOf(m.values[flatIndex]) ||
			from.text != nil && from.text[row] != textOf(m.values[textIndex]) ||
			from.list != nil && !sameList(from.list[row], listOf(m.values[listIndex])) {
			s.failf("%s: the row of %v differs from %v", sys.label, id, m.values)
		}
	}
}

// checkOptional checks that a batch has an optional slice just if its entities have that component.
func (s *modelledGame) checkOptional(sys *modelSystem, from batch) {
	v := systemSpecs[sys.spec].visible(s.byID[from.ids[0]].values)
	if (from.flat != nil) != (v[flatIndex] != 0) || (from.text != nil) != (v[textIndex] != 0) {
		s.failf("%s: the batch of %v has the wrong slices for %v", sys.label, from.ids[0], v)
	}
}
