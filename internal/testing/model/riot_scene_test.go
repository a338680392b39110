package model_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

func (r *riot) addScene() {
	in := r.anyScene()
	r.note("add "+in, r.g.AddScene(scene.New(in, scene.Populate(func(c *system.Context) error {
		if !r.savable {
			r.watch(c, "populate", newCache[flatView])
			system.On(c, func(system.Computation) { r.react(c.Scene() + " is populated") })
		}
		id, err := c.Spawn(flatOf(3), textOf(4), r.pose2d())
		if r.made(err, id); r.reckless && r.oneIn(4) {
			return errGaveUp
		}
		return err
	}))))
}

func (r *riot) watch(c *system.Context, name string, newCache func(*system.Context) cache) *watch {
	w := &watch{newCache(c), c.Scene() + "/" + name, told{}}
	w.told.follow(&r.record, w.label, w.cache, func(id entity.ID, in bool) { r.react(fmt.Sprint(w.label, " hook ", id, in)) })
	system.On(c, func(e roll) { e.visit(w) })
	system.On(c, func(system.Restored) {
		clear(w.told)
		for id := range w.IDs() {
			w.told[id] = true
		}
	})
	return w
}

func (r *riot) addSystem() {
	in, role := r.anyScene(), pick(r.dice, roles[:]...)
	options := []system.Option{system.Every(1 + r.IntN(2)), system.In(pick(r.dice, system.Update, system.React))}
	r.note("add "+in+"/"+role.name, r.g.AddSystem(in, system.New(role.name, func(c *system.Context) error {
		w := r.watch(c, role.name, role.newCache)
		spawner, err := factories.NewSpawner[plainBundle](c.Home())
		r.must(err)
		system.On(c, func(system.Computation) {
			if r.oneIn(4) {
				id, err := spawner.Spawn(plainBundle{List: listOf(6)})
				r.made(err, id)
			}
		})
		system.On(c, func(system.Computation) { r.compute(c, w) })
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
		if r.oneIn(6) {
			id, err := c.Spawn(flatOf(5), entity.ChildOf(r.anyID()))
			r.made(cmp.Or(err, r.w.SetParent(r.anyID(), id)), id)
			return errGaveUp
		}
		return nil
	}), options...))
}

func (r *riot) compute(c *system.Context, w *watch) {
	state := system.State[tally](c)
	state.Draws = append(state.Draws[:min(len(state.Draws), 3)], c.Rand().Uint32())
	state.Draws[0]++
	r.dice = dice{rand.New(rand.NewPCG(r.Uint64(), c.Rand().Uint64()))}
	r.react(fmt.Sprint(w.label, " runs ", c.Ticks(), state.Draws))
	for b := range w.batches {
		for i := range b.list {
			b.list[i].Items[0]++
		}
		r.react(fmt.Sprint(b.ids[0], b.flat, b.text, b.list))
		if r.reckless && r.oneIn(20) {
			panic(errGaveUp)
		}
	}
	switch r.IntN(12) {
	case 0:
		system.On(c, func(system.Computation) { r.logf("%s has a late handler", w.label) })
	case 1:
		r.watch(c, "late", newCache[textView])
	case 2:
		if r.reckless {
			c.Fail(errGaveUp)
		}
	}
}
