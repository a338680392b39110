package modeltest_test

import (
	"errors"
	"slices"

	"github.com/diorama/diorama/entity"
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

// move rewrites one pose.
func (v *grove) move() {
	id := v.anyID()
	v.logf("move %v", id)
	if p := entity.Get[transform.Transform2d](v.w, id); p != nil {
		transform.Global(v.w, id) // it must not use up the mark
		*p = v.pose2d()
	} else if _, ok := entity.Value[transform.Transform3d](v.w, id); ok {
		v.must(entity.Set(v.w, id, v.pose3d()))
	}
}

// sweep hands out all poses through a cache, and changes one in so many. A
// change is undone by the next, as a stale copy of the pose would not notice.
func (v *grove) sweep(oneIn int) {
	v.logf("sweep 1 in %d", oneIn)
	change := func(b poseView, first int) {
		for i := first; i < len(b.Plane); i += oneIn {
			b.Plane[i].Position[0] *= -1
		}
		for i := first; i < len(b.Space); i += oneIn {
			b.Space[i].Position[2] *= -1
		}
	}
	if first := v.IntN(oneIn); v.oneIn(4) {
		v.poses.Parallel(func(b poseView) { change(b, first) })
		return
	}
	for b := range pick(v.dice, v.poses.Batches(), v.poses.Batches(), v.poses.Changed()) {
		change(b, v.IntN(oneIn))
	}
}

// flip makes the change of sweep through Get.
func (v *grove) flip() {
	for range 1 + len(v.ids)/32 {
		id := v.anyID()
		if p := entity.Get[transform.Transform2d](v.w, id); p != nil {
			p.Position[0] *= -1
		} else if p := entity.Get[transform.Transform3d](v.w, id); p != nil {
			p.Position[2] *= -1
		}
	}
}

func (v *grove) sweepLayers() {
	v.logf("sweep layers")
	for b := range v.layers.Batches() {
		i := v.IntN(len(b.Layer))
		if b.Layer[i] = v.layer(); b.Ignore != nil {
			b.Ignore[i] = v.ignore()
		}
	}
}

// toggle sets a component, or removes it.
func toggle[T any](v *grove, value T) {
	id := v.anyID()
	v.logf("toggle %T of %v", value, id)
	if _, has := entity.Value[T](v.w, id); has && v.oneIn(2) {
		v.must(entity.Remove[T](v.w, id))
	} else {
		v.must(entity.Set(v.w, id, value))
	}
}

// recast changes which kind of transform an entity has.
func (v *grove) recast() {
	id := v.anyID()
	v.logf("recast %v", id)
	if entity.Remove[transform.Transform2d](v.w, id) != nil {
		_ = entity.Remove[transform.Transform3d](v.w, id) // it may have neither
	}
	v.must(v.w.Insert(id, pick(v.dice, nil, []any{v.pose2d()}, []any{v.pose3d()})...))
}

func (v *grove) reparent() {
	child, parent := v.anyID(), pick(v.dice, 0, v.anyID(), v.anyID())
	v.logf("put %v under %v", child, parent)
	if v.oneIn(2) {
		if err := v.w.SetParent(child, parent); !errors.Is(err, entity.ErrCycle) {
			v.must(err)
		}
		return
	}
	before, _ := transform.Global(v.w, child)
	_, posed := entity.Value[transform.GlobalTransform](v.w, child)
	err := transform.Reparent(v.w, child, parent)
	if !errors.Is(err, entity.ErrCycle) && !errors.Is(err, transform.ErrPose) {
		v.must(err)
	}
	after, _ := transform.Global(v.w, child)
	if drift := after.Position().Sub(before.Position()).Len(); posed && drift > 0.01 || err != nil && after != before {
		v.failf("Reparent gave %v, and took %v from %v to %v", err, child, before, after)
	}
}

// prune removes the leaves among some entities, and now and then a tree.
func (v *grove) prune() {
	v.logf("prune")
	for range pick(v.dice, 1, 1, 3, len(v.ids)/3) {
		if id := v.anyID(); len(slices.Collect(v.w.Children(id))) == 0 || v.oneIn(20) {
			v.must(v.g.RemoveEntity(id))
		}
	}
}

func (v *grove) edit() {
	pick(v.dice, v.move, v.move, v.flip, v.recast, v.reparent, v.reparent, v.prune, v.sweepLayers,
		func() { v.sweep(pick(v.dice, 1, 3, 40, 1<<20)) },
		func() { toggle(v, v.layer()) },
		func() { toggle(v, v.ignore()) },
		func() { toggle(v, mark{}) },
		func() { v.logf("spawn %v", v.spawn(v.anyID())) },
		func() { v.plantAny(1, 2, 5, 40) },
	)()
}

func (v *grove) edits() {
	for range v.IntN(4) {
		v.edit()
	}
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
