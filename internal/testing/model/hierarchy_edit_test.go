package model_test

import (
	"errors"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/transform"
)

// move rewrites one pose.
func (h *hierarchyFixture) move() {
	id := h.anyID()
	h.logf("move %v", id)
	if p := entity.Get[transform.Transform2d](h.w, id); p != nil {
		transform.Global(h.w, id) // this must leave the row dirty
		*p = h.pose2d()
	} else if _, ok := entity.Value[transform.Transform3d](h.w, id); ok {
		h.must(entity.Set(h.w, id, h.pose3d()))
	}
}

// mirror negates a coordinate of the pose at first, and of every oneIn-th after it. Doing so twice restores
// the pose, which propagation would miss if its copy of the poses were stale.
func (b poseView) mirror(first, oneIn int) {
	for i := first; i < len(b.Pose2d); i += oneIn {
		b.Pose2d[i].Position[0] *= -1
	}
	for i := first; i < len(b.Pose3d); i += oneIn {
		b.Pose3d[i].Position[2] *= -1
	}
}

// mirrorThroughCache has a cache hand out the poses for writing, and mirrors every oneIn-th.
func (h *hierarchyFixture) mirrorThroughCache(oneIn int) {
	h.logf("mirror through a cache, 1 in %d", oneIn)
	if first := h.IntN(oneIn); h.oneIn(4) {
		h.poses.Parallel(func(b poseView) { b.mirror(first, oneIn) })
		return
	}
	for b := range pick(h.rng, h.poses.Batches(), h.poses.Batches(), h.poses.Changed()) {
		b.mirror(h.IntN(oneIn), oneIn)
	}
}

// mirrorThroughGet makes mirror's change to a few random entities, through Get.
func (h *hierarchyFixture) mirrorThroughGet() {
	for range 1 + len(h.ids)/32 {
		id := h.anyID()
		if p := entity.Get[transform.Transform2d](h.w, id); p != nil {
			p.Position[0] *= -1
		} else if p := entity.Get[transform.Transform3d](h.w, id); p != nil {
			p.Position[2] *= -1
		}
	}
}

func (h *hierarchyFixture) writeLayersThroughCache() {
	h.logf("write layers through a cache")
	for b := range h.layers.Batches() {
		i := h.IntN(len(b.Layer))
		if b.Layer[i] = h.layer(); b.Ignore != nil {
			b.Ignore[i] = h.ignore()
		}
	}
}

// toggle sets a component, or removes it.
func toggle[T any](h *hierarchyFixture, value T) {
	id := h.anyID()
	h.logf("toggle %T of %v", value, id)
	if _, has := entity.Value[T](h.w, id); has && h.oneIn(2) {
		h.must(entity.Remove[T](h.w, id))
	} else {
		h.must(entity.Set(h.w, id, value))
	}
}

// changeTransformType gives an entity a 2D transform, a 3D one or none, in place of what it has.
func (h *hierarchyFixture) changeTransformType() {
	id := h.anyID()
	h.logf("change the transform type of %v", id)
	if entity.Remove[transform.Transform2d](h.w, id) != nil {
		_ = entity.Remove[transform.Transform3d](h.w, id) // it may have neither
	}
	h.must(h.w.Insert(id, pick(h.rng, nil, []any{h.pose2d()}, []any{h.pose3d()})...))
}

func (h *hierarchyFixture) reparent() {
	child, parent := h.anyID(), pick(h.rng, 0, h.anyID(), h.anyID())
	h.logf("put %v under %v", child, parent)
	if h.oneIn(2) {
		if err := h.w.SetParent(child, parent); !errors.Is(err, entity.ErrCycle) {
			h.must(err)
		}
		return
	}
	before, _ := transform.Global(h.w, child)
	_, hasTransform := entity.Value[transform.GlobalTransform](h.w, child)
	err := transform.Reparent(h.w, child, parent)
	if !errors.Is(err, entity.ErrCycle) && !errors.Is(err, transform.ErrPose) {
		h.must(err)
	}
	after, _ := transform.Global(h.w, child)
	if drift := after.Position().Sub(before.Position()).Len(); hasTransform && drift > 0.01 || err != nil && after != before {
		h.failf("Reparent gave %v, and took %v from %v to %v", err, child, before, after)
	}
}

// removeSome picks some entities and removes those that are leaves, and now and then one with descendants.
func (h *hierarchyFixture) removeSome() {
	h.logf("remove some")
	for range pick(h.rng, 1, 1, 3, len(h.ids)/3) {
		if id := h.anyID(); len(slices.Collect(h.w.Children(id))) == 0 || h.oneIn(20) {
			h.must(h.g.RemoveEntity(id))
		}
	}
}

func (h *hierarchyFixture) edit() {
	pick(h.rng, h.move, h.move, h.mirrorThroughGet, h.changeTransformType, h.reparent, h.reparent, h.removeSome, h.writeLayersThroughCache, h.spawnInBulk,
		func() { h.mirrorThroughCache(pick(h.rng, 1, 3, 40, 1<<20)) },
		func() { toggle(h, h.layer()) },
		func() { toggle(h, h.ignore()) },
		func() { toggle(h, mark{}) },
		func() { h.logf("spawn %v", h.spawn(h.anyID())) },
		func() { h.addRandomTree(1, 2, 5, 40) },
	)()
}

func (h *hierarchyFixture) edits() {
	for range h.IntN(4) {
		h.edit()
	}
}
