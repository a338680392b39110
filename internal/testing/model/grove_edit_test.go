package model_test

import (
	"errors"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/transform"
)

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

// mirror changes one pose in so many. Twice undoes it, which a stale copy of the pose would not notice.
func (b poseView) mirror(first, oneIn int) {
	for i := first; i < len(b.Plane); i += oneIn {
		b.Plane[i].Position[0] *= -1
	}
	for i := first; i < len(b.Space); i += oneIn {
		b.Space[i].Position[2] *= -1
	}
}

// sweep hands out poses through a cache, and mirrors one in so many.
func (v *grove) sweep(oneIn int) {
	v.logf("sweep 1 in %d", oneIn)
	if first := v.IntN(oneIn); v.oneIn(4) {
		v.poses.Parallel(func(b poseView) { b.mirror(first, oneIn) })
		return
	}
	for b := range pick(v.dice, v.poses.Batches(), v.poses.Batches(), v.poses.Changed()) {
		b.mirror(v.IntN(oneIn), oneIn)
	}
}

// flip makes the change of mirror through Get.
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
	pick(v.dice, v.move, v.move, v.flip, v.recast, v.reparent, v.reparent, v.prune, v.sweepLayers, v.sow,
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
