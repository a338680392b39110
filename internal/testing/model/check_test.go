package model_test

import (
	"slices"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
)

func (s *sim) checkValues(b *being) {
	if s.w.Alive(b.id) == b.dead {
		s.failf("%v: Alive is %t", b.id, b.dead)
	}
	for k, n := range b.values {
		if !kinds[k].holds(s.w, b.id, n) {
			s.failf("%v has %v, want %v", b.id, s.w.Components(b.id), b.values.components())
		}
	}
}

// checkBeing compares all that can be asked of an entity at any moment.
func (s *sim) checkBeing(b *being) {
	s.checkValues(b)
	name, u := b.name, b.uuid
	if b.dead {
		name, u = "", uuid.Nil
	}
	if s.w.Name(b.id) != name || s.w.UUID(b.id) != u {
		s.failf("%v is %q, %v; want %q, %v", b.id, s.w.Name(b.id), s.w.UUID(b.id), name, u)
	}
	if found, ok := s.w.Find(b.uuid); (ok && found == b.id) == b.dead {
		s.failf("the UUID of %v finds %v; dead: %t", b.id, found, b.dead)
	}
	children := slices.Collect(s.w.Children(b.id))
	if s.w.Parent(b.id) != b.parent.ident() ||
		!slices.EqualFunc(children, b.children, func(id entity.ID, c *being) bool { return id == c.id }) {
		s.failf("%v is under %v with the children %v; want %v and %d children",
			b.id, s.w.Parent(b.id), children, b.parent.ident(), len(b.children))
	}
	for _, in := range s.added {
		for _, sys := range s.scenes[in].systems {
			if want := b.belongs(in, sys.role); sys.Has(b.id) != want {
				s.failf("%s: Has(%v) is not %t", sys.label, b.id, want)
			}
		}
	}
}

// checkEntities checks every entity of a small world, and a sample of a large one.
func (s *sim) checkEntities() {
	stride := 1 + len(s.beings)/200
	oldest := map[string]entity.ID{}
	for i, b := range slices.Backward(s.beings) {
		if i%stride == s.number%stride {
			s.checkBeing(b)
		}
		if b.dead {
			s.graves = append(s.graves, b)
		} else if b.name != "" {
			oldest[b.name] = b.id
		}
	}
	s.beings = slices.DeleteFunc(s.beings, func(b *being) bool { return b.dead })
	if s.w.Len() != len(s.beings) {
		s.failf("the world has %d entities, want %d", s.w.Len(), len(s.beings))
	}
	for _, name := range names {
		if id, ok := s.w.Named(name); id != oldest[name] || ok != (id != 0) {
			s.failf("Named(%q) = %v, %t; want %v", name, id, ok, oldest[name])
		}
	}
}

func (s *sim) checkScenes() {
	var active []string
	for _, in := range s.added {
		if s.stack.active(in) {
			active = append(active, sceneNames[in])
		}
	}
	if got := s.g.ActiveScenes(); !slices.Equal(got, active) {
		s.failf("the active scenes are %v, want %v", got, active)
	}
	for _, sys := range s.systemsInOrder() {
		s.checkCache(sys)
	}
}

// checkCache compares a cache of a settled world with the model.
func (s *sim) checkCache(sys *simSystem) {
	clear(s.lost)
	var members []*being
	var want []entity.ID
	for _, b := range s.beings {
		if b.belongs(sys.scene, sys.role) {
			members, want = append(members, b), append(want, b.id)
		} else {
			delete(sys.seen, b)
		}
	}
	slices.Sort(want)
	if got := slices.Sorted(sys.IDs()); !slices.Equal(got, want) || sys.Len() != len(want) {
		s.failf("%s holds %v and has the length %d, want %v", sys.label, got, sys.Len(), want)
		return
	}
	if sys.told != nil {
		sys.told.check(&s.record, sys.label, sys.cache)
	}
	if s.oneIn(2) {
		s.checkChanged(sys, members)
	}
}

// checkChanged checks that a system which reads only what Changed yields knows every value.
func (s *sim) checkChanged(sys *simSystem, members []*being) {
	role := &roles[sys.role]
	for from := range sys.changed {
		if s.oneIn(16) {
			return // the next loop must yield the rest
		}
		s.checkBatch(sys, from)
		if s.oneIn(4) {
			s.writeRow(sys, from)
		}
		for _, id := range from.ids {
			b := s.byID[id]
			sys.seen[b] = role.visible(b.values)
		}
	}
	for _, b := range members {
		if want := role.visible(b.values); sys.seen[b] != want {
			s.failf("%s: Changed left out %v, which went from %v to %v", sys.label, b.id, sys.seen[b], want)
		}
	}
}

func (s *sim) checkBatch(sys *simSystem, from batch) {
	for _, n := range []int{len(from.flat), len(from.text), len(from.list)} {
		if len(from.ids) == 0 || n != 0 && n != len(from.ids) {
			s.failf("%s: a batch has slices of the lengths %d and %d", sys.label, len(from.ids), n)
			return
		}
	}
	for row, id := range from.ids {
		b := s.byID[id]
		if b.dead || s.lost[b] {
			continue
		}
		if from.flat != nil && from.flat[row] != flatOf(b.values[flatKind]) ||
			from.text != nil && from.text[row] != textOf(b.values[textKind]) ||
			from.list != nil && !sameList(from.list[row], listOf(b.values[listKind])) {
			s.failf("%s: the row of %v differs from %v", sys.label, id, b.values)
		}
	}
}

func (s *sim) checkOptional(sys *simSystem, from batch) {
	v := roles[sys.role].visible(s.byID[from.ids[0]].values)
	if (from.flat != nil) != (v[flatKind] != 0) || (from.text != nil) != (v[textKind] != 0) {
		s.failf("%s: the batch of %v has the wrong slices for %v", sys.label, from.ids[0], v)
	}
}
