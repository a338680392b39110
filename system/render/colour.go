package render

import "image/color"

// tintOf reads a tint whose zero value changes nothing.
func tintOf(c color.NRGBA) color.NRGBA {
	if c == (color.NRGBA{}) {
		return color.NRGBA{255, 255, 255, 255}
	}
	return c
}

// unit limits v to the range from 0 to 1. NaN gives 0.
func unit(v float32) float32 {
	if v >= 1 {
		return 1
	}
	if v > 0 {
		return v
	}
	return 0
}

// premultiply returns the colour, made fainter by alpha, as a list holds it.
func premultiply(c color.NRGBA, alpha float32) color.RGBA {
	return fainter(color.RGBA{c.R, c.G, c.B, 255}, unit(alpha)*float32(c.A)/255)
}

func fainter(c color.RGBA, alpha float32) color.RGBA {
	k := uint32(alpha*(1<<16) + 0.5)
	scale := func(v uint8) uint8 { return uint8((uint32(v)*k + 1<<15) >> 16) }
	return color.RGBA{scale(c.R), scale(c.G), scale(c.B), scale(c.A)}
}
