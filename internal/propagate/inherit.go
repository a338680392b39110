package propagate

import (
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// layerUnder returns an entity's layer. Either of its components may be nil.
func layerUnder(parent float32, layer, ignore unsafe.Pointer) float32 {
	if ignore != nil && (*Ignore)(ignore).Layer {
		parent = 0
	}
	if layer == nil {
		return parent
	}
	return parent + *(*float32)(layer)
}

func (f *Forest) layerAt(parent float32, loc uint32) float32 {
	return layerUnder(parent, f.kinds.Layer.At(loc), f.kinds.Ignore.At(loc))
}

// frameUnder returns the matrix that an entity's pose is relative to.
func frameUnder(parent *kernel.Affine, ignore unsafe.Pointer) kernel.Affine {
	if i := (*Ignore)(ignore); i != nil && (i.Position || i.Rotation || i.Scale) {
		return kernel.Without(parent, i.Position, i.Rotation, i.Scale)
	}
	return *parent
}

// matrixUnder returns an entity's matrix. Any of its components may be nil.
func matrixUnder(parent *kernel.Affine, plane, space, ignore unsafe.Pointer) kernel.Affine {
	if plane == nil && space == nil {
		return *parent
	}
	frame := frameUnder(parent, ignore)
	if plane != nil {
		return kernel.Compose2(&frame, (*kernel.Local2)(plane))
	}
	return kernel.Compose3(&frame, (*kernel.Local3)(space))
}

// Frame returns the matrix that a living entity's pose would be relative to under a parent.
func (f *Forest) Frame(id entity.ID, parent *kernel.Affine) kernel.Affine {
	return frameUnder(parent, f.world.Read(f.kinds.Ignore, id))
}

// Under returns the world transform that a living entity would have under a parent's.
func (f *Forest) Under(id entity.ID, parent *kernel.Global) (g kernel.Global) {
	w, k := f.world, &f.kinds
	ignore := w.Read(k.Ignore, id)
	*g.Matrix() = matrixUnder(parent.Matrix(), w.Read(k.Plane, id), w.Read(k.Space, id), ignore)
	g.SetLayer(layerUnder(parent.Layer(), w.Read(k.Layer, id), ignore))
	return g
}

// Global returns the world transform of a living entity, or of the origin for
// the zero ID, as the next pass would compute it. It changes nothing.
func (f *Forest) Global(id entity.ID) kernel.Global {
	w := f.world
	g, path := f.origin, make([]uint32, 0, 32)
	for i, current := entity.IndexOf(id), w.Changes().NothingDirty(); i != 0; i = w.Hierarchy().ParentOf(i) {
		if current && f.kinds.Global.At(w.Entities().Loc(i)) != nil {
			g = *(*kernel.Global)(f.kinds.Global.At(w.Entities().Loc(i)))
			break
		}
		path = append(path, i)
	}
	for _, i := range slices.Backward(path) {
		g = f.Under(w.Entities().IDAt(i), &g)
	}
	return g
}
