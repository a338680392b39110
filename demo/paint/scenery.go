package main

import (
	"image"
	"image/color"
)

// The scenery uses only whole numbers, so every processor paints the same.

func rgb(c uint32) color.NRGBA { return color.NRGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 0xff} }

func paint(width, height int, at func(x, y int) color.NRGBA) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			picture.SetNRGBA(x, y, at(x, y))
		}
	}
	return picture
}

// speck is true at about one place in n, with no visible pattern.
func speck(x, y int, n uint32) bool {
	h := uint32(x)*0x9e3779b1 ^ uint32(y)*0x85ebca6b
	h = (h ^ h>>15) * 0x2c1b3c6d
	return (h>>16)%n == 0
}

func square(x, y int) int { return x*x + y*y }

func sky() *image.NRGBA {
	bands := []uint32{0x3b2f63, 0x51396f, 0x6e4479, 0x915180, 0xb86283, 0xdb7b82, 0xf29b80, 0xfbbd85}
	return paint(320, 180, func(x, y int) color.NRGBA {
		switch sun := square(x-84, y-88); {
		case sun < 17*17:
			return rgb(0xfff1c1)
		case sun < 21*21:
			return rgb(0xffd596)
		case y < 44 && speck(x, y, 330):
			return rgb(0xd9c8f0)
		}
		return rgb(bands[min((y+(x+y)%2*3)/15, len(bands)-1)])
	})
}

// dunes paints a ridge with some crests, shaded where it falls away from the sun.
func dunes(lit, shade color.NRGBA, crests int) *image.NRGBA {
	const width = 640
	wave := func(x, period, height int) int { // two parabolas make one smooth hump
		d := min(x%period, period-x%period) * 4
		if d < period {
			return height * d * d / (2 * period * period)
		}
		return height - height*(2*period-d)*(2*period-d)/(2*period*period)
	}
	period := width / (crests + 1)
	return paint(width, 64, func(x, y int) color.NRGBA {
		switch top := wave(x, period, 18) + wave(x+90, 370, 10); {
		case y < top:
			return color.NRGBA{}
		case (x+y*2)%period < period/2 && y < top+5+wave(x+period/2, period, 12):
			return shade
		}
		return lit
	})
}

// mortar reports whether a place is between bricks of a size.
func mortar(x, y, width, height int) bool {
	return y%height == height-1 || (x+y/height%2*width/2)%width == 0
}

func pyramid() *image.NRGBA {
	return paint(208, 104, func(x, y int) color.NRGBA {
		half, shaded := y/4*4+4, x > 104+y/3
		switch {
		case x < 104-half || x >= 104+half:
			return color.NRGBA{}
		case y < 12 && shaded:
			return rgb(0xe0a840)
		case y < 12:
			return rgb(0xffe27a)
		case shaded && mortar(x, y, 12, 4):
			return rgb(0x8a5347)
		case shaded:
			return rgb(0x9c6250)
		case mortar(x, y, 12, 4):
			return rgb(0xd29a5e)
		}
		return rgb(0xe9b872)
	})
}

func door() *image.NRGBA {
	return paint(26, 34, func(x, y int) color.NRGBA {
		switch {
		case y < 5 && y%4 != 0 && x%5 == 2:
			return rgb(0x3fa7a0)
		case y < 5:
			return rgb(0xf6d795)
		case x < 1 || x > 24:
			return color.NRGBA{}
		case x < 5 || x > 20 || y == 5:
			return rgb(0xb57a4e)
		}
		return rgb(0x1d1426)
	})
}

// tiles paints, in a row: the surface of sand, deep sand, a floor, a wall, and a carved wall.
func tiles() *image.NRGBA {
	carving := sheet(eye)
	return paint(5*16, 16, func(x, y int) color.NRGBA {
		tile, x := x/16, x%16
		switch {
		case tile == 0 && y < 2+x/4%2:
			return rgb(0xfbdc9a)
		case tile < 2 && speck(x, y+tile*16, 23):
			return rgb(0xd9a066)
		case tile < 2:
			return rgb(0xeebb77)
		case tile == 2 && mortar(x, y, 16, 8):
			return rgb(0x4a3038)
		case tile == 2:
			return rgb(0x7d5448)
		case tile == 4 && carving.NRGBAAt(x-2, y-4).A != 0:
			return carving.NRGBAAt(x-2, y-4)
		case tile == 3 && mortar(x, y, 16, 8), tile == 4 && (x == 0 || y == 15):
			return rgb(0x231a2e)
		}
		return rgb(0x33243b)
	})
}

// glow paints torchlight, in rings.
func glow() *image.NRGBA {
	return paint(112, 112, func(x, y int) color.NRGBA {
		light := color.NRGBA{R: 0xff, G: 0xb0, B: 0x50}
		for _, radius := range []int{56, 42, 26} {
			if square(x-56, y-56) < radius*radius {
				light.A += 20
			}
		}
		if light.A == 0 {
			return color.NRGBA{}
		}
		return light
	})
}

func tumbleweed() *image.NRGBA {
	return paint(13, 13, func(x, y int) color.NRGBA {
		switch d := square(x-6, y-6); {
		case d > 40:
		case d > 28 && !speck(x, y, 4):
			return rgb(0x7a4a36)
		case speck(y, x, 2):
			return rgb(0xa56f42)
		}
		return color.NRGBA{}
	})
}
