package model_test

import (
	"errors"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// modelSystem is a system of the game, with what modelledGame expects of it.
type modelSystem struct {
	cache
	label       string
	scene, spec int
	phase       system.Phase
	enabled     bool
	entered     enteredSet              // nil without hooks
	seen        map[*modelEntity]values // what loops over Changed have shown it
}

func (sys *modelSystem) ids() []entity.ID {
	if sys.members == nil {
		return nil
	}
	return slices.Collect(sys.IDs())
}

func (s *modelledGame) systemsInOrder() (systems []*modelSystem) {
	for _, sceneIndex := range s.added {
		systems = append(systems, s.scenes[sceneIndex].systems...)
	}
	slices.SortStableFunc(systems, func(a, b *modelSystem) int { return int(a.phase - b.phase) })
	return systems
}

func (s *modelledGame) system(sceneIndex, spec int) *modelSystem {
	for _, sys := range s.systemsInOrder() {
		if sys.scene == sceneIndex && sys.spec == spec {
			return sys
		}
	}
	return nil
}

// anySystem picks a system. If there are none, it returns an empty modelSystem, which has no cache.
func (s *modelledGame) anySystem() *modelSystem {
	if systems := s.systemsInOrder(); len(systems) > 0 {
		return pick(s.rng, systems...)
	}
	return &modelSystem{}
}

var errSetup = errors.New("setup gave up")

func (s *modelledGame) addSystem() {
	var v expectation
	sys := &modelSystem{
		scene: s.anyScene(&v), spec: s.IntN(len(systemSpecs)), enabled: true, seen: map[*modelEntity]values{},
		phase: pick(s.rng, system.Input, system.Update, system.Update, system.React),
	}
	sys.label = sceneNames[sys.scene] + "/" + systemSpecs[sys.spec].name
	hooked, broken := s.oneIn(2), s.oneIn(10)
	v.failsIf(s.system(sys.scene, sys.spec) != nil, scene.ErrDuplicate)
	v.failsIf(broken, errSetup)
	recipe := system.New(systemSpecs[sys.spec].name, func(c *system.Context) error {
		if sys.cache = systemSpecs[sys.spec].newCache(c); hooked {
			sys.entered = enteredSet{}
			sys.entered.follow(&s.trace, sys.label, sys.cache, func(id entity.ID, in bool) { s.onHook(sys, id, in) })
		}
		system.On(c, func(system.Computation) { s.runSystem(sys) })
		if s.subscribeToLifecycle(c, sys.label); broken {
			return errSetup
		}
		return nil
	})
	s.logf("add system %s in %v, hooked %t", sys.label, sys.phase, hooked)
	s.try(v, func() error { return s.g.AddSystem(sceneNames[sys.scene], recipe, system.In(sys.phase)) }, func() {
		s.scenes[sys.scene].systems = append(s.scenes[sys.scene].systems, sys)
	})
}

func (s *modelledGame) onHook(sys *modelSystem, id entity.ID, in bool) {
	if in {
		s.react(sys.label+" OnEnter", id)
		return
	}
	m := s.byID[id]
	if sys.Has(id) && !s.applyingRequests() {
		if !s.mayDie[m] {
			s.failf("%s: OnLeave(%v), though it stays in the cache", sys.label, id)
			return
		}
		s.checkValues(m)
	}
	delete(sys.seen, m)
	s.react(sys.label+" OnLeave", id)
}

func (s *modelledGame) enableSystem() {
	var v expectation
	sceneIndex, spec, sys := s.anySpec(&v)
	on := !s.oneIn(3)
	s.logf("enable %s/%s: %t", sceneNames[sceneIndex], systemSpecs[spec].name, on)
	s.try(v, func() error { return s.g.EnableSystem(sceneNames[sceneIndex], systemSpecs[spec].name, on) }, func() { sys.enabled = on })
}

func (s *modelledGame) tick() {
	s.logf("tick")
	s.systemsDue = slices.DeleteFunc(s.systemsInOrder(), func(sys *modelSystem) bool {
		return !sys.enabled || !s.stack.running(sys.scene)
	})
	s.ticking = true
	s.must(s.g.Step(1))
}

// nextSystemDue returns the system that should run now, or nil. One that is disabled meanwhile loses its turn.
func (s *modelledGame) nextSystemDue() *modelSystem {
	for len(s.systemsDue) > 0 {
		sys := s.systemsDue[0]
		if s.systemsDue = s.systemsDue[1:]; sys.enabled {
			return sys
		}
	}
	return nil
}

// runSystem is each system's Computation handler. It checks the order and the cache, and makes edits.
func (s *modelledGame) runSystem(sys *modelSystem) {
	s.logf("%s runs", sys.label)
	if s.nextSystemDue() != sys {
		s.failf("%s ran out of turn", sys.label)
	}
	m, k := s.anyEntity(), s.IntN(componentCount)
	write := componentTypes[k].get(s.w, m.id)
	if s.checkCache(sys); write != nil { // the loop over Changed has not seen this
		m.values[k] = s.nextValue()
		write(m.values[k])
	}
	if s.oneIn(2) {
		s.handle()
	}
	if s.oneIn(2) {
		s.loopOver(sys, false)
	}
}

func (s *modelledGame) endTick() {
	if sys := s.nextSystemDue(); sys != nil {
		s.failf("%s did not run", sys.label)
	}
	s.ticking = false
}

func (s *modelledGame) loop() {
	if sys := s.anySystem(); sys.members != nil {
		s.loopOver(sys, s.depth == 0)
	}
}

// parallel rewrites all the flat components of a cache.
func (s *modelledGame) parallel() {
	sys := s.system(1+s.IntN(len(sceneNames)-1), 0)
	if sys == nil || s.depth > 0 {
		return
	}
	s.logf("run %s in parallel", sys.label)
	n := s.nextValue()
	for id := range sys.IDs() {
		s.byID[id].values[flatIndex] = n
	}
	sys.parallel(func(b batch) {
		for row := range b.flat {
			b.flat[row] = flatOf(n)
		}
	})
}

// loopOver reads and writes a cache's batches, with edits in between. flushed says that no deferred changes
// are waiting.
func (s *modelledGame) loopOver(sys *modelSystem, flushed bool) {
	s.logf("loop over %s {", sys.label)
	for b := range sys.batches {
		if flushed {
			s.checkOptional(sys, b)
		}
		ids := slices.Clone(b.ids)
		if s.oneIn(2) {
			s.handle()
			flushed = false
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
func (s *modelledGame) writeRow(sys *modelSystem, from batch) {
	row, k := s.IntN(len(from.ids)), systemSpecs[sys.spec].writes
	m := s.byID[from.ids[row]]
	if k < 0 || m.dead || s.lostComponent[m] {
		return
	}
	n := s.nextValue()
	if m.values[k] = n; k == flatIndex {
		from.flat[row] = flatOf(n)
	} else {
		copy(from.list[row].Items, listOf(n).Items) // in place, so that any sharing shows
	}
}
