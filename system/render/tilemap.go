package render

import renderdata "github.com/diorama/diorama/internal/renderdata"

// Tilemap is a component that draws a boundless grid of tiles.
//
// Cells are addressed as in a map editor: x grows to the right and y downwards,
// and either may be negative. The top left corner of cell (0, 0) is at the
// entity's position, so the rows from 0 on lie at negative Y.
//
//	CellSize mgl32.Vec2  in the entity's units, which are the pixels of the tiles
//	Layout   Layout
//	Tilesets []Tileset   in rising order of First
//	Tint     Color       multiplies the tiles' colours
//	Chunks   []Chunk     hold the cells; change them through Set and SetRows
//
// Its methods take a pointer. To change a map, reach it with entity.Get or a cache that writes it.
//
//	At(x, y int32) Cell
//	Set(x, y int32, c Cell)
//	SetRows(x, y int32, width int, cells []Cell)  sets a rectangle from rows laid end to end
//	CellAt(p mgl32.Vec2) (x, y int32)             the cell that holds a point of the entity's space
//	CellRect(x, y int32) Rect                     the rectangle around a cell, in the entity's space
//	Lookup(c Cell) (*Tileset, *Tile)              a tile's set and its entry there; either may be nil
//	Placement(x, y int32, c Cell) Affine          from the pixels of a TileShape to the entity's space
//	Validate() error                              ErrInvalid if the map breaks a rule of its fields
//
// For more, see its declaration: [renderdata.Tilemap], or "go doc renderdata.Tilemap".
type Tilemap = renderdata.Tilemap

// ChunkSize is the number of cells along each side of a [Chunk], which is 32.
const ChunkSize = renderdata.ChunkSize

// Chunk is a square of cells, at least one of which holds a tile. A map's chunks are sorted by Y and then X.
//
//	X, Y  int32   count chunks: its first cell is (X*ChunkSize, Y*ChunkSize)
//	Used  int32   counts the cells that hold a tile
//	Cells []Cell  ChunkSize rows of ChunkSize cells
//
// For more, see its declaration: [renderdata.Chunk], or "go doc renderdata.Chunk".
type Chunk = renderdata.Chunk

// Cell is a uint32: a tile's number, or 0 for none, combined with flips such as [FlipX].
// The bits are those of the Tiled editor. Tile() returns the number without the flips.
//
// For more, see its declaration: [renderdata.Cell], or "go doc renderdata.Cell".
type Cell = renderdata.Cell

// The flips of a cell. The diagonal one, which swaps right with down, comes first.
// In a hexagonal layout it turns the tile 60° clockwise instead.
const (
	FlipX        Cell = renderdata.FlipX
	FlipY        Cell = renderdata.FlipY
	FlipDiagonal Cell = renderdata.FlipDiagonal
	// Turn120 turns a tile 120° clockwise, in a hexagonal layout only.
	Turn120 Cell = renderdata.Turn120
)

// Layout is the arrangement of a [Tilemap]'s cells. The zero value is rows of rectangles.
//
//	Kind             LayoutKind
//	StaggerX         bool     shifts every other column of a Staggered or Hexagonal map, rather than every other row
//	StaggerEven      bool     shifts the even ones, rather than the odd
//	Side             float32  the length of a hexagon's two sides that run along the staggered axis
//	Leftward, Upward bool     reverse the order in which an Orthogonal map's tiles are drawn
//	RepeatX, RepeatY bool     draw cell (0, 0), and no other, without end along its row or its column
//
// For more, see its declaration: [renderdata.Layout], or "go doc renderdata.Layout".
type Layout = renderdata.Layout

// LayoutKind is the shape of a map's grid, such as [Orthogonal].
//
// For more, see its declaration: [renderdata.LayoutKind], or "go doc renderdata.LayoutKind".
type LayoutKind = renderdata.LayoutKind

// The kinds of layout.
const (
	// Orthogonal has rows of rectangles.
	Orthogonal LayoutKind = renderdata.Orthogonal
	// Isometric has diamonds, with x running down to the right and y down to the left.
	Isometric LayoutKind = renderdata.Isometric
	// Staggered has diamonds in rows or columns that interlock.
	Staggered LayoutKind = renderdata.Staggered
	// Hexagonal has hexagons in rows or columns that interlock.
	Hexagonal LayoutKind = renderdata.Hexagonal
)

// Tileset gives pictures and properties to a run of a [Tilemap]'s tile numbers.
//
//	First      uint32      the number that cells use for the set's tile 0; zero stands for 1
//	Image      string      is cut into tiles by Grid; a set whose Tiles have their own pictures needs neither
//	Grid       Grid        its Width and Height are the map's CellSize if they are zero
//	Offset     mgl32.Vec2  moves each tile, with Y up, from the bottom left corner of its cell
//	FitCell    bool        stretches each tile, and Offset with it, to the map's CellSize
//	KeepAspect bool        makes FitCell scale both axes alike, and centre the tile in its cell
//	Tiles      []Tile      says more about some of the tiles, in rising order of ID
//
// For more, see its declaration: [renderdata.Tileset], or "go doc renderdata.Tileset".
type Tileset = renderdata.Tileset

// Tile is what one tile of a [Tileset] has of its own.
//
//	ID     uint32       its place in the set, from 0
//	Image  string       its own picture
//	Region Region       the part of the picture to use, which gives the tile its size
//	Frames []TileFrame  are shown in its place, in a loop, by the scene's time
//	Solid  bool         makes its whole cell an obstacle, unless it has Shapes
//	OneWay bool         makes its cell, or its Shapes, an obstacle only from above
//	Shapes []TileShape  the parts of it that are obstacles
//
// For more, see its declaration: [renderdata.Tile], or "go doc renderdata.Tile".
type Tile = renderdata.Tile

// TileFrame is one picture of an animated tile: the ID of a tile in the same set, and the Seconds for which it shows.
//
// For more, see its declaration: [renderdata.TileFrame], or "go doc renderdata.TileFrame".
type TileFrame = renderdata.TileFrame

// TileShape is a convex polygon of Points, or with one point and a Radius a circle. Points
// are in the tile's pixels, from its bottom left corner, with Y up.
//
// For more, see its declaration: [renderdata.TileShape], or "go doc renderdata.TileShape".
type TileShape = renderdata.TileShape
