package paint

import (
	"bytes"

	"github.com/diorama/diorama/transform/fmath"
)

// A canvas is an image of palette codes, row by row with Y down. Reading beyond its edges gives blank,
// and painting blank changes nothing. Copies of a canvas share their pixels.
type canvas struct {
	w, h   int
	pixels []colorCode
}

func newCanvas(w, h int) canvas { return canvas{w, h, bytes.Repeat([]colorCode{blank}, w*h)} }

// generate returns a canvas with the colour that a function gives for each pixel.
func generate(w, h int, at func(x, y int) colorCode) canvas {
	c := newCanvas(w, h)
	for i := range c.pixels {
		c.pixels[i] = at(i%w, i/w)
	}
	return c
}

func (c canvas) inBounds(x, y int) bool { return x >= 0 && x < c.w && y >= 0 && y < c.h }

func (c canvas) at(x, y int) colorCode {
	if !c.inBounds(x, y) {
		return blank
	}
	return c.pixels[y*c.w+x]
}

func (c canvas) has(x, y int) bool { return c.at(x, y) != blank }

func (c canvas) set(x, y int, i colorCode) {
	if c.inBounds(x, y) && i != blank {
		c.pixels[y*c.w+x] = i
	}
}

// stripes fills a box of width w, from its top left corner, with one row for each colour of a ramp.
func (c canvas) stripes(x, y, w int, ramp string) {
	c.stamp(x, y, generate(w, len(ramp), func(_, y int) colorCode { return ramp[y] }))
}

// stamp paints another canvas on this one, with its top left corner at x, y.
func (c canvas) stamp(x, y int, top canvas) {
	for i, v := range top.pixels {
		c.set(x+i%top.w, y+i/top.w, v)
	}
}

// stampWrapped is stamp for a canvas that tiles horizontally: what passes one side appears at the other.
func (c canvas) stampWrapped(x, y int, top canvas) {
	for turn := -1; turn <= 1; turn++ {
		c.stamp(x+turn*c.w, y, top)
	}
}

// outlined returns a copy with a black line round everything on it.
func (c canvas) outlined() canvas {
	return generate(c.w, c.h, func(x, y int) colorCode {
		if !c.has(x, y) && (c.has(x-1, y) || c.has(x+1, y) || c.has(x, y-1) || c.has(x, y+1)) {
			return black
		}
		return c.at(x, y)
	})
}

func (c canvas) flipped() canvas {
	return generate(c.w, c.h, func(x, y int) colorCode { return c.at(c.w-1-x, y) })
}

// sideBySide puts cells of one size side by side.
func sideBySide(cells ...canvas) canvas {
	w := cells[0].w
	return generate(w*len(cells), cells[0].h, func(x, y int) colorCode { return cells[x/w].at(x%w, y) })
}

// disc returns a filled circle. The function gives each pixel's colour from its offset from the centre, in half pixels.
func disc(width int, at func(dx, dy int) colorCode) canvas {
	return generate(width, width, func(x, y int) colorCode {
		if dx, dy := 2*x+1-width, 2*y+1-width; dx*dx+dy*dy < width*width {
			return at(dx, dy)
		}
		return blank
	})
}

// noise returns a number from 0 to n-1 that looks random and depends only on x and y.
func noise(x, y, n int) int {
	h := uint32(x)*0x9e3779b1 + uint32(y)*0x7feb352d + 0x51ed
	h = (h ^ h>>15) * 0x846ca68b
	return int((h ^ h>>16) % uint32(n))
}

// wave returns a sine wave between -height and height.
func wave(x, period, height int) int {
	sin, _ := fmath.SincosDegrees(float32(x%period*360) / float32(period))
	return int(float32(sin*float32(height))+float32(height)+0.5) - height
}

func distance(dx, dy int) int { return int(fmath.Sqrt(float32(dx*dx + dy*dy))) }

func abs(x int) int { return max(x, -x) }
