package model_test

import (
	"errors"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// told is the set of entities whose last hook was OnEnter.
type told map[entity.ID]bool

// follow hooks a cache, checks that its hooks alternate, and calls then after each.
func (t told) follow(r *record, name string, c members, then func(id entity.ID, in bool)) {
	c.OnEnter(func(id entity.ID) {
		if t[id] || !c.Has(id) {
			r.failf("%s: OnEnter(%v): entered already %t, in the cache %t", name, id, t[id], c.Has(id))
		}
		t[id] = true
		then(id, true)
	})
	c.OnLeave(func(id entity.ID) {
		if !t[id] {
			r.failf("%s: OnLeave(%v) without OnEnter", name, id)
		}
		delete(t, id)
		then(id, false)
	})
}

// check compares what the hooks said with the cache of a settled world.
func (t told) check(r *record, name string, c members) {
	for id := range c.IDs() {
		if !t[id] {
			r.failf("%s: %v is in the cache without OnEnter", name, id)
		}
	}
	for id := range t {
		if !c.Has(id) {
			r.failf("%s: %v left the cache without OnLeave", name, id)
		}
	}
}

// With so few entities and edits, hooks often undo what other hooks have just done.
func TestHooksThatEditEachOthersEntitiesStayTrue(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		var r record
		d, g, budget := drawDice(t), game.New(), 0
		var ids [4]entity.ID
		edit := func() {
			if budget--; budget < 0 {
				return
			}
			i, k := d.IntN(len(ids)), kinds[pick(d, flatKind, textKind)]
			var err error
			switch roll := d.IntN(12); {
			case !g.World().Alive(ids[i]):
				ids[i], err = g.Spawn("desert", flatOf(1), textOf(1))
			case roll == 0:
				err = g.RemoveEntity(ids[i])
			case roll == 1:
				err = g.World().SetParent(ids[i], pick(d, ids[:]...))
			case k.get(g.World(), ids[i]) == nil:
				err = k.set(g.World(), ids[i], 1)
			default:
				err = k.unset(g.World(), ids[i])
			}
			r.logf("edited %v: %v", ids[i], err)
		}
		edits := func() {
			for range d.IntN(4) {
				edit()
			}
		}
		eventbus.Subscribe(g.EventBus(), func(poke) { edits() })
		var watches []watch
		r.must(errors.Join(g.AddScene(scene.New("desert")), g.AddSystem("desert", system.New("hooks", func(c *system.Context) error {
			for _, role := range roles[:2] {
				w := watch{role.newCache(c), role.name, told{}}
				w.told.follow(&r, w.label, w.cache, func(id entity.ID, in bool) {
					r.logf("%s hears of %v: %t", w.label, id, in)
					edits()
				})
				watches = append(watches, w)
			}
			return nil
		}))))
		for range 40 {
			budget = 12
			eventbus.Publish(g.EventBus(), poke{})
			for _, w := range watches {
				w.told.check(&r, w.label, w.cache)
			}
			r.must(g.Err())
			r.report(t)
		}
	})
}
