package tmx

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/render"
)

// objects converts a layer's objects, or a tile's collision shapes. A tile object inherits its tile's class, size and properties.
func (r *reader) objects(raws []rawObject, sets []TilesetRef) ([]*Object, error) {
	objects := make([]*Object, len(raws))
	for i := range raws {
		o, err := r.object(&raws[i], sets)
		if err == nil && o.Tile != nil {
			o.Class = cmp.Or(o.Class, o.Tile.Class)
			o.Size = mgl32.Vec2{cmp.Or(o.Size[0], o.Tile.Size()[0]), cmp.Or(o.Size[1], o.Tile.Size()[1])}
			o.Properties, err = r.inherit(o.Tile.Properties, o.Properties)
		}
		if err != nil {
			return nil, (&Object{ID: raws[i].ID, Name: raws[i].Name}).WrapError(err)
		}
		objects[i] = o
	}
	return objects, nil
}

// WrapError prefixes an error with the object's ID and name.
func (o *Object) WrapError(err error) error {
	if o.Name == "" {
		return fmt.Errorf("object %d: %w", o.ID, err)
	}
	return fmt.Errorf("object %d %.200q: %w", o.ID, o.Name, err)
}

// object converts an object: a copy of its template, if it has one, overridden by its own attributes.
// It does not inherit from the tile, since this may be a template whose instances choose another tile.
func (r *reader) object(raw *rawObject, sets []TilesetRef) (_ *Object, err error) {
	o := Object{Opacity: 1}
	if raw.Template != "" {
		base, err := r.template(raw.Template)
		if err != nil {
			return nil, err
		}
		o = *base
	}
	// An attribute that is empty, zero or absent keeps the template's value. The ID and the position are never inherited.
	o.ID, o.Name, o.Class = raw.ID, cmp.Or(raw.Name, o.Name), cmp.Or(raw.Type, raw.Class, o.Class)
	o.Position, o.Size = mgl32.Vec2{raw.X, raw.Y}, mgl32.Vec2{cmp.Or(raw.Width, o.Size[0]), cmp.Or(raw.Height, o.Size[1])}
	o.Degrees, o.Opacity = valueOr(raw.Rotation, o.Degrees), min(max(valueOr(raw.Opacity, o.Opacity), 0), 1)
	o.Hidden = !bool(valueOr(raw.Visible, rawBool(!o.Hidden)))
	if c := render.Cell(raw.GID); c.Tile() != 0 {
		if o.Tile, err = FindTile(sets, c); err != nil {
			return nil, err
		}
		o.Flips = c - render.Cell(c.Tile())
	}
	if err := cmp.Or(o.overrideShape(raw), checkRange("its placing", raw.X, raw.Y, raw.Width, raw.Height, o.Degrees, o.Opacity),
		r.budget.Spend(1+len(o.Points))); err != nil {
		return nil, err
	}
	own, err := r.properties(raw.Properties)
	if err == nil {
		o.Properties, err = r.inherit(o.Properties, own)
	}
	return &o, err
}

// overrideShape replaces the template's shape if the object gives one.
func (o *Object) overrideShape(raw *rawObject) (err error) {
	var points rawPoints
	switch {
	case bool(raw.Ellipse):
		o.Shape = Ellipse
	case bool(raw.Capsule):
		o.Shape = Capsule
	case bool(raw.Point):
		o.Shape = Point
	case raw.Polygon != nil:
		o.Shape, points = Polygon, raw.Polygon
	case raw.Polyline != nil:
		o.Shape, points = Polyline, raw.Polyline
	case raw.Text != nil:
		o.Text, err = textOf(raw.Text)
		return err
	default:
		return nil
	}
	o.Points = nil
	for _, p := range points {
		if err := checkRange("a point", p.X, p.Y); err != nil {
			return err
		}
		o.Points = append(o.Points, mgl32.Vec2{p.X, p.Y})
	}
	return nil
}

func textOf(raw *rawText) (*Text, error) {
	colour, err := ParseColor(cmp.Or(raw.Color, "#000000"))
	x, errX := parseEnum("alignment", cmp.Or(raw.HAlign, "left"), map[string]float32{"left": 0, "justify": 0, "center": 0.5, "right": 1})
	y, errY := parseEnum("alignment", cmp.Or(raw.VAlign, "top"), map[string]float32{"top": 0, "center": 0.5, "bottom": 1})
	return &Text{raw.Text, float32(cmp.Or(raw.PixelSize, 16)), colour, bool(raw.Wrap), mgl32.Vec2{x, y}}, cmp.Or(err, errX, errY)
}

// template returns the object in a template file. Every instance shares it, so the caller must copy it before changing it.
func (r *reader) template(reference string) (*Object, error) {
	name, err := r.resolveLocalPath(reference)
	if o := r.templates[name]; o != nil || err != nil {
		return o, err
	}
	var raw rawTemplate
	err = r.withFile(name, "template", &raw, func() (err error) {
		if raw.Object == nil {
			return errors.New("the template has no object")
		}
		var sets []TilesetRef
		if raw.Tileset != nil {
			if sets, err = r.tilesetRefs([]rawTileset{*raw.Tileset}); err != nil {
				return err
			}
		}
		r.templates[name], err = r.object(raw.Object, sets)
		return err
	})
	return r.templates[name], err
}
