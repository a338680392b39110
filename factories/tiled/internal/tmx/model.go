// Package tmx reads the Tiled editor's maps, tilesets and templates, in XML or
// JSON, into one checked model. The model keeps Tiled's coordinates: pixels,
// with Y down and angles clockwise. Paths in it start at the file system's root.
package tmx

import (
	"cmp"
	"image"
	"image/color"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/render"
)

// Map is a whole map, with templates and inheritance worked out.
type Map struct {
	Class                 string
	Layout                render.Layout
	Width, Height         int // in cells
	TileWidth, TileHeight int
	Infinite              bool
	Background            render.Color
	ParallaxOrigin        mgl32.Vec2
	Properties            []Property
	Tilesets              []Use // in rising order of First
	Layers                []*Layer
	// Painted holds every cell that has a tile.
	Painted image.Rectangle
	// Warnings describe the broken tiles of its tilesets, none of which it uses.
	Warnings []string
}

// Use gives a tileset its numbers in one map or template.
type Use struct {
	First uint32
	*Tileset
}

// Tileset is a sheet cut by a grid or, if it has no Image, a collection of images.
type Tileset struct {
	Name   string
	Image  string
	Grid   render.Grid
	Count  uint32 // above every tile's ID
	Offset mgl32.Vec2
	// Alignment is the point of a tile object that lies at its position, from (0, 0) at the top left to (1, 1).
	Alignment           mgl32.Vec2
	Aligned             bool // if not, the map's layout decides
	FitCell, KeepAspect bool
	// Diamond is the size of the isometric cell in which collision shapes were drawn, or zero.
	Diamond mgl32.Vec2
	Tiles   []*Tile // those with something of their own, in rising order of ID
	// Broken says, by ID, why a tile cannot be shown as it was meant to be. As in the editor, that does not stop the set from loading.
	Broken map[uint32]error
}

// Tile is one tile of a set.
type Tile struct {
	ID         uint32
	Class      string
	Image      string
	Region     render.Region
	Frames     []render.TileFrame
	Shapes     []*Object
	Properties []Property
}

// Kind is the sort of a layer.
type Kind uint8

// The kinds of layer.
const (
	TileLayer Kind = iota
	ObjectLayer
	ImageLayer
	GroupLayer
)

// Layer holds its own settings, which are not yet combined with those of its groups.
type Layer struct {
	Kind             Kind
	Name, Class      string
	Offset, Parallax mgl32.Vec2
	Opacity          float32
	Hidden           bool
	Tint             color.NRGBA
	Properties       []Property

	Blocks           []Block   // from the top down, and then from the left
	Objects          []*Object // in the order of drawing
	Layers           []*Layer
	Image            string
	ImageSize        image.Point
	RepeatX, RepeatY bool
}

// Shape is the form of an object.
type Shape uint8

// The shapes. Tile objects and texts are rectangles.
const (
	Rectangle Shape = iota
	Ellipse
	Capsule
	Point
	Polygon
	Polyline
)

// Object is something placed freely, on a map or on a tile.
type Object struct {
	ID             int
	Name, Class    string
	Position, Size mgl32.Vec2
	Degrees        float32
	Opacity        float32
	Hidden         bool
	Shape          Shape
	Points         []mgl32.Vec2 // from Position
	Text           *Text
	// A tile object has a Set, a Tile and Flips.
	Set   *Tileset
	Tile  *Tile
	Flips render.Cell
	// Properties has the inherited ones first.
	Properties []Property
}

// Text is the content of a text object.
type Text struct {
	Value string
	Size  float32
	Color color.NRGBA
	Wrap  bool
	// Align runs from (0, 0) for the top left to (1, 1).
	Align mgl32.Vec2
}

// Property is a custom property, a member of a class or an item of a list.
type Property struct {
	Name, Type string
	Text       string
	Number     float64 // of an int, a float, a bool or an object
	Members    []Property
	Blank      bool // it is a color that was left unset, whose Text is that of transparent black
}

// Tile returns the tile with an ID, or nil if the set has none.
func (s *Tileset) Tile(id uint32) *Tile {
	if i, ok := slices.BinarySearchFunc(s.Tiles, id, func(t *Tile, id uint32) int { return cmp.Compare(t.ID, id) }); ok {
		return s.Tiles[i]
	}
	if s.Image == "" || id >= s.Count {
		return nil
	}
	return s.cut(id)
}

// cut returns a plain tile of a sheet.
func (s *Tileset) cut(id uint32) *Tile {
	g := s.Grid
	column, row := int32(id)%g.Columns, int32(id)/g.Columns
	return &Tile{ID: id, Image: s.Image, Region: render.Crop(g.Margin+column*(g.Width+g.Spacing), g.Margin+row*(g.Height+g.Spacing), g.Width, g.Height)}
}

// Size is the tile's width and height in pixels.
func (t *Tile) Size() mgl32.Vec2 {
	_, _, width, height := t.Region.Rect()
	return mgl32.Vec2{float32(width), float32(height)}
}

// Find returns the tile that a cell shows, or nil, with its set.
func Find(sets []Use, c render.Cell) (*Tileset, *Tile) {
	set, id := locate(sets, c)
	if set == nil {
		return nil, nil
	}
	return set, set.Tile(id)
}

// locate returns the set whose numbers a cell's is among, or nil, and the tile's ID there.
func locate(sets []Use, c render.Cell) (*Tileset, uint32) {
	i, exact := slices.BinarySearchFunc(sets, c.Tile(), func(u Use, n uint32) int { return cmp.Compare(u.First, n) })
	if !exact {
		i--
	}
	if i < 0 {
		return nil, 0
	}
	return sets[i].Tileset, c.Tile() - sets[i].First
}
