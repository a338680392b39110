package model_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/navigation"
)

func (r *randomGame) addScene() {
	in := r.anyScene()
	r.logResult("add "+in, r.g.AddScene(scene.New(in, scene.Systems(navigation.System()), scene.Populate(func(c *system.Context) error {
		if !r.savable {
			r.hookCache(c, "populate", newCache[flatView])
			system.On(c, func(system.Computation) { r.react(c.Scene() + " is populated") })
		}
		r.populateCrowd(c)
		id, err := c.Spawn(flatOf(3), textOf(4), r.pose2d())
		if r.recordSpawn(err, id); r.mayFail && r.oneIn(4) {
			return errGaveUp
		}
		return err
	}))))
}

// hookCache gives a system a cache whose hooks may make edits. A restore runs no hooks, so it rebuilds the
// set.
func (r *randomGame) hookCache(c *system.Context, name string, newCache func(*system.Context) cache) *hookedCache {
	w := &hookedCache{newCache(c), c.Scene() + "/" + name, enteredSet{}}
	w.entered.follow(&r.trace, w.label, w.cache, func(id entity.ID, in bool) { r.react(fmt.Sprint(w.label, " hook ", id, in)) })
	system.On(c, func(e visitCaches) { e.visit(w) })
	system.On(c, func(system.Restored) {
		clear(w.entered)
		for id := range w.IDs() {
			w.entered[id] = true
		}
	})
	return w
}

func (r *randomGame) addSystem() {
	in, spec := r.anyScene(), pick(r.rng, systemSpecs[:]...)
	options := []system.Option{system.Every(1 + r.IntN(2)), system.In(pick(r.rng, system.Update, system.React))}
	r.logResult("add "+in+"/"+spec.name, r.g.AddSystem(in, system.New(spec.name, func(c *system.Context) error {
		w := r.hookCache(c, spec.name, spec.newCache)
		r.hearAimedEvents(c, w.label)
		spawner, err := factories.NewSpawner[plainBundle](c.Home())
		r.must(err)
		system.On(c, func(system.Computation) {
			if r.oneIn(4) {
				id, err := spawner.Spawn(plainBundle{List: listOf(6)})
				r.recordSpawn(err, id)
			}
		})
		system.On(c, func(system.Computation) { r.runSystem(c, w) })
		system.On(c, func(e entity.Removed) {
			if !r.w.Alive(e.ID) {
				r.failf("%v cannot be read during Removed", e.ID)
			}
			r.react(e)
		})
		system.On(c, func(e scene.Activated) { r.react(e) })
		system.On(c, func(e scene.Deactivated) { r.react(e) })
		system.On(c, func(e scene.Paused) { r.react(e) })
		system.On(c, func(e scene.Transferred) { r.react(e) })
		if r.oneIn(6) && !r.reloaded {
			id, err := c.Spawn(flatOf(5), entity.ChildOf(r.anyID()))
			r.recordSpawn(cmp.Or(err, r.w.SetParent(r.anyID(), id)), id)
			return errGaveUp
		}
		return nil
	}), options...))
}

// runSystem is a system's tick. It uses the scene's state and random numbers, loops over its cache, and
// sometimes subscribes late or fails.
func (r *randomGame) runSystem(c *system.Context, w *hookedCache) {
	state := system.State[sceneState](c)
	state.Draws = append(state.Draws[:min(len(state.Draws), 3)], c.Rand().Uint32())
	state.Draws[0]++
	r.rng = rng{rand.New(rand.NewPCG(r.Uint64(), c.Rand().Uint64()))}
	r.react(fmt.Sprint(w.label, " runs ", c.Ticks(), state.Draws))
	for b := range w.batches {
		for i := range b.list {
			b.list[i].Items[0]++
		}
		r.react(fmt.Sprint(b.ids[0], b.flat, b.text, b.list))
		if r.mayFail && r.oneIn(20) {
			panic(errGaveUp)
		}
	}
	switch r.IntN(12) {
	case 0:
		system.On(c, func(system.Computation) { r.logf("%s has a late handler", w.label) })
	case 1:
		if !r.reloaded {
			r.hookCache(c, "late", newCache[textView])
		}
	case 2:
		if r.mayFail {
			c.Fail(errGaveUp)
		}
	}
}
