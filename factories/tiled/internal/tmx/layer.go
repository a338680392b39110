package tmx

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

var layerKinds = map[string]LayerKind{
	"layer": TileLayer, "tilelayer": TileLayer, "objectgroup": ObjectLayer, "imagelayer": ImageLayer, "group": GroupLayer,
}

// layers converts the layers of a map or a group. depth is 1 for the map's own, and one more inside each group.
func (r *reader) layers(raws []rawLayer, depth int) (layers []*Layer, err error) {
	for i := range raws {
		raw := &raws[i]
		l := &Layer{Name: raw.Name, Class: raw.Class}
		if l.Kind, err = parseEnum("type of layer", raw.typeName(), layerKinds); err != nil && raw.XMLName.Local != "" {
			continue // an unknown XML element, which is ignored
		}
		if err = cmp.Or(err, checkDepth("groups", depth)); err == nil {
			err = r.layer(l, raw, depth)
		}
		// An error names the layer that has it and the outermost group, but not the groups between.
		if err != nil && (l.Kind != GroupLayer || depth == 1) {
			return nil, l.WrapError(err)
		} else if err != nil {
			return nil, err
		}
		layers = append(layers, l)
	}
	return layers, nil
}

// WrapError prefixes an error with the layer's name.
func (l *Layer) WrapError(err error) error { return fmt.Errorf("layer %.200q: %w", l.Name, err) }

// layer fills in l, whose Kind is set already. A tile layer's cells are only queued here, and decoded later.
func (r *reader) layer(l *Layer, raw *rawLayer, depth int) (err error) {
	l.Offset, l.Parallax = mgl32.Vec2{raw.OffsetX, raw.OffsetY}, mgl32.Vec2{valueOr(raw.ParallaxX, 1), valueOr(raw.ParallaxY, 1)}
	l.Opacity, l.Hidden = min(max(valueOr(raw.Opacity, 1), 0), 1), !bool(valueOr(raw.Visible, true))
	if err := checkRange("its placing", raw.OffsetX, raw.OffsetY, l.Parallax[0], l.Parallax[1], l.Opacity, float32(raw.X), float32(raw.Y)); err != nil {
		return err
	}
	if l.Tint, err = ParseColor(cmp.Or(raw.TintColor, "#ffffff")); err != nil {
		return fmt.Errorf("tint: %w", err)
	}
	if l.Properties, err = r.properties(raw.Properties); err != nil {
		return err
	}
	switch l.Kind {
	case TileLayer:
		return r.cells.add(r.result, l, raw)
	case GroupLayer:
		l.Layers, err = r.layers(raw.Layers, depth+1)
	case ImageLayer:
		l.Offset = cmp.Or(l.Offset, mgl32.Vec2{float32(raw.X), float32(raw.Y)}) // old files give a position in place of an offset
		l.RepeatX, l.RepeatY = bool(raw.RepeatX), bool(raw.RepeatY)
		l.Image, l.ImageSize, err = r.image(raw.Image, raw.TransparentColor)
	case ObjectLayer:
		if l.Objects, err = r.objects(raw.Objects, r.result.Tilesets); raw.DrawOrder != "index" { // the default order is from the top down
			slices.SortStableFunc(l.Objects, func(a, b *Object) int { return cmp.Compare(a.Position[1], b.Position[1]) })
		}
	}
	return cmp.Or(err, l.checkBlendMode(raw.Mode))
}

// checkBlendMode refuses any blend mode but normal, unless the layer is hidden or draws nothing.
func (l *Layer) checkBlendMode(mode string) error {
	if mode == "" || mode == "normal" || l.Hidden {
		return nil
	}
	if len(l.Blocks) > 0 || l.Image != "" || slices.ContainsFunc(l.Objects, func(o *Object) bool { return o.Tile != nil }) {
		return fmt.Errorf("the blend mode %.40q is %w", mode, ErrUnsupported)
	}
	return nil
}
