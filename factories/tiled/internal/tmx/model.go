package tmx

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/render"
)

// Map is a whole map, with templates and inheritance already applied.
type Map struct {
	Class                 string
	Layout                render.Layout
	Width, Height         int // in cells
	TileWidth, TileHeight int
	Infinite              bool
	Background            render.Color
	ParallaxOrigin        mgl32.Vec2
	Properties            []Property
	Tilesets              []TilesetRef // sorted by FirstGID
	Layers                []*Layer
	// UsedCells is the bounding box of the cells that have a tile.
	UsedCells image.Rectangle
	// Warnings describe the broken tiles in the map's tilesets. The map uses none of them.
	Warnings []string
}

// TilesetRef is a tileset as one map or template numbers it: the tile with ID n has the GID FirstGID+n.
type TilesetRef struct {
	FirstGID uint32
	*Tileset
}

// Tileset is a sheet cut by a grid or, if it has no Image, a collection of images.
type Tileset struct {
	Name   string
	Image  string
	Grid   render.Grid
	Count  uint32     // one more than the highest tile ID
	Offset mgl32.Vec2 // in pixels, added to each tile's position when it is drawn
	// Alignment is the point of a tile object that lies at its position, from (0, 0) at the top left to (1, 1).
	Alignment           mgl32.Vec2
	FitCell, KeepAspect bool // whether tiles are scaled to the map's cell, and whether scaling keeps their aspect ratio
	// IsometricCell is the size of the isometric cell in which collision shapes were drawn, or zero.
	IsometricCell mgl32.Vec2
	Tiles         []*Tile // sorted by ID; of a sheet, only the tiles that the file describes
	// Broken gives, by tile ID, the error of each tile whose image or animation frame is missing.
	// As in the editor, that is an error only for a map that uses the tile.
	Broken map[uint32]error
}

// Tile is one tile of a set.
type Tile struct {
	Set        *Tileset
	ID         uint32 // within Set
	Class      string
	Image      string
	Region     render.Region // of Image
	Frames     []render.TileFrame
	Shapes     []*Object // its collision shapes
	Properties []Property
}

// LayerKind says what a layer holds.
type LayerKind uint8

// The kinds of layer.
const (
	TileLayer LayerKind = iota
	ObjectLayer
	ImageLayer
	GroupLayer
)

// Layer is a layer of any kind. Its offset, opacity and tint are its own, and not yet combined with those of its groups.
type Layer struct {
	Kind             LayerKind
	Name, Class      string
	Offset, Parallax mgl32.Vec2
	Opacity          float32
	Hidden           bool
	Tint             color.NRGBA
	Properties       []Property

	Blocks           []CellBlock // of a tile layer, from the top down and then from the left
	Objects          []*Object   // of an object layer, in drawing order
	Layers           []*Layer    // of a group
	Image            string      // this and the fields below are an image layer's
	ImageSize        image.Point
	RepeatX, RepeatY bool
}

// ObjectShape is the geometry of an object.
type ObjectShape uint8

// The shapes. Tile objects and texts are rectangles.
const (
	Rectangle ObjectShape = iota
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
	Shape          ObjectShape
	Points         []mgl32.Vec2 // of a polygon or a polyline, relative to Position
	Text           *Text
	Tile           *Tile       // nil unless this is a tile object
	Flips          render.Cell // a tile object's flip flags, without the GID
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
	Blank      bool // the property is a color that was left unset; Text is then transparent black
}

// Tile returns the tile with an ID, or nil if the set has none.
// For a tile of a sheet that is not in s.Tiles, each call returns a new Tile, which has only its picture.
func (s *Tileset) Tile(id uint32) *Tile {
	if i, ok := slices.BinarySearchFunc(s.Tiles, id, func(t *Tile, id uint32) int { return cmp.Compare(t.ID, id) }); ok {
		return s.Tiles[i]
	}
	if s.Image == "" || id >= s.Count {
		return nil
	}
	g := s.Grid
	column, row := int32(id)%g.Columns, int32(id)/g.Columns
	region := render.Crop(g.Margin+column*(g.Width+g.Spacing), g.Margin+row*(g.Height+g.Spacing), g.Width, g.Height)
	return &Tile{Set: s, ID: id, Image: s.Image, Region: region}
}

// Size is the tile's width and height in pixels.
func (t *Tile) Size() mgl32.Vec2 {
	_, _, width, height := t.Region.Rect()
	return mgl32.Vec2{float32(width), float32(height)}
}

// FindTile returns the tile that a cell shows, which is nil for the empty cell. The error says why a map may not use
// the cell: its GID names no tile, or the tile is broken. A tile of which only the animation is broken is returned with its error.
func FindTile(sets []TilesetRef, c render.Cell) (*Tile, error) {
	gid := c.Tile()
	i := sort.Search(len(sets), func(i int) bool { return sets[i].FirstGID > gid }) - 1 // the last set that starts at or below gid
	if gid == 0 {
		return nil, nil
	} else if i < 0 {
		return nil, fmt.Errorf("bad tile id %d: it is in no tileset", gid)
	}
	set, id := sets[i], gid-sets[i].FirstGID
	if tile := set.Tile(id); tile != nil || set.Broken[id] != nil {
		return tile, set.Broken[id]
	}
	return nil, fmt.Errorf("bad tile id %d: the tileset %.200q has no such tile", gid, set.Name)
}
