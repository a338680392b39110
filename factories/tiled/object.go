package tiled

import (
	"cmp"
	"fmt"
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

// placed is an object as an entity has it.
type placed struct {
	figure
	degrees float32 // clockwise, beyond the object's own
	solid   bool    // unless its prefab says otherwise
	picture any     // a component, or nil
	child   []any   // the components of an entity that draws it, or nil
}

func (b *builder) addObject(o *tmx.Object, in setting, fault func(error) error) error {
	p := part{parent: in.parent, prefab: b.library.Prefabs()[o.Class].Prefab, components: make([]any, 0, 4)}
	sample, err := b.sample(o.Class)
	if err != nil {
		return fault(err)
	}
	var at placed
	switch {
	case o.Tile != nil:
		at, err = b.placeTile(o, in)
	case o.Text != nil:
		at = placeText(o)
	default:
		at = placed{figure: figureOf(o, b.grid.plane), solid: o.Class == ""}
	}
	if err := cmp.Or(err, b.budget.Spend(sample.Entities)); err != nil {
		return fault(err)
	}
	pose, _ := componentOf[transform.Transform2d](sample.Root)
	pose.Position = up(b.grid.place(o.Position)).Add(transform.Degrees(-o.Degrees).Apply(at.centre))
	pose.Rotation = transform.Degrees(0 - o.Degrees - at.degrees)
	p.components = appendLook(append(p.components, pose, Object{o.ID, o.Class, at.size, at.points}), o.Opacity, o.Hidden)
	if c, ok := at.collider(sample.Root); ok {
		p.components = append(p.components, c)
	}
	if own, _ := componentOf[render.Sprite](sample.Root); own.Image != "" && o.Tile != nil {
		at.picture, at.child = nil, nil // the tile only stands for the prefab in the editor
	}
	if at.picture != nil {
		p.components = append(p.components, at.picture)
	}
	self := len(b.parts)
	b.note(o, self)
	if err := b.add(p, o.Name, sample.Root, o.Properties, fault); err != nil || at.child == nil {
		return err
	}
	return b.add(part{parent: self, components: at.child}, "", nil, nil, fault)
}

// note enters an object in the directory.
func (b *builder) note(o *tmx.Object, part int) {
	b.summary.Objects++
	if _, taken := b.objects.byID[o.ID]; !taken && o.ID != 0 {
		b.objects.byID[o.ID] = part
	}
	if _, taken := b.objects.byName[o.Name]; !taken && o.Name != "" {
		b.objects.byName[o.Name] = part
	}
}

// sample returns what a class's prefab makes, which is nothing if there is none.
func (b *builder) sample(class string) (s catalog.Sample, err error) {
	prefab, exists := b.library.Prefabs()[class]
	if !exists && class != "" {
		b.classes[class] = true
	}
	s, known := b.samples[class]
	if known || !exists {
		return s, nil
	}
	if s, err = b.sandbox.Try(prefab.Prefab); err != nil {
		return s, fmt.Errorf("prefab %q: %w", class, err)
	}
	b.samples[class] = s
	return s, nil
}

// collider returns the object's own, or the prefab's with the object's shape if it has none.
func (at *placed) collider(prefab []any) (collision.Collider, bool) {
	c, given := componentOf[collision.Collider](prefab)
	switch {
	case !given:
		return collision.Collider{Shape: at.shape, Sensor: !at.solid}, at.exists
	case !reflect.ValueOf(c.Shape).IsZero():
		return c, false
	case at.exists:
		c.Shape = at.shape
	default:
		c.Shape = collision.Box(at.size.Elem())
	}
	return c, true
}

func placeText(o *tmx.Object) placed {
	t, size := o.Text, o.Size
	text := render.Text{
		Value: t.Value, Size: optional.Of(t.Size), Color: render.ColorOf(t.Color), Align: render.Align(2 * t.Align[0]),
		Anchor: mgl32.Vec2{t.Align[0] - 0.5, 0.5 - t.Align[1]},
	}
	if t.Wrap && size[0] > 0 {
		text.Wrap = optional.Of(size[0])
	}
	pose := transform.Transform2d{Position: times(text.Anchor, size)}
	return placed{figure: figure{centre: up(fmath.Mul2(size, 0.5)), size: size}, child: []any{pose, text}}
}

// placeTile puts the entity at the centre of the tile's picture, and turns it for the flips that are turns.
func (b *builder) placeTile(o *tmx.Object, in setting) (at placed, err error) {
	set, pixels, box := o.Set, o.Tile.Size(), o.Size
	scale := mgl32.Vec2{box[0] / pixels[0], box[1] / pixels[1]}
	if at.size = box; set.KeepAspect {
		scale = mgl32.Vec2{min(scale[0], scale[1]), min(scale[0], scale[1])}
		at.size = times(pixels, scale)
	}
	alignment := set.Alignment
	if !set.HasAlignment {
		if alignment = (mgl32.Vec2{0, 1}); b.grid.Layout.Kind == render.Isometric {
			alignment[0] = 0.5
		}
	}
	centre := times(mgl32.Vec2{0.5, 0.5}.Sub(alignment), box).Add(times(set.Offset, scale))
	flipX, flipY := o.Flips&render.FlipX != 0, o.Flips&render.FlipY != 0
	if b.grid.Layout.Kind == render.Hexagonal {
		at.degrees = float32(60*(o.Flips&render.FlipDiagonal/render.FlipDiagonal) + 120*(o.Flips&render.Turn120/render.Turn120))
	} else if o.Flips&render.FlipDiagonal != 0 {
		shift := float32((box[1] - box[0]) / 2) // the turned picture keeps its bottom left corner
		at.degrees, flipX, flipY, centre = 90, flipY, !flipX, centre.Add(mgl32.Vec2{shift, shift})
	}
	at.centre = up(centre)
	for axis, flip := range []*bool{&flipX, &flipY} { // a negative size is one more flip
		*flip, at.size[axis], scale[axis] = *flip != (at.size[axis] < 0), mgl32.Abs(at.size[axis]), mgl32.Abs(scale[axis])
		if *flip {
			scale[axis] = -scale[axis]
		}
	}
	shapes := b.tileShapes(set, o.Tile)
	if err := b.budget.Spend(pointsIn(shapes)); err != nil {
		return at, err
	}
	at.shape, at.exists = stretched(shapes, fmath.Mul2(pixels, 0.5), scale)
	at.solid = true
	if len(o.Tile.Frames) == 0 {
		at.picture = render.Sprite{Image: o.Tile.Image, Region: o.Tile.Region, Size: optional.XY(at.size.Elem()), Tint: in.colour(), FlipX: flipX, FlipY: flipY}
		return at, nil
	}
	at.child = flipbook(o, scale, in)
	return at, b.budget.Spend(loneCellCost + len(o.Tile.Frames))
}

// flipbook draws an animated tile as a tile map of one cell, which keeps each frame's own time and picture.
func flipbook(o *tmx.Object, scale mgl32.Vec2, in setting) []any {
	set := render.Tileset{FitCell: true, KeepAspect: o.Set.KeepAspect}
	var frames []render.TileFrame
	for i, f := range o.Tile.Frames {
		t := o.Set.Tile(f.ID)
		set.Tiles = append(set.Tiles, render.Tile{ID: uint32(i), Image: t.Image, Region: t.Region})
		frames = append(frames, render.TileFrame{ID: uint32(i), Seconds: f.Seconds})
	}
	set.Tiles[0].Frames = frames
	tiles := render.Tilemap{CellSize: o.Tile.Size(), Tilesets: []render.Tileset{set}, Tint: in.colour()}
	tiles.Set(0, 0, 1)
	corner := times(times(tiles.CellSize, mgl32.Vec2{-0.5, 0.5}), scale)
	return []any{transform.Transform2d{Position: corner, Scale: transform.Scaled(scale.Elem())}, tiles}
}
