package paint

import (
	"bytes"
	"fmt"
	"image"
	"slices"
)

// The arena is a square of cells. Its plan is in cells from its centre, with Y down.
const (
	cellSize    = 16
	arenaRadius = 42
	arenaCells  = 2 * arenaRadius
)

// quarterWalls are the walls of a quarter of the arena, which is repeated at each quarter turn.
var quarterWalls = []image.Rectangle{
	image.Rect(-42, 40, 42, 42), // the outer wall
	image.Rect(7, 4, 9, 6),      // a pillar of the plaza
	image.Rect(4, 13, 11, 15), image.Rect(13, 4, 15, 9), image.Rect(13, 13, 15, 15),
	image.Rect(5, 21, 7, 23), image.Rect(11, 21, 13, 23), image.Rect(21, 6, 23, 8),
	image.Rect(19, 19, 29, 21), image.Rect(19, 19, 21, 27), image.Rect(25, 27, 31, 29), // a roofless chapel
	image.Rect(29, 4, 31, 14), image.Rect(5, 30, 14, 32), image.Rect(12, 32, 14, 35), image.Rect(34, 18, 36, 20), image.Rect(21, 34, 23, 36),
}

// quarterObjects are the places of a quarter's objects, by the name of their prefab.
var quarterObjects = []struct {
	class string
	at    []image.Point
}{
	{"Brazier", []image.Point{{3, 16}, {24, 24}, {33, 3}}},
	{"Crystal", []image.Point{{12, 7}, {17, 28}, {26, 11}, {37, 30}, {8, 35}}},
	{"Burrow", []image.Point{{17, 17}, {25, 2}, {9, 26}, {35, 12}, {34, 35}, {17, 37}}},
}

// quarterTurns returns a point at each of the four quarter turns about the centre.
func quarterTurns(p image.Point) [4]image.Point {
	return [4]image.Point{p, {-p.Y, p.X}, {-p.X, -p.Y}, {p.Y, -p.X}}
}

// wallCells has a pixel for each cell of the arena, from its top left corner, which is blank unless the cell is a wall.
func wallCells() canvas {
	cells := newCanvas(arenaCells, arenaCells)
	for _, wall := range quarterWalls {
		for turn, corner := range quarterTurns(wall.Min) {
			r := image.Rectangle{Min: corner, Max: quarterTurns(wall.Max)[turn]}.Canon()
			cells.stripes(r.Min.X+arenaRadius, r.Min.Y+arenaRadius, r.Dx(), string(slices.Repeat([]colorCode{black}, r.Dy())))
		}
	}
	return cells
}

// The bits of a wall tile's number say which of its sides are open.
const (
	openNorth = 1 << iota
	openEast
	openSouth
	openWest
	wallShapes
)

// wallVariants is the number of tiles of each shape.
const wallVariants = 3

func wallTile(cells canvas, x, y int) (tile int) {
	for side, step := range []image.Point{{0, -1}, {1, 0}, {0, 1}, {-1, 0}} {
		if cells.inBounds(x+step.X, y+step.Y) && !cells.has(x+step.X, y+step.Y) {
			tile |= 1 << side
		}
	}
	return tile + wallShapes*noise(x, y, wallVariants)
}

// ArenaMap returns Swarm's arena as a Tiled map, whose origin is its top left corner.
// The floor is on view layer 3, which the minimap does not see.
func ArenaMap() []byte {
	var m bytes.Buffer
	fmt.Fprintf(&m, `<?xml version="1.0" encoding="UTF-8"?>
<map version="1.8" orientation="orthogonal" renderorder="right-down" width="%[1]d" height="%[1]d" tilewidth="%[2]d" tileheight="%[2]d">
 <tileset firstgid="1" name="walls" tilewidth="%[2]d" tileheight="%[2]d" tilecount="%[4]d" columns="%[4]d">
  <image source="../art/swarm/walls.png" width="%[5]d" height="%[2]d"/>
 </tileset>
 <imagelayer id="1" name="floor">
  <image source="../art/swarm/floor.png" width="%[3]d" height="%[3]d"/>
  <properties><property name="ViewLayers" type="int" value="4"/></properties>
 </imagelayer>
 <layer id="2" name="walls" width="%[1]d" height="%[1]d">
  <properties><property name="solid" type="bool" value="true"/></properties>
  <data encoding="csv">`, arenaCells, cellSize, arenaCells*cellSize, wallShapes*wallVariants, wallShapes*wallVariants*cellSize)
	cells := wallCells()
	for i, code := range cells.pixels {
		if i%arenaCells == 0 {
			m.WriteByte('\n')
		}
		gid := 0
		if code != blank {
			gid = 1 + wallTile(cells, i%arenaCells, i/arenaCells)
		}
		fmt.Fprintf(&m, "%d,", gid)
	}
	m.Truncate(m.Len() - 1)
	m.WriteString("\n</data>\n </layer>\n <objectgroup id=\"3\" name=\"things\">\n")
	id := 0
	eachObject(func(class string, at image.Point) {
		id++
		fmt.Fprintf(&m, "  <object id=\"%d\" type=%q x=\"%d\" y=\"%d\"><point/></object>\n", id, class, at.X, at.Y)
	})
	m.WriteString(" </objectgroup>\n</map>\n")
	return m.Bytes()
}

// eachObject visits the arena's objects, with their places in pixels from its top left corner.
func eachObject(visit func(class string, at image.Point)) {
	for _, objects := range quarterObjects {
		for _, p := range objects.at {
			for _, turned := range quarterTurns(p) {
				visit(objects.class, turned.Add(image.Pt(arenaRadius, arenaRadius)).Mul(cellSize))
			}
		}
	}
}
