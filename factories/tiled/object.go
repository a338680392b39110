package tiled

import (
	"reflect"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// placement is what an object's geometry, tile or text contributes to its entity.
type placement struct {
	outline
	degrees float32 // a clockwise rotation from a tile's flip flags, added to the object's own
	solid   bool    // whether its collider is solid or a sensor, if the prefab has no collider
	picture any     // the render.Sprite of a tile object that is not animated, or nil
	child   []any   // the components of a child entity that draws a text or an animated tile, or nil
}

// addObject plans an object's entity, and the child that draws it if it needs one.
// The entity is at the centre of the object's box or, for a point, a polygon or a polyline, at the object's position.
func (b *builder) addObject(o *tmx.Object, ctx layerContext, wrap errorWrapper) error {
	prefab, err := b.classes.lookup(o.Class, b.budget)
	if err != nil {
		return wrap(err)
	}
	p := entityPlan{parent: ctx.parent, prefab: prefab, components: make([]any, 0, 4)}
	var at placement
	switch {
	case o.Tile != nil:
		if at, err = b.placeTile(o, ctx); err != nil {
			return wrap(err)
		}
	case o.Text != nil:
		at = placeText(o)
	default:
		at = placement{outline: outlineOf(o, b.grid.iso), solid: o.Class == ""}
	}
	pose, _ := catalog.ComponentOf[transform.Transform2d](prefab.Root)
	pose.Position = flipY(b.grid.toPixels(o.Position)).Add(transform.Degrees(-o.Degrees).Apply(at.centre))
	pose.Rotation = transform.Degrees(0 - o.Degrees - at.degrees) // the editor turns clockwise; subtracting from 0 avoids -0
	p.components = appendVisibility(append(p.components, pose, Object{o.ID, o.Class, at.size, at.points}), o.Opacity, o.Hidden)
	if c, ok := at.collider(prefab.Root); ok {
		p.components = append(p.components, c)
	}
	if own, _ := catalog.ComponentOf[render.Sprite](prefab.Root); own.Image != "" && o.Tile != nil {
		at.child = nil // the prefab's own sprite is drawn; the tile is only the object's icon in the editor
	} else if at.picture != nil {
		p.components = append(p.components, at.picture)
	}
	self := len(b.plans)
	b.summary.Objects++
	b.objects.add(o, self)
	if err := b.add(p, o.Name, o.Properties, wrap); err != nil || at.child == nil {
		return err
	}
	return b.add(entityPlan{parent: self, prefab: b.classes.empty(), components: at.child}, "", nil, wrap)
}

// collider returns the Collider to add to the object's entity, and whether there is one. If the prefab has
// no Collider, one is made from the object's shape. If the prefab's Collider has no shape, it gets the object's shape or box.
func (at *placement) collider(prefab []any) (collision.Collider, bool) {
	c, given := catalog.ComponentOf[collision.Collider](prefab)
	switch {
	case !given:
		return collision.Collider{Shape: at.shape, Sensor: !at.solid}, at.hasShape
	case !reflect.ValueOf(c.Shape).IsZero():
		return c, false
	case at.hasShape:
		c.Shape = at.shape
	default:
		c.Shape = collision.Box(at.size.Elem())
	}
	return c, true
}

// placeText centres the entity on a text object's box, with a child at the point to which the text is aligned.
func placeText(o *tmx.Object) placement {
	t, size := o.Text, o.Size
	text := render.Text{
		Value: t.Value, Size: optional.Of(t.Size), Color: render.ColorOf(t.Color), Align: render.Align(2 * t.Align[0]),
		Anchor: mgl32.Vec2{t.Align[0] - 0.5, 0.5 - t.Align[1]},
	}
	if t.Wrap && size[0] > 0 {
		text.Wrap = optional.Of(size[0])
	}
	pose := transform.Transform2d{Position: mulElem(text.Anchor, size)}
	return placement{outline: outline{centre: flipY(fmath.Mul2(size, 0.5)), size: size}, child: []any{pose, text}}
}

// placeTile centres the entity on a tile object's picture, and scales the tile's collision shapes to match.
// A diagonal flip, or a hexagonal map's rotation flags, become a rotation of the entity.
func (b *builder) placeTile(o *tmx.Object, ctx layerContext) (at placement, err error) {
	set, pixels, box := o.Tile.Set, o.Tile.Size(), o.Size
	scale := mgl32.Vec2{box[0] / pixels[0], box[1] / pixels[1]}
	if at.size = box; set.KeepAspect {
		scale = mgl32.Vec2{min(scale[0], scale[1]), min(scale[0], scale[1])}
		at.size = mulElem(pixels, scale)
	}
	centre := mulElem(mgl32.Vec2{0.5, 0.5}.Sub(set.Alignment), box).Add(mulElem(set.Offset, scale))
	mirrorX, mirrorY := o.Flips&render.FlipX != 0, o.Flips&render.FlipY != 0
	if b.grid.Layout.Kind == render.Hexagonal {
		// On a hexagonal map the diagonal flag means a turn of 60 degrees. Each quotient is 1 if its flag is set, and otherwise 0.
		at.degrees = float32(60*(o.Flips&render.FlipDiagonal/render.FlipDiagonal) + 120*(o.Flips&render.Turn120/render.Turn120))
	} else if o.Flips&render.FlipDiagonal != 0 {
		shift := float32((box[1] - box[0]) / 2) // the turned picture keeps its bottom left corner
		at.degrees, mirrorX, mirrorY, centre = 90, mirrorY, !mirrorX, centre.Add(mgl32.Vec2{shift, shift})
	}
	at.centre = flipY(centre)
	for axis, flip := range []*bool{&mirrorX, &mirrorY} { // a negative size flips the picture too; scale takes the sign of the final flip
		*flip, at.size[axis], scale[axis] = *flip != (at.size[axis] < 0), mgl32.Abs(at.size[axis]), mgl32.Abs(scale[axis])
		if *flip {
			scale[axis] = -scale[axis]
		}
	}
	shapes := b.tilesets.collisionShapes(o.Tile)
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
	set := render.Tileset{FitCell: true, KeepAspect: o.Tile.Set.KeepAspect}
	var frames []render.TileFrame
	for i, f := range o.Tile.Frames {
		t := o.Tile.Set.Tile(f.ID)
		set.Tiles = append(set.Tiles, render.Tile{ID: uint32(i), Image: t.Image, Region: t.Region})
		frames = append(frames, render.TileFrame{ID: uint32(i), Seconds: f.Seconds})
	}
	set.Tiles[0].Frames = frames
	tiles := render.Tilemap{CellSize: o.Tile.Size(), Tilesets: []render.Tileset{set}, Tint: ctx.tintColor()}
	tiles.Set(0, 0, 1)
	corner := mulElem(mulElem(tiles.CellSize, mgl32.Vec2{-0.5, 0.5}), scale)
	return []any{transform.Transform2d{Position: corner, Scale: transform.Scaled(scale.Elem())}, tiles}
}
