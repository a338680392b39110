package render

import (
	"image/color"

	renderdata "github.com/diorama/diorama/internal/renderdata"
)

// Color is a colour with eight bits a channel, not premultiplied by its alpha. Make one with [RGB] or [RGBA].
//
// The zero value is unset, as in a struct literal that leaves the field out. It is white, unless the field
// or the function that takes it names another default. Every colour that is set means itself, so black can fade to nothing.
//
//	IsSet() bool              whether it is not the zero value
//	NRGBA() color.NRGBA       the channels
//	WithAlpha(a uint8) Color  the colour with another alpha
//	String() string           "#ff8000", "#ff800080" or "unset", which is also its form in JSON
//
// It implements [color.Color], and marshals itself as text and as bytes.
// For more, see its declaration: [renderdata.Color], or "go doc renderdata.Color".
type Color = renderdata.Color

// RGB returns an opaque colour.
func RGB(r, g, b uint8) Color { return renderdata.RGB(r, g, b) }

// RGBA returns a colour that is invisible at an alpha of 0, and opaque at 255.
// The invisible colour (1, 0, 0, 0) is the same as (0, 0, 0, 0); all others are distinct.
func RGBA(r, g, b, a uint8) Color { return renderdata.RGBA(r, g, b, a) }

// ColorOf converts a colour of the standard library, such as a color.NRGBA.
func ColorOf(c color.Color) Color { return renderdata.ColorOf(c) }

// orTransparent returns the channels of a colour whose default is transparent, and not white.
func orTransparent(c Color) color.NRGBA {
	if !c.IsSet() {
		return color.NRGBA{}
	}
	return c.NRGBA()
}
