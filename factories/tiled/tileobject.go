package tiled

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// placeTile centres the entity on a tile object's picture, and scales the tile's collision shapes to match.
// A diagonal flip, or a hexagonal map's rotation flags, become a rotation of the entity.
func (b *builder) placeTile(o *tmx.Object, ctx layerContext) (at placement, err error) {
	set, pixels, box := o.Set, o.Tile.Size(), o.Size
	scale := mgl32.Vec2{box[0] / pixels[0], box[1] / pixels[1]}
	if at.size = box; set.KeepAspect {
		scale = mgl32.Vec2{min(scale[0], scale[1]), min(scale[0], scale[1])}
		at.size = mulElem(pixels, scale)
	}
	alignment := set.Alignment
	if !set.HasAlignment {
		if alignment = (mgl32.Vec2{0, 1}); b.grid.Layout.Kind == render.Isometric {
			alignment[0] = 0.5
		}
	}
	centre := mulElem(mgl32.Vec2{0.5, 0.5}.Sub(alignment), box).Add(mulElem(set.Offset, scale))
	mirrorX, mirrorY := o.Flips&render.FlipX != 0, o.Flips&render.FlipY != 0
	if b.grid.Layout.Kind == render.Hexagonal {
		at.degrees = float32(60*(o.Flips&render.FlipDiagonal/render.FlipDiagonal) + 120*(o.Flips&render.Turn120/render.Turn120))
	} else if o.Flips&render.FlipDiagonal != 0 {
		shift := float32((box[1] - box[0]) / 2) // the turned picture keeps its bottom left corner
		at.degrees, mirrorX, mirrorY, centre = 90, mirrorY, !mirrorX, centre.Add(mgl32.Vec2{shift, shift})
	}
	at.centre = flipY(centre)
	for axis, flip := range []*bool{&mirrorX, &mirrorY} { // a negative size is one more flip
		*flip, at.size[axis], scale[axis] = *flip != (at.size[axis] < 0), mgl32.Abs(at.size[axis]), mgl32.Abs(scale[axis])
		if *flip {
			scale[axis] = -scale[axis]
		}
	}
	shapes := b.tilesets.collisionShapes(set, o.Tile)
	if err := b.budget.Spend(countPoints(shapes)); err != nil {
		return at, err
	}
	at.shape, at.hasShape = scaledShapes(shapes, fmath.Mul2(pixels, 0.5), scale)
	at.solid = true
	if len(o.Tile.Frames) == 0 {
		at.picture = render.Sprite{Image: o.Tile.Image, Region: o.Tile.Region, Size: optional.XY(at.size.Elem()), Tint: ctx.tintColor(), FlipX: mirrorX, FlipY: mirrorY}
		return at, nil
	}
	at.child = animatedTile(o, scale, ctx)
	return at, b.budget.Spend(singleCellMapCost + len(o.Tile.Frames))
}

// animatedTile returns the components of a child that draws an animated tile object.
// That is a Tilemap of one cell, since a tileset lets each frame have its own duration and image.
func animatedTile(o *tmx.Object, scale mgl32.Vec2, ctx layerContext) []any {
	set := render.Tileset{FitCell: true, KeepAspect: o.Set.KeepAspect}
	var frames []render.TileFrame
	for i, f := range o.Tile.Frames {
		t := o.Set.Tile(f.ID)
		set.Tiles = append(set.Tiles, render.Tile{ID: uint32(i), Image: t.Image, Region: t.Region})
		frames = append(frames, render.TileFrame{ID: uint32(i), Seconds: f.Seconds})
	}
	set.Tiles[0].Frames = frames
	tiles := render.Tilemap{CellSize: o.Tile.Size(), Tilesets: []render.Tileset{set}, Tint: ctx.tintColor()}
	tiles.Set(0, 0, 1)
	corner := mulElem(mulElem(tiles.CellSize, mgl32.Vec2{-0.5, 0.5}), scale)
	return []any{transform.Transform2d{Position: corner, Scale: transform.Scaled(scale.Elem())}, tiles}
}
