package model_test

import (
	"errors"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// simSystem is a system of the game, and its model.
type simSystem struct {
	cache
	label       string
	scene, role int
	phase       system.Phase
	enabled     bool
	told        told              // nil without hooks
	seen        map[*being]values // what loops over Changed have shown it
}

func (sys *simSystem) ids() []entity.ID {
	if sys.members == nil {
		return nil
	}
	return slices.Collect(sys.IDs())
}

func (s *sim) systemsInOrder() (systems []*simSystem) {
	for _, in := range s.added {
		systems = append(systems, s.scenes[in].systems...)
	}
	slices.SortStableFunc(systems, func(a, b *simSystem) int { return int(a.phase - b.phase) })
	return systems
}

func (s *sim) system(in, role int) *simSystem {
	for _, sys := range s.systemsInOrder() {
		if sys.scene == in && sys.role == role {
			return sys
		}
	}
	return nil
}

// anySystem returns one with no cache if there is none.
func (s *sim) anySystem() *simSystem {
	if systems := s.systemsInOrder(); len(systems) > 0 {
		return pick(s.dice, systems...)
	}
	return &simSystem{}
}

var errSetup = errors.New("setup gave up")

func (s *sim) addSystem() {
	var v verdict
	sys := &simSystem{
		scene: s.anyScene(&v), role: s.IntN(len(roles)), enabled: true, seen: map[*being]values{},
		phase: pick(s.dice, system.Input, system.Update, system.Update, system.React),
	}
	sys.label = sceneNames[sys.scene] + "/" + roles[sys.role].name
	hooked, broken := s.oneIn(2), s.oneIn(10)
	v.failsIf(s.system(sys.scene, sys.role) != nil, scene.ErrDuplicate)
	v.failsIf(broken, errSetup)
	recipe := system.New(roles[sys.role].name, func(c *system.Context) error {
		if sys.cache = roles[sys.role].newCache(c); hooked {
			sys.told = told{}
			sys.told.follow(&s.record, sys.label, sys.cache, func(id entity.ID, in bool) { s.onHook(sys, id, in) })
		}
		system.On(c, func(system.Computation) { s.takeTurn(sys) })
		if s.hearLifecycle(c, sys.label); broken {
			return errSetup
		}
		return nil
	})
	s.logf("add system %s in %v, hooked %t", sys.label, sys.phase, hooked)
	s.try(v, func() error { return s.g.AddSystem(sceneNames[sys.scene], recipe, system.In(sys.phase)) }, func() {
		s.scenes[sys.scene].systems = append(s.scenes[sys.scene].systems, sys)
	})
}

func (s *sim) onHook(sys *simSystem, id entity.ID, in bool) {
	if in {
		s.react(sys.label+" OnEnter", id)
		return
	}
	b := s.byID[id]
	if sys.Has(id) && !s.changing() {
		if !s.doomed[b] {
			s.failf("%s: OnLeave(%v), though it stays in the cache", sys.label, id)
			return
		}
		s.checkValues(b)
	}
	delete(sys.seen, b)
	s.react(sys.label+" OnLeave", id)
}

func (s *sim) enableSystem() {
	var v verdict
	in, role, sys := s.anyRole(&v)
	on := !s.oneIn(3)
	s.logf("enable %s/%s: %t", sceneNames[in], roles[role].name, on)
	s.try(v, func() error { return s.g.EnableSystem(sceneNames[in], roles[role].name, on) }, func() { sys.enabled = on })
}

func (s *sim) tick() {
	s.logf("tick")
	s.turns = slices.DeleteFunc(s.systemsInOrder(), func(sys *simSystem) bool {
		return !sys.enabled || !s.stack.running(sys.scene)
	})
	s.ticking = true
	s.must(s.g.Step(1))
}

// nextTurn returns the system that should run now, or nil. One that is disabled meanwhile loses its turn.
func (s *sim) nextTurn() *simSystem {
	for len(s.turns) > 0 {
		sys := s.turns[0]
		if s.turns = s.turns[1:]; sys.enabled {
			return sys
		}
	}
	return nil
}

func (s *sim) takeTurn(sys *simSystem) {
	s.logf("%s runs", sys.label)
	if s.nextTurn() != sys {
		s.failf("%s ran out of turn", sys.label)
	}
	b, k := s.anyBeing(), s.IntN(kindCount)
	write := kinds[k].get(s.w, b.id)
	if s.checkCache(sys); write != nil { // the loop over Changed has not seen this
		b.values[k] = s.fresh()
		write(b.values[k])
	}
	if s.oneIn(2) {
		s.handle()
	}
	if s.oneIn(2) {
		s.loopOver(sys, false)
	}
}

func (s *sim) endTick() {
	if sys := s.nextTurn(); sys != nil {
		s.failf("%s did not run", sys.label)
	}
	s.ticking = false
}

func (s *sim) loop() {
	if sys := s.anySystem(); sys.members != nil {
		s.loopOver(sys, s.depth == 0)
	}
}

// parallel rewrites all the flat components of a cache.
func (s *sim) parallel() {
	sys := s.system(1+s.IntN(len(sceneNames)-1), 0)
	if sys == nil || s.depth > 0 {
		return
	}
	s.logf("run %s in parallel", sys.label)
	n := s.fresh()
	for id := range sys.IDs() {
		s.byID[id].values[flatKind] = n
	}
	sys.parallel(func(b batch) {
		for row := range b.flat {
			b.flat[row] = flatOf(n)
		}
	})
}

// loopOver reads and writes a cache's batches, with edits in between.
func (s *sim) loopOver(sys *simSystem, settled bool) {
	s.logf("loop over %s {", sys.label)
	for b := range sys.batches {
		if settled {
			s.checkOptional(sys, b)
		}
		ids := slices.Clone(b.ids)
		if s.oneIn(2) {
			s.handle()
			settled = false
		}
		if !slices.Equal(ids, b.ids) {
			s.failf("%s: a batch's entities went from %v to %v", sys.label, ids, b.ids)
		}
		s.checkBatch(sys, b)
		s.writeRow(sys, b)
		if s.oneIn(8) {
			break
		}
	}
	s.logf("}")
}

// writeRow writes to one row of a batch.
func (s *sim) writeRow(sys *simSystem, from batch) {
	row, k := s.IntN(len(from.ids)), roles[sys.role].writes
	b := s.byID[from.ids[row]]
	if k < 0 || b.dead || s.lost[b] {
		return
	}
	n := s.fresh()
	if b.values[k] = n; k == flatKind {
		from.flat[row] = flatOf(n)
	} else {
		copy(from.list[row].Items, listOf(n).Items) // in place, so that any sharing shows
	}
}
