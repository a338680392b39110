package geom

import "image/color"

// Premultiply returns c with its alpha multiplied by an opacity, in the premultiplied form that a quad or a vertex holds.
func Premultiply(c color.NRGBA, opacity float32) color.RGBA {
	return ScaleAlpha(color.RGBA{c.R, c.G, c.B, 255}, Clamp01(opacity)*float32(c.A)/255)
}

// ScaleAlpha multiplies a premultiplied colour by an opacity from 0 to 1.
func ScaleAlpha(c color.RGBA, opacity float32) color.RGBA {
	k := uint32(opacity*(1<<16) + 0.5)
	scale := func(v uint8) uint8 { return uint8((uint32(v)*k + 1<<15) >> 16) }
	return color.RGBA{scale(c.R), scale(c.G), scale(c.B), scale(c.A)}
}
