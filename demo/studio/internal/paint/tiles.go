package paint

const tile = 16

// sides is the set of a tile's edges that are open to the air.
type sides int

const (
	top sides = 1 << iota
	left
	right
	bottom
)

// tiles returns the tileset: a row each of sand, masonry, back wall and scattered props.
func tiles() canvas {
	cells := []canvas{
		sand(top|left, 2), sand(top, 0), sand(top|right, 4), sand(left, 0), sand(0, 0), sand(right, 0), sand(0, 0), sand(top, 1),
		masonry(top | left), masonry(top), masonry(top | right), masonry(left), masonry(0), masonry(right), masonry(bottom), loadFigures("block")[0],
		backWall(),
	}
	cells[6].stamp(1, 2, loadFigures("buried")[0])
	for _, mark := range loadFigures("wall") {
		wall := backWall()
		wall.stamp((tile-mark.w)/2, (tile-mark.h)/2, mark)
		cells = append(cells, wall)
	}
	for _, thing := range loadFigures("litter") {
		cell := newCanvas(tile, tile)
		cell.stamp((tile-thing.w)/2, tile-thing.h, thing)
		cells = append(cells, cell)
	}
	const columns, rows = 8, 4
	return generate(columns*tile, rows*tile, func(x, y int) colorCode { return cells[y/tile*columns+x/tile].at(x%tile, y%tile) })
}

// depth returns how far a pixel of a tile is from the nearest open side, and which that is.
func (open sides) depth(x, y int) (int, sides) {
	least, nearest := 2*tile, sides(0)
	for i, d := range []int{y, x, tile - 1 - x, tile - 1 - y} {
		if side := sides(1 << i); open&side != 0 && d < least {
			least, nearest = d, side
		}
	}
	return least, nearest
}

func sand(open sides, variant int) canvas {
	return generate(tile, tile, func(x, y int) colorCode {
		in, _ := (open &^ top).depth(x, y)
		ripple := wave(x, tile>>(variant%2), 1)
		crust := open&top != 0
		switch {
		case crust && in+y < 2:
			return blank
		case in == 0, crust && (y == 0 || in+y == 2):
			return 'a'
		case crust && y < 3:
			return 'f'
		case crust && y < 6+ripple:
			return rampColor("ffeeeeeeeee", noise(x, y+variant*tile, 30))
		case crust && y < 10+ripple, crust && y == 10+ripple && x%2 == 0:
			return 'd'
		case in < 3+wave(y, tile, 1):
			return 'd'
		}
		return 'c'
	})
}

// brick returns the colour of a pixel of a wall in running bond. The ramp is the mortar, the face and the lit edge.
func brick(ramp string, x, y int) colorCode {
	x, y = (x+y/8*8+4)%tile, y%8
	switch {
	case y == 7 || x == tile-1, x == tile-2 && y == 6:
		return ramp[0]
	case y == 0 && x < 11, x == 0 && y < 3:
		return ramp[2]
	}
	return ramp[1]
}

// masonry returns a brick tile that is bright along its open sides, and dim within.
func masonry(open sides) canvas {
	return generate(tile, tile, func(x, y int) colorCode {
		in, side := open.depth(x, y)
		joint := 12 - y/8*8 // between the two bricks of this course
		switch {
		case in == 0:
			return black
		case open&top != 0 && y < 3:
			return rampColor("ffe", y)
		case open&top != 0 && y < 8:
			return brick("bde", x, y)
		case in == 1:
			return map[sides]colorCode{left: 'e', right: 'd', bottom: 'b'}[side]
		case side == bottom && y >= 8, open&left != 0 && x < joint, open&right != 0 && x >= joint:
			return brick("acd", x, y)
		}
		return brick("abc", x, y)
	})
}

func backWall() canvas {
	return generate(tile, tile, func(x, y int) colorCode { return brick("122", x, y) })
}
