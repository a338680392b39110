package paint

// title is the game's name in gold, under a winged sun.
func title() canvas {
	const w, h, capTop, depth = 200, 60, 26, 3
	word := newCanvas(w, h)
	letters := loadFigures("title")
	for i, n := range []int{0, 1, 2, 0, 3, 4, 2, 5} {
		word.stamp(5+24*i, capTop, scale2x(letters[n]))
	}
	c := generate(w, h, func(x, y int) colorCode {
		switch {
		case !word.has(x, y):
			for d := 1; d <= depth; d++ {
				if word.has(x, y-d) {
					return rampColor("xxa", d-1)
				}
			}
			return blank
		case !word.has(x, y-1):
			return 'w'
		case !word.has(x, y+1), !word.has(x+1, y):
			return 'c'
		case !word.has(x-1, y):
			return 'f'
		}
		return dither("fyyFX", (y-capTop)*2, x, y)
	})
	wing := wing()
	c.stamp(w/2+6, 5, wing)
	c.stamp(w/2-6-wing.w, 5, wing.flipped())
	c = c.outlined()
	c.stamp(w/2-12, 0, sunDisc(0))
	return c
}

// wing is three rows of feathers that sweep to the right.
func wing() canvas {
	return generate(68, 16, func(x, y int) colorCode {
		y -= 3 - x*x/1300
		feather := (x + 60 - y) % 5
		switch {
		case y < 0, y > 12-x*x/430-feather/4:
			return blank
		case y < 2:
			return "fY"[y]
		case y < 5-x/16:
			return "xXXXX"[feather]
		case y == 5-x/16:
			return 'y'
		}
		return "tuTTT"[feather]
	})
}

// scale2x doubles a picture's size by the Scale2x algorithm, which smooths stair steps into slopes.
func scale2x(c canvas) canvas {
	return generate(2*c.w, 2*c.h, func(x, y int) colorCode {
		dx, dy := x%2*2-1, y%2*2-1
		x, y = x/2, y/2
		if beside := c.at(x+dx, y); beside == c.at(x, y+dy) && beside != c.at(x-dx, y) && beside != c.at(x, y-dy) {
			return beside
		}
		return c.at(x, y)
	})
}
