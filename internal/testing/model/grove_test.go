package model_test

import (
	"errors"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// grove is a game of entities with transforms, and the edits that it makes to them.
type grove struct {
	record
	dice
	g   *game.Game
	w   *entity.World
	ids []entity.ID

	variety  int // one entity in so many differs from the usual
	usual3d  bool
	in, late func() // what the tick does before and after Propagate
	midTick  func() // runs just after Propagate

	poses   *system.Cache[poseView]
	layers  *system.Cache[layerView]
	globals *system.Cache[globalView]
	seen    map[entity.ID]bits // what Changed has shown
}

type poseView struct {
	Plane []transform.Transform2d `cache:"optional"`
	Space []transform.Transform3d `cache:"optional"`
}

type layerView struct {
	Layer  []transform.DrawLayer
	Ignore []transform.Ignore `cache:"optional"`
}

type globalView struct {
	IDs    []entity.ID
	Global []transform.GlobalTransform `cache:"read"`
}

func nothing() {}

func newGrove(d dice) *grove {
	g := game.New(game.Seed(1))
	v := &grove{
		dice: d, g: g, w: g.World(), variety: pick(d, 2, 10, 1000), usual3d: d.oneIn(2),
		in: nothing, late: nothing, midTick: nothing, seen: map[entity.ID]bits{},
	}
	v.must(errors.Join(
		g.AddScene(scene.New("grove")),
		g.AddSystem("grove", system.New("edit", func(c *system.Context) error {
			v.poses, v.layers, v.globals = system.NewCache[poseView](c), system.NewCache[layerView](c), system.NewCache[globalView](c)
			system.On(c, func(system.Computation) { v.in() })
			system.On(c, func(system.Computation) { v.midTick() }, system.In(system.Propagate))
			system.On(c, func(system.Computation) { v.late() }, system.In(system.React))
			return nil
		})),
		g.ActivateScene("grove")))
	return v
}

func (v *grove) anyID() entity.ID {
	for len(v.ids) > 0 {
		i := v.IntN(len(v.ids))
		if v.w.Alive(v.ids[i]) {
			return v.ids[i]
		}
		v.ids = slices.Delete(v.ids, i, i+1)
	}
	return v.spawn(0)
}

func (v *grove) spawn(parent entity.ID) entity.ID {
	components := []any{entity.ChildOf(parent)}
	switch {
	case v.oneIn(2 * v.variety):
	case v.usual3d != v.oneIn(v.variety):
		components = append(components, v.pose3d())
	default:
		components = append(components, v.pose2d())
	}
	if v.oneIn(v.variety) {
		components = append(components, v.layer())
	}
	if v.oneIn(3 * v.variety) {
		components = append(components, v.ignore())
	}
	id, err := v.g.Spawn("grove", components...)
	v.must(err)
	v.ids = append(v.ids, id)
	return id
}

// A shape gives the parent of a tree's i-th entity, for i from 1.
type shape func(d dice, i int) int

func bush(d dice, i int) int  { return d.IntN(i) }
func fan(dice, int) int       { return 0 }
func chain(_ dice, i int) int { return i - 1 }

// plant makes a tree, from the root or with its children first.
func (v *grove) plant(size int, parentOf shape, upwards bool) {
	tree := make([]entity.ID, size)
	for i := range tree {
		if i == 0 || upwards {
			tree[i] = v.spawn(0)
		} else {
			tree[i] = v.spawn(tree[parentOf(v.dice, i)])
		}
	}
	if !upwards {
		return
	}
	slices.Reverse(tree)
	for i := size - 1; i > 0; i-- {
		v.must(v.w.SetParent(tree[i], tree[parentOf(v.dice, i)]))
	}
}

func (v *grove) plantAny(sizes ...int) {
	v.plant(pick(v.dice, sizes...), pick[shape](v.dice, bush, bush, fan, chain), v.oneIn(3))
}

// sow makes entities in bulk.
func (v *grove) sow() {
	home, err := v.g.Home("grove")
	v.must(err)
	spawner, err := factories.NewSpawner[factories.Spatial2dBundle](home)
	v.must(err)
	bundles := make([]factories.Spatial2dBundle, pick(v.dice, 1, 3, 20))
	for i := range bundles {
		bundles[i].Transform, bundles[i].Layer = v.pose2d(), v.layer()
	}
	v.ids, err = spawner.SpawnAll(v.ids, bundles)
	v.must(err)
}

// tick runs one and checks it. An observer also checks Changed, which makes propagation do more.
func (v *grove) tick(observer bool) {
	v.logf("tick")
	v.must(v.g.Step(1))
	checkPoses(&v.record, v.w, v.ids)
	if !observer {
		return
	}
	for b := range v.globals.Changed() {
		for i, id := range b.IDs {
			v.seen[id] = bitsOf(b.Global[i])
		}
	}
	for b := range v.globals.Batches() {
		for i, id := range b.IDs {
			if v.seen[id] != bitsOf(b.Global[i]) {
				v.failf("Changed left out the GlobalTransform of %v", id)
			}
		}
	}
}
