package tmx

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/render"
)

// Read reads a map, and checks that every tile and image that it uses exists. An error starts with the file's
// name, and leaves the map incomplete. Read charges the budget for the objects, points and properties that it makes.
func Read(files fs.FS, name string, budget *Budget) (*Map, error) {
	r := reader{
		result: &Map{}, files: files, budget: budget,
		tilesets: map[string]*Tileset{}, templates: map[string]*Object{}, images: map[string]image.Point{},
	}
	var raw rawMap
	return r.result, r.withFile(name, "map", &raw, func() error { return r.readMap(r.result, &raw) })
}

func (r *reader) readMap(m *Map, raw *rawMap) (err error) {
	*m = Map{
		Class: raw.Class, Width: raw.Width, Height: raw.Height, TileWidth: raw.TileWidth, TileHeight: raw.TileHeight,
		Infinite: bool(raw.Infinite), ParallaxOrigin: mgl32.Vec2{raw.ParallaxOriginX, raw.ParallaxOriginY},
	}
	if m.Layout, err = layoutOf(raw); err != nil {
		return err
	}
	if err := cmp.Or(checkSize("the map", 0, m.Width, m.Height), checkSize("the map's tile size", 1, m.TileWidth, m.TileHeight),
		checkRange("the parallax origin", m.ParallaxOrigin[:]...)); err != nil {
		return err
	}
	if raw.BackgroundColor != "" {
		background, err := ParseColor(raw.BackgroundColor)
		if err != nil {
			return fmt.Errorf("background: %w", err)
		}
		m.Background = render.ColorOf(background)
	}
	if m.Properties, err = r.properties(raw.Properties); err != nil {
		return err
	}
	if m.Tilesets, err = r.tilesetRefs(raw.Tilesets); err != nil {
		return err
	}
	if m.Layers, err = r.layers(raw.Layers, 1); err != nil {
		return err
	}
	return r.cells.decodeAll(m)
}

// layoutOf converts the map's orientation, and the attributes that belong to that orientation.
func layoutOf(raw *rawMap) (l render.Layout, err error) {
	switch raw.Orientation {
	case "":
		return l, errors.New("want a map, and the file gives no orientation")
	case "oblique":
		return l, fmt.Errorf("the oblique orientation is %w", ErrUnsupported)
	}
	l.Kind, err = parseEnum("orientation", raw.Orientation, map[string]render.LayoutKind{
		"orthogonal": render.Orthogonal, "isometric": render.Isometric, "staggered": render.Staggered, "hexagonal": render.Hexagonal,
	})
	switch {
	case err != nil, l.Kind == render.Isometric:
		return l, err
	case l.Kind == render.Orthogonal:
		return parseEnum("render order", cmp.Or(raw.RenderOrder, "right-down"), map[string]render.Layout{
			"right-down": {}, "right-up": {Upward: true}, "left-down": {Leftward: true}, "left-up": {Leftward: true, Upward: true},
		})
	case l.Kind == render.Hexagonal && (raw.HexSideLength < 0 || raw.HexSideLength > MaxSide):
		return l, fmt.Errorf("the side of a hexagon is %d, and must be from 0 to %d", raw.HexSideLength, MaxSide)
	case l.Kind == render.Hexagonal:
		l.Side = float32(raw.HexSideLength)
	}
	// Only staggered and hexagonal maps get this far.
	if l.StaggerX, err = parseEnum("stagger axis", cmp.Or(raw.StaggerAxis, "y"), map[string]bool{"x": true, "y": false}); err != nil {
		return l, err
	}
	l.StaggerEven, err = parseEnum("stagger index", cmp.Or(raw.StaggerIndex, "odd"), map[string]bool{"even": true, "odd": false})
	return l, err
}

// parseEnum returns the value that a table gives for a word, or an error that lists the table's words.
func parseEnum[T any](what, word string, values map[string]T) (T, error) {
	value, known := values[word]
	if !known {
		return value, fmt.Errorf("the %s %.40q is %w; want one of %s", what, word, ErrUnsupported, strings.Join(slices.Sorted(maps.Keys(values)), ", "))
	}
	return value, nil
}

// valueOr returns what p points to, or else a default.
func valueOr[T any](p *T, otherwise T) T {
	if p == nil {
		return otherwise
	}
	return *p
}
