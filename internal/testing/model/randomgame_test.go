package model_test

import (
	"errors"
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// randomGame is a game in which every kind of handler performs random operations. It has no model. Its choices
// follow from its generator and the game's state, and its trace logs all that it observes. So two of them in
// the same state log the same lines.
type randomGame struct {
	trace
	rng
	g         *game.Game
	w         *entity.World
	budget    int
	mayFail   bool // handlers may fail the game
	savable   bool // no Populate subscribes; set it before the first activation
	reloaded  bool // it must go on alike after a load, so no Setup fails at random, and no hook is added after Setup
	rendering bool // only edits that Render refuses may be tried
}

// entityList is a resource that lists the entities, so that a restore rewinds the list with them.
type entityList struct{ IDs []entity.ID }

// sceneState is a scene's State: its last few random numbers.
type sceneState struct{ Draws []uint32 }

// hookedCache is a cache, with the set of entities that its hooks have reported.
type hookedCache struct {
	cache
	label   string
	entered enteredSet
}

type (
	posted      struct{ N []int }
	postRequest posted                             // asks a handler to post the event, which makes it part of the game's state
	visitCaches struct{ visit func(*hookedCache) } // visits each hookedCache of the running scenes
)

var errGaveUp = errors.New("gave up")

func newRandomGame(seed uint64) *randomGame {
	g := game.New(game.Seed(seed))
	r := &randomGame{rng: newRNG(seed), g: g, w: g.World()}
	eventbus.Subscribe(g.EventBus(), func(e posted) { r.react(e) }, eventbus.EveryRun())
	eventbus.Subscribe(g.EventBus(), func(e postRequest) { _ = eventbus.Post(g.EventBus(), posted(e)) }, eventbus.EveryRun()) // the queue has room
	eventbus.Subscribe(g.EventBus(), func(f inHandler) { f() }, eventbus.EveryRun())
	eventbus.Subscribe(g.EventBus(), func(system.Render) {
		r.rendering = true
		for range 8 {
			r.edit()
		}
		r.rendering = false
	})
	r.hearAgents()
	for range 4 {
		r.addScene()
	}
	for range 6 {
		r.addSystem()
		r.spawn()
	}
	return r
}

// step runs a tick or makes one edit, according to a seed.
func (r *randomGame) step(seed uint64) {
	r.rng, r.budget = newRNG(seed), 12
	if !r.oneIn(3) {
		r.edit()
	} else if r.logResult("tick", r.g.Step(1)); r.g.Err() == nil {
		checkPoses(&r.trace, r.w, r.ids())
	}
	if err := r.g.Err(); err != nil && !errors.Is(err, errGaveUp) {
		r.failf("the game failed: %v", err)
	}
	r.observe()
}

// observe records the state of the game, and checks the hooks.
func (r *randomGame) observe() {
	r.logf("hash %x at tick %d in %v", r.g.Hash(), r.g.Engine().Tick(), r.g.ActiveScenes())
	ids := r.ids()
	for _, id := range ids[max(0, len(ids)-4):] {
		g, _ := transform.Global(r.w, id)
		named, _ := r.w.Named(r.w.Name(id))
		r.logf("%v: %v %v %v %v", id, r.w.UUID(id), named, slices.Collect(r.w.Children(id)), bitsOf(g))
	}
	eventbus.Publish(r.g.EventBus(), visitCaches{func(w *hookedCache) {
		r.logf("%s holds %d", w.label, slices.Collect(w.IDs()))
		w.entered.check(&r.trace, w.label, w.cache)
	}})
}

func (r *randomGame) logResult(what string, err error) {
	if errors.As(err, new(*game.Failure)) { // its text has a stack
		err = errGaveUp
	}
	r.logf("%s: %v", what, err)
}

// react logs an event, and sometimes makes edits from inside its handler.
func (r *randomGame) react(event any) {
	if r.logf("%T %v", event, event); r.budget > 0 && r.oneIn(3) {
		r.edit()
		r.edit()
	}
}

func (r *randomGame) ids() []entity.ID { return entity.Resource[entityList](r.w).IDs }

// recordSpawn logs the result of a spawn, and adds the new entities to the entityList.
func (r *randomGame) recordSpawn(err error, ids ...entity.ID) {
	if r.logResult(fmt.Sprint("spawn ", ids), err); err == nil {
		all := entity.Resource[entityList](r.w)
		all.IDs = append(slices.DeleteFunc(all.IDs, func(id entity.ID) bool { return !r.w.Alive(id) }), ids...)
	}
}

func (r *randomGame) anyID() entity.ID {
	if ids := r.ids(); len(ids) > 0 {
		return pick(r.rng, ids...)
	}
	return 0
}

func (r *randomGame) anyScene() string { return pick(r.rng, sceneNames[1:]...) }
func (r *randomGame) anySpec() string  { return pick(r.rng, systemSpecs[:]...).name }

func (r *randomGame) anyComponents() (components []any) {
	for range r.IntN(4) {
		components = append(components, pick(r.rng, componentTypes[r.IntN(3)].make(r.IntN(99)), pick(r.rng, componentTypes[:]...).make(1),
			any(r.layer()), any(r.ignore()), any(r.pose2d()), any(r.pose2d()), any(r.pose3d())))
	}
	return components
}

func (r *randomGame) spawn() {
	components := append(r.anyComponents(), flatOf(1), entity.Name(pick(r.rng, "", "", "torch")), entity.ChildOf(pick(r.rng, 0, r.anyID())))
	home, err := r.g.Home(r.anyScene())
	if err != nil {
		home = r.g.GameHome()
	}
	ids, err := factories.NewPrefab(components...).SpawnMany(home, pick(r.rng, 1, 1, 1, 1, 2, 18), nil)
	r.recordSpawn(err, ids...)
}

// recycleUUID gives a new entity the UUID of one that it removes.
func (r *randomGame) recycleUUID() {
	old := r.anyID()
	u := r.w.UUID(old)
	r.logResult("remove", r.g.RemoveEntity(old))
	id, err := r.g.AddEntity(u, listOf(2))
	r.recordSpawn(err, id)
}

func (r *randomGame) edit() {
	r.budget--
	g, id, other, in, to, spec := r.g, r.anyID(), r.anyID(), r.anyScene(), r.anyScene(), r.anySpec()
	call := func(what string, f func() error) func() {
		if r.rendering && (what == "insert" || what == "post") {
			return nothing
		}
		return func() {
			r.logf("%s with %v %v %s %s %s", what, id, other, in, to, spec)
			r.logResult(what, f())
		}
	}
	pick(r.rng, r.spawn, r.spawn, r.spawn, r.recycleUUID, r.aim, r.aim, r.editCrowd, r.editCrowd, r.addScene, r.addSystem, r.addSystem,
		call("remove", func() error { return g.RemoveEntity(id) }),
		call("insert", func() error { return r.w.Insert(id, r.anyComponents()...) }),
		call("insert", func() error { return r.w.Insert(id, r.anyComponents()...) }),
		call("unset", func() error { return componentTypes[r.IntN(3)].unset(r.w, id) }),
		call("set parent", func() error { return r.w.SetParent(id, other) }),
		call("reparent", func() error { return transform.Reparent(r.w, id, other) }),
		call("register", func() error { return g.RegisterEntity(in, spec, id) }),
		call("deregister", func() error { return g.DeregisterEntity(in, spec, id) }),
		call("enter", func() error { return g.Enter(in, id) }),
		call("leave", func() error { return g.Leave(in, id) }),
		call("transfer", func() error { return g.Transfer(id, in, to) }),
		call("enable", func() error { return g.EnableSystem(in, spec, !r.oneIn(3)) }),
		call("activate", func() error { return g.ActivateScene(in) }),
		call("activate", func() error { return g.ActivateScene(in) }),
		call("deactivate", func() error { return g.DeactivateScene(in) }),
		call("switch", func() error { return g.SwitchScene(in, to) }),
		call("push", func() error { return g.PushScene(in) }),
		call("pop", g.PopScene),
		call("restart", func() error { return g.RestartScene(in) }),
		call("remove scene", func() error { return g.RemoveScene(in) }),
		call("post", func() error { eventbus.Publish(g.EventBus(), postRequest{[]int{r.IntN(9)}}); return nil }),
	)()
}
