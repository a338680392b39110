package tiled

import (
	"cmp"
	"reflect"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/factories/tiled/internal/tmx"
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
	prefab, err := b.classes.lookup(o.Class)
	if err != nil {
		return wrap(err)
	}
	p := entityPlan{parent: ctx.parent, prefab: prefab, components: make([]any, 0, 4)}
	var at placement
	switch {
	case o.Tile != nil:
		at, err = b.placeTile(o, ctx)
	case o.Text != nil:
		at = placeText(o)
	default:
		at = placement{outline: outlineOf(o, b.grid.iso), solid: o.Class == ""}
	}
	if err := cmp.Or(err, b.budget.Spend(prefab.Entities)); err != nil {
		return wrap(err)
	}
	pose, _ := componentOf[transform.Transform2d](prefab.Root)
	pose.Position = flipY(b.grid.toPixels(o.Position)).Add(transform.Degrees(-o.Degrees).Apply(at.centre))
	pose.Rotation = transform.Degrees(0 - o.Degrees - at.degrees)
	p.components = appendVisibility(append(p.components, pose, Object{o.ID, o.Class, at.size, at.points}), o.Opacity, o.Hidden)
	if c, ok := at.collider(prefab.Root); ok {
		p.components = append(p.components, c)
	}
	if own, _ := componentOf[render.Sprite](prefab.Root); own.Image != "" && o.Tile != nil {
		at.picture, at.child = nil, nil // the prefab's own sprite wins; the tile is only its icon in the editor
	}
	if at.picture != nil {
		p.components = append(p.components, at.picture)
	}
	self := len(b.plans)
	b.summary.Objects++
	b.objects.add(o, self)
	if err := b.add(p, o.Name, o.Properties, wrap); err != nil || at.child == nil {
		return err
	}
	return b.add(entityPlan{parent: self, prefab: b.classes.empty, components: at.child}, "", nil, wrap)
}

// collider returns the Collider to add to the object's entity, and whether there is one. If the prefab has
// no Collider, it is made from the object's shape. If the prefab's has no shape, it gets the object's.
func (at *placement) collider(prefab []any) (collision.Collider, bool) {
	c, given := componentOf[collision.Collider](prefab)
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
