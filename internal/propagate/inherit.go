package propagate

import (
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// This file has the rules by which one entity inherits from its parent, and applies them on demand,
// between passes. Each unsafe.Pointer is the address of the component that it is named for, or nil
// if the entity has no such component.

// childLayer returns an entity's layer in the world, given its parent's.
func childLayer(parent float32, layer, ignore unsafe.Pointer) float32 {
	if ignore != nil && (*kernel.Ignore)(ignore).Layer {
		parent = 0
	}
	if layer == nil {
		return parent
	}
	return parent + *(*float32)(layer)
}

// layerAt is childLayer for the entity at a location, which is its page number and row.
func (c *Components) layerAt(parent float32, loc uint32) float32 {
	return childLayer(parent, c.Layer.At(loc), c.Ignore.At(loc))
}

// childMatrix returns an entity's world matrix, given its parent's. An entity with no pose has its parent's.
func childMatrix(parent *kernel.Affine, pose2d, pose3d, ignore unsafe.Pointer) kernel.Affine {
	if pose2d == nil && pose3d == nil {
		return *parent
	}
	frame := (*kernel.Ignore)(ignore).Frame(parent)
	if pose2d != nil {
		return kernel.Compose2(&frame, (*kernel.Local2)(pose2d))
	}
	return kernel.Compose3(&frame, (*kernel.Local3)(pose3d))
}

// FrameUnder returns the matrix that a living entity's local pose would be relative to under a parent.
// That is the parent's matrix, less what the entity ignores.
func (p *Propagator) FrameUnder(id entity.ID, parent *kernel.Affine) kernel.Affine {
	return (*kernel.Ignore)(p.world.Read(p.components.Ignore, id)).Frame(parent)
}

// GlobalUnder returns the world transform that a living entity would have under a parent's.
func (p *Propagator) GlobalUnder(id entity.ID, parent *kernel.Global) (g kernel.Global) {
	w, c := p.world, &p.components
	ignore := w.Read(c.Ignore, id)
	*g.Matrix() = childMatrix(parent.Matrix(), w.Read(c.Pose2d, id), w.Read(c.Pose3d, id), ignore)
	g.SetLayer(childLayer(parent.Layer(), w.Read(c.Layer, id), ignore))
	return g
}

// Global returns the world transform of a living entity as the next pass would compute it, or the
// identity for the zero ID. It changes nothing.
//
// If no row is dirty, it starts from the nearest stored GlobalTransform, which is usually the
// entity's own. Otherwise any stored one may be stale, so it computes down from the root.
func (p *Propagator) Global(id entity.ID) kernel.Global {
	w, stored := p.world, p.components.Global
	g, path := p.table.origin, make([]uint32, 0, 32)
	for i, clean := entity.IndexOf(id), w.Changes().NothingDirty(); i != 0; i = w.Hierarchy().ParentOf(i) {
		if clean && stored.At(w.Entities().Loc(i)) != nil {
			g = *(*kernel.Global)(stored.At(w.Entities().Loc(i)))
			break
		}
		path = append(path, i)
	}
	for _, i := range slices.Backward(path) {
		g = p.GlobalUnder(w.Entities().IDAt(i), &g)
	}
	return g
}
