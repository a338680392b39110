package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/text"
	"github.com/diorama/diorama/system/render/internal/tiles"
)

// builtInDrawables lists the package's own components that give an entity a node, which is the renderer's copy of it.
// An entity that has several draws them in this order.
func builtInDrawables(c *system.Context, n *nodeDrawer) []*drawable {
	d, x := n.display, n.extractor
	sprite := extract.NewTracker[Sprite](c)
	extract.OnChange(c, sprite, func(b sprites) { copySprites(&b, d, x) })
	n.slicer.nineSlice = newDrawable(c, Drawable[NineSlice]{Reach: func(s *NineSlice) (float32, error) { return 0, s.Validate() }})
	n.slicer.tiling = newDrawable(c, Drawable[Tiling]{Reach: func(t *Tiling) (float32, error) { return 0, t.Validate() }})
	return []*drawable{
		{tracker: sprite},
		n.slicer.nineSlice,
		n.slicer.tiling,
		tilemapDrawable(c, d, x),
		newDrawable(c, Drawable[Shape]{
			Reach: func(s *Shape) (float32, error) { return s.strokeBounds().MaxAbsCoordinate(), s.Validate() },
			Draw:  func(pen *Pen, _ *Placement, s *Shape) { pen.shape(s) },
		}),
		newDrawable(c, Drawable[Text]{
			Reach: func(t *Text) (float32, error) {
				box, err := d.Measure(*t)
				return geom.FromRect(box).Grow(text.Overhang * t.size()).MaxAbsCoordinate(), err
			},
			Draw: func(pen *Pen, _ *Placement, t *Text) { pen.text(mgl32.Vec2{}, t) },
		}),
		// These have nodes only so that their transforms are interpolated.
		{tracker: extract.NewTracker[ClipRect](c)},
		{tracker: extract.NewTracker[Camera2d](c)},
		{tracker: extract.NewTracker[Camera3d](c)},
	}
}

// tilemapDrawable draws tile maps. A map is never culled as a whole, and its node's reach is how far a tile's picture extends from its cell.
func tilemapDrawable(c *system.Context, d *Display, x *extract.Extractor) *drawable {
	var drawer tiles.Drawer
	maps := newDrawable(c, Drawable[Tilemap]{
		Reach: func(m *Tilemap) (float32, error) { return drawer.Prepare(m, d.imageCache()) },
		Draw: func(pen *Pen, at *Placement, m *Tilemap) {
			seconds := float64(c.Ticks()) / float64(c.TickRate())
			if err := pen.tilemap(&drawer, m, at.info.Reach, seconds); err != nil {
				pen.Fail(x.Errors.Wrap(at.ID(), err))
			}
		},
	})
	extract.OnChange(c, maps.tracker, func(b struct {
		ID []entity.ID
		_  []Tilemap `cache:"read"`
	},
	) {
		for _, id := range b.ID {
			x.Store.SetUnbounded(x.Store.Slot(id), maps.tracker.Bit(), true)
		}
	})
	return maps
}
