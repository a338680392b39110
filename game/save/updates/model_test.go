package updates_test

import (
	"fmt"
	"maps"
	"slices"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/ability"
)

// systemInScene is a system in a scene, by their numbers.
type systemInScene struct{ scene, system int }

// model is what a played game should hold, in terms that no rename changes.
type model struct {
	active   map[int]bool // by scene
	disabled map[systemInScene]bool
	entities []*modelEntity
}

type modelEntity struct {
	name       string
	owner      int // a scene, in which it is entered; or gone, for the game's own
	registered map[systemInScene]bool
	excluded   map[systemInScene]bool
	counters   map[int]int // by component
	ticksLeft  int         // of its Lifetime; 0 if it has none
}

func (e *modelEntity) isIn(s *gameVersion, r systemInScene) bool {
	_, fits := e.counters[s.systems[r.system].component]
	return fits && (e.registered[r] || e.owner == r.scene && !e.excluded[r])
}

func (s *gameVersion) systemsInScenes() (all []systemInScene) {
	for _, sc := range s.scenes {
		for _, system := range sc.systems {
			all = append(all, systemInScene{sc.number, system})
		}
	}
	return all
}

// play does random things to a game of the first version, and returns the model of the result.
func play(t *rapid.T, s *gameVersion, g *game.Game) *model {
	m := &model{active: map[int]bool{}, disabled: map[systemInScene]bool{}}
	for _, sc := range s.scenes {
		if m.active[sc.number] = !oneIn(t, 3, "inactive"); m.active[sc.number] {
			check(t, g.ActivateScene(sc.name))
		}
	}
	for _, r := range s.systemsInScenes() {
		m.disabled[r] = oneIn(t, 5, "disabled")
		check(t, g.EnableSystem(s.scene(r.scene).name, s.systems[r.system].name, !m.disabled[r]))
	}
	for i := range 5 {
		m.entities = append(m.entities, spawn(t, s, g, fmt.Sprint("entity ", i)))
	}
	check(t, g.Step(3))
	for _, e := range m.entities {
		id, _ := g.World().Named(e.name)
		for component := range e.counters {
			e.counters[component], _ = counterTypes[component].value(g.World(), id)
		}
		if m.active[e.owner] && e.ticksLeft > 0 {
			e.ticksLeft -= 3
		}
	}
	return m
}

func spawn(t *rapid.T, s *gameVersion, g *game.Game, name string) *modelEntity {
	e := &modelEntity{name: name, owner: rapid.IntRange(gone, len(s.scenes)-1).Draw(t, "owner"),
		registered: map[systemInScene]bool{}, excluded: map[systemInScene]bool{}, counters: map[int]int{}}
	parts := []any{entity.Name(name)}
	for component, typ := range s.components {
		if !oneIn(t, 3, "lacks") {
			e.counters[component], parts = 0, append(parts, counterTypes[typ].zero)
		}
	}
	id, err := g.AddEntity(parts...)
	if e.owner != gone {
		if oneIn(t, 4, "mortal") {
			e.ticksLeft, parts = 5, append(parts, ability.Lifetime{Ticks: 5})
		}
		check(t, g.RemoveEntity(id))
		id, err = g.Spawn(s.scene(e.owner).name, parts...)
	}
	check(t, err)
	for _, r := range s.systemsInScenes() {
		_, fits := e.counters[s.systems[r.system].component]
		switch scene, system := s.scene(r.scene).name, s.systems[r.system].name; {
		case !oneIn(t, 4, "special"):
		case e.isIn(s, r):
			e.excluded[r] = true
			check(t, g.DeregisterEntity(scene, system, id))
		case fits:
			e.registered[r] = true
			check(t, g.RegisterEntity(scene, system, id))
		}
	}
	return e
}

// update changes the model as loading into the next version should.
func (m *model) update(old, next *gameVersion) {
	for scene := range m.active {
		m.active[scene] = m.active[scene] && next.scene(scene) != nil
	}
	m.entities = slices.DeleteFunc(m.entities, func(e *modelEntity) bool { return e.owner != gone && next.scene(e.owner) == nil })
	for _, e := range m.entities {
		maps.DeleteFunc(e.counters, func(component, _ int) bool { return next.components[component] == gone })
		for _, r := range next.systemsInScenes() {
			if system := next.systems[r.system]; system.hasOnEnter && e.isIn(next, r) && !slices.Contains(old.systemsInScenes(), r) {
				e.counters[system.component] += 1000
			}
		}
	}
}

func (m *model) tick(s *gameVersion) {
	m.entities = slices.DeleteFunc(m.entities, func(e *modelEntity) bool {
		if e.ticksLeft == 0 || !m.active[e.owner] {
			return false
		}
		e.ticksLeft--
		return e.ticksLeft == 0
	})
	for _, r := range s.systemsInScenes() {
		for _, e := range m.entities {
			if m.active[r.scene] && !m.disabled[r] && e.isIn(s, r) {
				e.counters[s.systems[r.system].component]++
			}
		}
	}
}

func (m *model) compare(t *rapid.T, s *gameVersion, g *game.Game) {
	w := g.World()
	for i := range 5 {
		name := fmt.Sprint("entity ", i)
		id, alive := w.Named(name)
		at := slices.IndexFunc(m.entities, func(e *modelEntity) bool { return e.name == name })
		if alive != (at >= 0) {
			t.Fatalf("%s: alive is %v", name, alive)
		}
		if !alive {
			continue
		}
		got := map[int]int{}
		for component, typ := range s.components {
			if typ == gone {
				continue
			}
			if n, has := counterTypes[typ].value(w, id); has {
				got[component] = n
			}
		}
		if want := m.entities[at].counters; !maps.Equal(got, want) {
			t.Fatalf("%s has the counters %v, want %v", name, got, want)
		}
	}
	for _, sc := range s.scenes {
		if active := slices.Contains(g.ActiveScenes(), sc.name); active != m.active[sc.number] {
			t.Fatalf("%s: active is %v", sc.name, active)
		}
	}
	for _, r := range s.systemsInScenes() {
		if _, alive := w.Named(labelOf(r.scene, r.system)); s.systems[r.system].spawns && !alive {
			t.Fatalf("the entity that the Setup of %v makes is missing", r)
		}
	}
}
