package paint

import (
	"image"
	"math"
	"strings"

	"github.com/diorama/diorama/transform/fmath"
)

const (
	arenaWidth  = arenaCells * cellSize
	plazaRadius = 154 // in pixels, and a whole number of courses
	courseWidth = 14  // of a ring of the plaza's stones
)

// arenaFloor is one picture of the whole floor: a round plaza and broken roads in turf, with the walls' shadows on them.
func arenaFloor() canvas {
	stones := make([]int, arenaWidth*arenaWidth)
	for i := range stones {
		stones[i] = stoneAt(i%arenaWidth-arenaWidth/2, i/arenaWidth-arenaWidth/2)
	}
	stone := func(x, y int) int {
		return stones[min(max(y, 0), arenaWidth-1)*arenaWidth+min(max(x, 0), arenaWidth-1)]
	}
	c := generate(arenaWidth, arenaWidth, func(x, y int) colorCode {
		switch here := stone(x, y); {
		case here == 0 && (stone(x, y-1) != 0 || stone(x-1, y) != 0):
			return 'H'
		case here == 0:
			return dither("HJJNN", smoothNoise(x, y, 44)/5+smoothNoise(x, y, 9)/12, x, y)
		case stone(x+1, y) != here || stone(x, y+1) != here: // a joint
			if smoothNoise(x, y, 30) > 165 {
				return 'N'
			}
			return 'A'
		default:
			return flagstone(x, y, here, stone(x, y-1) != here)
		}
	})
	weeds := loadFigures("weeds")
	for i := range 3600 {
		x, y := noise(i, 1, arenaWidth), noise(i, 2, arenaWidth)
		if stone(x+2, y+4) == 0 {
			c.stamp(x, y, weeds[min(noise(i, 3, len(weeds)), noise(i, 4, len(weeds)))]) // the first are the commonest
		}
	}
	eachObject(func(class string, at image.Point) {
		if class == "Burrow" {
			c.stamp(at.X-16, at.Y-16, burrow())
		}
	})
	return shadedByWalls(c)
}

// stoneAt returns a number that identifies the flagstone at a pixel, counted from the arena's centre, or 0 for turf.
func stoneAt(x, y int) int {
	if r := distance(2*x+1, 2*y+1) / 2; r < plazaRadius {
		course := r / courseWidth
		id := 1 + course*64 + (angleOf(x, y)*4*course+noise(course, 0, fullTurn))/fullTurn%max(4*course, 1)
		if course > 7 && noise(id, 0, 14) < course-7 {
			return 0
		}
		return id
	}
	const w, h = 18, 12
	row := (y + arenaWidth) / h
	shift := noise(row, 7, w)
	column := (x + arenaWidth + shift) / w
	cx, cy := abs(column*w+w/2-shift-arenaWidth), abs(row*h+h/2-arenaWidth) // the stone's centre, folded into one quarter
	fromRoad := min(cx, cy, abs(max(cx, cy)-390)+8)
	if fromRoad+noise(column, row, 26)+smoothNoise(cx, cy, 70)/8 > 66 || noise(row, column, 22) == 0 {
		return 0
	}
	return 1000 + row*256 + column
}

// flagstone returns the colour of a pixel of a stone. The middle of the plaza is inlaid with a sun.
func flagstone(x, y, id int, topEdge bool) colorCode {
	ramp, shade := "BCDE", noise(id, 5, 3)
	switch course := (id - 1) / 64; {
	case course < 4 && inSun(x-arenaWidth/2, y-arenaWidth/2):
		ramp, shade = "def", 1
	case course < 4:
		ramp, shade = "bcd", 1
	case course == 5:
		ramp, shade = "tTu", 1
	}
	switch crack := abs(smoothNoise(x+id*31, y, 11) - 128); {
	case topEdge:
		shade++
	case noise(id, 6, 6) == 0 && crack < 6:
		return 'A'
	case smoothNoise(x, y, 5) > 215:
		shade--
	}
	return rampColor(ramp, shade)
}

// inSun reports whether a pixel, counted from the arena's centre, is in a ring with twelve pointed rays.
func inSun(x, y int) bool {
	r, fromRay := distance(2*x+1, 2*y+1)/2, abs(angleOf(x, y)*12%fullTurn-fullTurn/2)
	return r >= courseWidth && r < 2*courseWidth+(fullTurn/2-fromRay)*2*courseWidth/(fullTurn/2)
}

const fullTurn = 4096

// angleOf returns the direction of a pixel from the arena's centre, from 0 to fullTurn.
func angleOf(x, y int) int {
	return int(float32(fmath.Atan2(float32(2*y+1), float32(2*x+1))*(fullTurn/2/math.Pi)) + fullTurn/2)
}

// smoothNoise is value noise from 0 to 255, whose features are about size pixels wide. The coordinates must not be negative.
func smoothNoise(x, y, size int) int {
	fx, fy := x%size, y%size
	along := func(row int) int {
		return noise(x/size, row+size*99, 256)*(size-fx) + noise(x/size+1, row+size*99, 256)*fx
	}
	return (along(y/size)*(size-fy) + along(y/size+1)*fy) / (size * size)
}

// burrow is a hole from which enemies come.
func burrow() canvas {
	return disc(32, func(dx, dy int) colorCode {
		return "00001pPmaba.."[min((distance(dx, dy*5/4)+noise(dx/3, dy/3, 4))/3, 12)]
	})
}

// shadedByWalls darkens the floor at the foot of each wall, and makes it plain under the walls, where it never shows.
func shadedByWalls(floor canvas) canvas {
	const lit, shaded = "BCDEJNQ", "AABBHHJ"
	cells := wallCells()
	walled := func(x, y int) bool { return cells.has(x/cellSize, y/cellSize) }
	return generate(floor.w, floor.h, func(x, y int) colorCode {
		i := strings.IndexByte(lit, floor.at(x, y))
		switch {
		case walled(x, y):
			return black
		case i >= 0 && (walled(x, y-5) || walled(x-3, y-3) || walled(x+2, y)):
			return shaded[i]
		}
		return floor.at(x, y)
	})
}

// wallTiles returns a row of tiles in the order of wallTile's numbers. A wall shows its top, and where it is open to the south its face.
func wallTiles() canvas {
	tiles := make([]canvas, wallShapes*wallVariants)
	for tile := range tiles {
		tiles[tile] = generate(cellSize, cellSize, func(x, y int) colorCode { return wallPixel(tile, x, y) })
	}
	return sideBySide(tiles...)
}

func wallPixel(tile, x, y int) colorCode {
	const last, faceTop = cellSize - 1, 4
	open := func(side int) bool { return tile&side != 0 }
	moss := smoothNoise(x+tile*cellSize, y, 5) - tile/wallShapes*24
	switch {
	case open(openNorth) && y == 0, open(openWest) && x == 0, open(openEast) && x == last, open(openSouth) && y == last:
		return '1'
	case open(openSouth) && y >= faceTop:
		course := (y - faceTop) / 4
		if ivy := noise(x, tile, 24) - 16; y-faceTop < ivy {
			return "NQ"[y%2]
		}
		if (y-faceTop)%4 == 0 || (x+course*4)%8 == 0 {
			return '2'
		}
		return rampColor("54433", course+noise((x+course*4)/8+tile*3, course, 2))
	case open(openNorth) && y == 1, open(openWest) && x == 1, open(openSouth) && y == faceTop-1:
		return 'w'
	case moss > 170:
		return "Qh"[min((moss-170)/24, 1)]
	case y == 9 || x == (y/9*7+4), open(openEast) && x == last-1:
		return 'D'
	}
	return "El"[noise(tile, y/9+(x-y/9*7+12)/16*2, 3)/2]
}
