package render

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"strings"
)

// Color is a colour with eight bits a channel, not premultiplied by its alpha. Make one with [RGB] or [RGBA].
//
// The zero value is unset, as in a struct literal that leaves the field out. It is white, unless the field
// or the function that takes it names another default. Every colour that is set means itself, so black can fade to nothing.
type Color struct {
	// Saves and the game's hash see these as the fields of a color.NRGBA.
	r uint8 `save:"R"`
	g uint8 `save:"G"`
	b uint8 `save:"B"`
	a uint8 `save:"A"`
}

// transparentBlack stands for RGBA(0, 0, 0, 0), whose own bits mean unset.
// It borrows the bits of RGBA(1, 0, 0, 0), which is just as invisible.
var transparentBlack = Color{r: 1}

// RGB returns an opaque colour.
func RGB(r, g, b uint8) Color { return Color{r, g, b, 255} }

// RGBA returns a colour that is invisible at an alpha of 0, and opaque at 255.
// The invisible colour (1, 0, 0, 0) is the same as (0, 0, 0, 0); all others are distinct.
func RGBA(r, g, b, a uint8) Color {
	if r|g|b|a == 0 {
		return transparentBlack
	}
	return Color{r, g, b, a}
}

// ColorOf converts a colour of the standard library, such as a color.NRGBA.
func ColorOf(c color.Color) Color {
	if own, ok := c.(Color); ok {
		return own
	}
	n := color.NRGBAModel.Convert(c).(color.NRGBA)
	return RGBA(n.R, n.G, n.B, n.A)
}

// IsSet reports whether c is not the zero value.
func (c Color) IsSet() bool { return c != Color{} }

// NRGBA returns the channels. Those of an unset colour are white's.
func (c Color) NRGBA() color.NRGBA {
	switch c {
	case Color{}:
		return color.NRGBA{255, 255, 255, 255}
	case transparentBlack:
		return color.NRGBA{}
	}
	return color.NRGBA{c.r, c.g, c.b, c.a}
}

// WithAlpha returns the colour with another alpha.
func (c Color) WithAlpha(a uint8) Color {
	n := c.NRGBA()
	return RGBA(n.R, n.G, n.B, a)
}

// RGBA implements [color.Color].
func (c Color) RGBA() (r, g, b, a uint32) { return c.NRGBA().RGBA() }

// String returns "#ff8000" for an opaque colour, "#ff800080" for any other, or "unset".
func (c Color) String() string {
	if !c.IsSet() {
		return "unset"
	}
	n := c.NRGBA()
	return "#" + strings.TrimSuffix(hex.EncodeToString([]byte{n.R, n.G, n.B, n.A}), "ff")
}

// MarshalText returns what String does, for JSON.
func (c Color) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (c *Color) UnmarshalText(text []byte) error {
	digits, isHex := strings.CutPrefix(string(text), "#")
	channels, err := hex.DecodeString(digits)
	switch valid := isHex && err == nil; {
	case string(text) == "unset":
		*c = Color{}
	case valid && len(channels) == 3:
		*c = RGB(channels[0], channels[1], channels[2])
	case valid && len(channels) == 4:
		*c = RGBA(channels[0], channels[1], channels[2], channels[3])
	default:
		return fmt.Errorf("%w: want a colour such as #ff8000 or #ff800080, got %.40q", ErrInvalid, text)
	}
	return nil
}

// MarshalBinary writes four bytes, for gob and CBOR.
func (c Color) MarshalBinary() ([]byte, error) { return []byte{c.r, c.g, c.b, c.a}, nil }

// UnmarshalBinary reads what MarshalBinary wrote.
func (c *Color) UnmarshalBinary(data []byte) error {
	if len(data) != 4 {
		return fmt.Errorf("%w: a Color is 4 bytes, not %d", ErrInvalid, len(data))
	}
	*c = Color{data[0], data[1], data[2], data[3]}
	return nil
}
