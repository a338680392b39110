package modeltest_test

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// riot is a game whose every kind of handler does anything, at any moment. It
// has no model. Its choices follow from its dice and the game's state, and its
// record lists all that it sees, so two riots in one state have the same record.
type riot struct {
	record
	dice
	g        *game.Game
	w        *entity.World
	budget   int
	reckless bool // handlers may fail the game
}

// roster is a resource that lists the entities, so that it is rewound with them.
type roster struct{ IDs []entity.ID }

// tally is a scene's state.
type tally struct{ Draws []uint32 }

// watch is a cache with hooks.
type watch struct {
	cache
	label string
	told  told
}

type (
	posted struct{ N []int }
	roll   struct{ visit func(*watch) } // reaches the watches of running scenes
)

var errGaveUp = errors.New("gave up")

func newRiot(seed uint64) *riot {
	g := game.New(game.Seed(seed))
	r := &riot{dice: newDice(seed), g: g, w: g.World()}
	eventbus.Subscribe(g.EventBus(), func(e posted) { r.react(e) })
	for range 4 {
		r.addScene()
	}
	for range 6 {
		r.addSystem()
		r.spawn()
	}
	return r
}

func (r *riot) step(seed uint64) {
	r.dice, r.budget = newDice(seed), 12
	if !r.oneIn(3) {
		r.edit()
	} else if r.note("tick", r.g.Step(1)); r.g.Err() == nil {
		checkPoses(&r.record, r.w, r.ids())
	}
	if err := r.g.Err(); err != nil && !errors.Is(err, errGaveUp) {
		r.failf("the game failed: %v", err)
	}
	r.observe()
}

// observe records the state of the game, and checks the hooks.
func (r *riot) observe() {
	r.logf("hash %x at tick %d in %v", r.g.Hash(), r.g.Engine().Tick(), r.g.ActiveScenes())
	ids := r.ids()
	for _, id := range ids[max(0, len(ids)-4):] {
		g, _ := transform.Global(r.w, id)
		named, _ := r.w.Named(r.w.Name(id))
		r.logf("%v: %v %v %v %v", id, r.w.UUID(id), named, slices.Collect(r.w.Children(id)), bitsOf(g))
	}
	eventbus.Publish(r.g.EventBus(), roll{func(w *watch) {
		r.logf("%s holds %d", w.label, slices.Collect(w.IDs()))
		w.told.check(&r.record, w.label, w.cache)
	}})
}

func (r *riot) note(what string, err error) {
	if errors.As(err, new(*game.Failure)) { // its text has a stack
		err = errGaveUp
	}
	r.logf("%s: %v", what, err)
}

func (r *riot) react(event any) {
	if r.logf("%T %v", event, event); r.budget > 0 && r.oneIn(3) {
		r.edit()
		r.edit()
	}
}

func (r *riot) ids() []entity.ID { return entity.Resource[roster](r.w).IDs }

func (r *riot) made(err error, ids ...entity.ID) {
	if r.note(fmt.Sprint("spawn ", ids), err); err == nil {
		all := entity.Resource[roster](r.w)
		all.IDs = append(slices.DeleteFunc(all.IDs, func(id entity.ID) bool { return !r.w.Alive(id) }), ids...)
	}
}

func (r *riot) anyID() entity.ID {
	if ids := r.ids(); len(ids) > 0 {
		return pick(r.dice, ids...)
	}
	return 0
}

func (r *riot) anyScene() string { return pick(r.dice, sceneNames[1:]...) }
func (r *riot) anyRole() string  { return pick(r.dice, roles[:]...).name }

func (r *riot) anyComponents() (components []any) {
	for range r.IntN(4) {
		components = append(components, pick(r.dice, kinds[r.IntN(3)].make(r.IntN(99)), pick(r.dice, kinds[:]...).make(1),
			any(r.layer()), any(r.ignore()), any(r.pose2d()), any(r.pose2d()), any(r.pose3d())))
	}
	return components
}

func (r *riot) spawn() {
	components := append(r.anyComponents(), flatOf(1), entity.Name(pick(r.dice, "", "", "torch")), entity.ChildOf(pick(r.dice, 0, r.anyID())))
	home, err := r.g.Home(r.anyScene())
	if err != nil {
		home = r.g.GameHome()
	}
	ids, err := factories.NewPrefab(components...).SpawnMany(home, pick(r.dice, 1, 1, 1, 1, 2, 18), nil)
	r.made(err, ids...)
}

// recycleUUID gives a new entity the UUID of one that it removes.
func (r *riot) recycleUUID() {
	old := r.anyID()
	u := r.w.UUID(old)
	r.note("remove", r.g.RemoveEntity(old))
	id, err := r.g.AddEntity(u, listOf(2))
	r.made(err, id)
}

func (r *riot) edit() {
	r.budget--
	g, id, other, in, to, role := r.g, r.anyID(), r.anyID(), r.anyScene(), r.anyScene(), r.anyRole()
	call := func(what string, f func() error) func() {
		return func() {
			r.logf("%s with %v %v %s %s %s", what, id, other, in, to, role)
			r.note(what, f())
		}
	}
	pick(r.dice, r.spawn, r.spawn, r.spawn, r.recycleUUID, r.addScene, r.addSystem, r.addSystem,
		call("remove", func() error { return g.RemoveEntity(id) }),
		call("insert", func() error { return r.w.Insert(id, r.anyComponents()...) }),
		call("insert", func() error { return r.w.Insert(id, r.anyComponents()...) }),
		call("unset", func() error { return kinds[r.IntN(3)].unset(r.w, id) }),
		call("set parent", func() error { return r.w.SetParent(id, other) }),
		call("reparent", func() error { return transform.Reparent(r.w, id, other) }),
		call("register", func() error { return g.RegisterEntity(in, role, id) }),
		call("deregister", func() error { return g.DeregisterEntity(in, role, id) }),
		call("enter", func() error { return g.Enter(in, id) }),
		call("leave", func() error { return g.Leave(in, id) }),
		call("transfer", func() error { return g.Transfer(id, in, to) }),
		call("enable", func() error { return g.EnableSystem(in, role, !r.oneIn(3)) }),
		call("activate", func() error { return g.ActivateScene(in) }),
		call("activate", func() error { return g.ActivateScene(in) }),
		call("deactivate", func() error { return g.DeactivateScene(in) }),
		call("switch", func() error { return g.SwitchScene(in, to) }),
		call("push", func() error { return g.PushScene(in) }),
		call("pop", g.PopScene),
		call("restart", func() error { return g.RestartScene(in) }),
		call("remove scene", func() error { return g.RemoveScene(in) }),
		call("post", func() error { return eventbus.Post(g.EventBus(), posted{[]int{r.IntN(9)}}) }),
	)()
}

func (r *riot) addScene() {
	in := r.anyScene()
	r.note("add "+in, r.g.AddScene(scene.New(in, scene.Populate(func(c *system.Context) error {
		r.watch(c, "populate", newCache[flatView])
		system.On(c, func(system.Computation) { r.react(c.Scene() + " is populated") })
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
