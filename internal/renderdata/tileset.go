package render

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/transform/fmath"
)

// Tileset gives pictures and properties to a run of a [Tilemap]'s tile numbers.
type Tileset struct {
	// First is the number that cells use for the set's tile 0. Zero stands for 1.
	First uint32
	// Image is cut into tiles by Grid. A set whose Tiles have their own pictures needs neither.
	Image string
	// Grid's Width and Height are the map's CellSize if they are zero.
	Grid Grid
	// Offset moves each tile, with Y up. A tile otherwise has its bottom left corner at its cell's.
	Offset mgl32.Vec2
	// FitCell stretches each tile, and Offset with it, to the map's CellSize.
	FitCell bool
	// KeepAspect makes FitCell scale both axes alike, and centre the tile in its cell.
	KeepAspect bool
	// Tiles says more about some of the tiles, in rising order of ID.
	Tiles []Tile
}

// Tile is what one tile of a [Tileset] has of its own.
type Tile struct {
	// ID is its place in the set, from 0.
	ID uint32
	// Image is its own picture, and Region the part to use. The tile's size is
	// that of Region; if that is unset it is drawn whole, and collides as if it had the size of a cell.
	Image  string
	Region Region
	// Frames, if there are any, are shown in its place, in a loop, by the scene's time.
	Frames []TileFrame
	// Solid makes its whole cell an obstacle, unless it has Shapes.
	Solid bool
	// OneWay makes its cell, or its Shapes, an obstacle only from above.
	OneWay bool
	// Shapes are the parts of it that are obstacles. See [Tilemap.Placement].
	Shapes []TileShape
}

// TileFrame is one picture of an animated tile.
type TileFrame struct {
	ID      uint32 // in the same set
	Seconds float32
}

// TileShape is a convex polygon, or with one point and a Radius a circle. Points
// are in the tile's pixels, from its bottom left corner, with Y up.
type TileShape struct {
	Points []mgl32.Vec2
	Radius float32
}

// FirstTile returns the number that cells use for tile 0 of a set.
func FirstTile(s *Tileset) uint32 { return max(s.First, 1) }

// FindTile returns the entry of s.Tiles with an ID, or nil.
func FindTile(s *Tileset, id uint32) *Tile {
	// The search is written out because slices.BinarySearchFunc would copy a Tile and call a closure at each step.
	low, high := 0, len(s.Tiles)
	for low < high {
		if middle := int(uint(low+high) >> 1); s.Tiles[middle].ID < id {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low < len(s.Tiles) && s.Tiles[low].ID == id {
		return &s.Tiles[low]
	}
	return nil
}

// Lookup returns the set that a cell's tile belongs to, or nil, and what that says of the tile, or nil.
func (m *Tilemap) Lookup(c Cell) (*Tileset, *Tile) {
	for i := len(m.Tilesets) - 1; i >= 0; i-- {
		if s := &m.Tilesets[i]; FirstTile(s) <= c.Tile() {
			return s, FindTile(s, c.Tile()-FirstTile(s))
		}
	}
	return nil, nil
}

// Placement maps the pixels of the tile c, as a [TileShape] gives them, to the
// entity's space, for the cell (x, y). It includes the flips and the set's Offset.
func (m *Tilemap) Placement(x, y int32, c Cell) Affine {
	set, tile := m.Lookup(c)
	size := m.CellSize
	switch {
	case set == nil:
		set = &Tileset{}
	case tile != nil && tile.Region.IsSet():
		size = mgl32.Vec2{float32(tile.Region.width), float32(tile.Region.height)}
	case tile == nil || tile.Image == "":
		size = mgl32.Vec2{cmp.Or(float32(set.Grid.Width), size[0]), cmp.Or(float32(set.Grid.Height), size[1])}
	}
	a, corner := PlaceTile(m, set, size, c), m.CellRect(x, y).Min
	a.X, a.Y = a.X+corner[0], a.Y+corner[1]
	return a
}

// PlaceTile maps the pixels of the tile c, whose picture has the size pixels, to an offset from the bottom left corner of its cell.
func PlaceTile(m *Tilemap, set *Tileset, pixels mgl32.Vec2, c Cell) Affine {
	size := pixels
	if set.FitCell {
		size = m.CellSize
	}
	across, down := size[0]/pixels[0], size[1]/pixels[1]
	if set.KeepAspect {
		across, down = min(across, down), min(across, down)
	}
	right, up := mgl32.Vec2{across, 0}, mgl32.Vec2{0, down}
	hex := m.Layout.Kind == Hexagonal
	if c&FlipDiagonal != 0 && !hex {
		right, up, size = mgl32.Vec2{0, -right[0]}, mgl32.Vec2{-up[1], 0}, mgl32.Vec2{size[1], size[0]}
	}
	if c&FlipX != 0 {
		right[0], up[0] = -right[0], -up[0]
	}
	if c&FlipY != 0 {
		right[1], up[1] = -right[1], -up[1]
	}
	if hex && c&(FlipDiagonal|Turn120) != 0 {
		sin, cos := fmath.SincosDegrees(-60 * float32(c&FlipDiagonal/FlipDiagonal+c&Turn120/Turn120*2))
		x, y := mgl32.Vec2{cos, -sin}, mgl32.Vec2{sin, cos}
		right, up = mgl32.Vec2{fmath.Dot2(x, right), fmath.Dot2(y, right)}, mgl32.Vec2{fmath.Dot2(x, up), fmath.Dot2(y, up)}
	}
	// The tile's centre goes to the centre of the box that it fills.
	return Affine{
		right[0], right[1], up[0], up[1],
		float32(set.Offset[0]*across) + float32((size[0]-fmath.Dot2(mgl32.Vec2{right[0], up[0]}, pixels))/2),
		float32(set.Offset[1]*down) + float32((size[1]-fmath.Dot2(mgl32.Vec2{right[1], up[1]}, pixels))/2),
	}
}
