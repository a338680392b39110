package render

import (
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/text"
	"github.com/diorama/diorama/system/render/internal/tiles"
)

// trackDrawables lists the components that are drawn, and says how each is measured and drawn.
// An entity that has several draws them in this order.
//
// Tracking a type has the extractor keep a node, which is the renderer's copy of an entity, for each entity with that component.
func trackDrawables(c *system.Context, n *nodeDrawer) {
	d, x := n.display, n.extractor
	extract.OnChange(x, extract.Track[Sprite](x), func(b sprites) { copySprites(&b, d, x) })

	var tilemaps tiles.Drawer
	x.Store.Unbounded = trackDrawable(c, n,
		func(m *Tilemap) (float32, error) { return tilemaps.Prepare(m, d.imageCache()) },
		func(pen *Pen, m *Tilemap, info *extract.Info) {
			seconds := float64(x.Store.Tick) / float64(c.TickRate())
			if err := pen.tilemap(&tilemaps, m, info.Reach, seconds); err != nil {
				pen.Fail(x.Errors.Wrap(info.ID, err))
			}
		})

	trackDrawable(c, n,
		func(s *Shape) (float32, error) { return s.strokeBounds().MaxAbsCoordinate(), s.Validate() },
		func(pen *Pen, s *Shape, _ *extract.Info) { pen.shape(s) })

	trackDrawable(c, n,
		func(t *Text) (float32, error) {
			box, err := d.Measure(*t)
			return geom.FromRect(box).Grow(text.Overhang * t.size()).MaxAbsCoordinate(), err
		},
		func(pen *Pen, t *Text, _ *extract.Info) { pen.text(mgl32.Vec2{}, t) })
}

// trackDrawable adds a component that is drawn with a [Pen], and returns its bit in a node's set of components.
//
// Measure is called whenever a T may have changed. It returns the T's reach, which is how far it draws
// from the entity's origin along either local axis, or else why the T cannot be drawn.
// Draw is called in each frame for each T that may be visible. Neither may keep or change the T.
func trackDrawable[T any](c *system.Context, n *nodeDrawer, measure func(*T) (float32, error), draw func(*Pen, *T, *extract.Info)) extract.Components {
	type batch struct {
		ID    []entity.ID
		Value []T `cache:"read"`
	}
	x := n.extractor
	component := extract.Track[T](x)
	extract.OnChange(x, component, func(b batch) {
		for i, id := range b.ID {
			reach, err := measure(&b.Value[i])
			x.Errors.Set(id, component, err)
			if err == nil { // an invalid reach may be infinite, and a reach never shrinks
				x.Store.GrowReach(x.Store.Slot(id), reach)
			}
		}
	})
	values, value := entity.Of[T](c.World()), new(T) // reused, since a local would escape to the heap
	n.drawables[bits.TrailingZeros8(uint8(component))] = func(pen *Pen, info *extract.Info) {
		*value, _ = values.Value(info.ID)
		draw(pen, value, info)
	}
	return component
}
