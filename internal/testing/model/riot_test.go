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
	savable  bool // no Populate subscribes; set it before the first activation
	drawing  bool // only edits that Render refuses may be tried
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
	toPost posted                       // has a handler post it, so that it is state
	roll   struct{ visit func(*watch) } // reaches the watches of running scenes
)

var errGaveUp = errors.New("gave up")

func newRiot(seed uint64) *riot {
	g := game.New(game.Seed(seed))
	r := &riot{dice: newDice(seed), g: g, w: g.World()}
	eventbus.Subscribe(g.EventBus(), func(e posted) { r.react(e) })
	eventbus.Subscribe(g.EventBus(), func(e toPost) { _ = eventbus.Post(g.EventBus(), posted(e)) }) // the queue has room
	eventbus.Subscribe(g.EventBus(), func(system.Render) {
		r.drawing = true
		for range 8 {
			r.edit()
		}
		r.drawing = false
	})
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
		if r.drawing && (what == "insert" || what == "post") {
			return nothing
		}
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
		call("post", func() error { eventbus.Publish(g.EventBus(), toPost{[]int{r.IntN(9)}}); return nil }),
	)()
}
