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

// enteredSet is the set of entities whose last hook in one cache was OnEnter.
type enteredSet map[entity.ID]bool

// follow adds hooks to a cache that keep the set current, and that check that OnEnter and OnLeave alternate.
// Each ends by calling then.
func (t enteredSet) follow(r *trace, name string, c members, then func(id entity.ID, in bool)) {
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

// check compares the set with the cache's entities. No deferred changes may be waiting.
func (t enteredSet) check(r *trace, name string, c members) {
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
		var r trace
		random, g, budget := drawRNG(t), game.New(), 0
		var ids [4]entity.ID
		edit := func() {
			if budget--; budget < 0 {
				return
			}
			i, k := random.IntN(len(ids)), componentTypes[pick(random, flatIndex, textIndex)]
			var err error
			switch roll := random.IntN(12); {
			case !g.World().Alive(ids[i]):
				ids[i], err = g.Spawn("desert", flatOf(1), textOf(1))
			case roll == 0:
				err = g.RemoveEntity(ids[i])
			case roll == 1:
				err = g.World().SetParent(ids[i], pick(random, ids[:]...))
			case k.get(g.World(), ids[i]) == nil:
				err = k.set(g.World(), ids[i], 1)
			default:
				err = k.unset(g.World(), ids[i])
			}
			r.logf("edited %v: %v", ids[i], err)
		}
		edits := func() {
			for range random.IntN(4) {
				edit()
			}
		}
		eventbus.Subscribe(g.EventBus(), func(editRequest) { edits() })
		var hookedCaches []hookedCache
		r.must(errors.Join(g.AddScene(scene.New("desert")), g.AddSystem("desert", system.New("hooks", func(c *system.Context) error {
			for _, spec := range systemSpecs[:2] {
				w := hookedCache{spec.newCache(c), spec.name, enteredSet{}}
				w.entered.follow(&r, w.label, w.cache, func(id entity.ID, in bool) {
					r.logf("%s hears of %v: %t", w.label, id, in)
					edits()
				})
				hookedCaches = append(hookedCaches, w)
			}
			return nil
		}))))
		for range 40 {
			budget = 12
			eventbus.Publish(g.EventBus(), editRequest{})
			for _, w := range hookedCaches {
				w.entered.check(&r, w.label, w.cache)
			}
			r.must(g.Err())
			r.report(t)
		}
	})
}
