package yamlform

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"strings"
)

// hexColor is the written form of a colour: "#rrggbb", or "#rrggbbaa" if it is not opaque.
type hexColor color.NRGBA

func (c hexColor) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, `"#%s"`, strings.TrimSuffix(hex.EncodeToString([]byte{c.R, c.G, c.B, c.A}), "ff")), nil
}

// isExplicitNull reports whether n is spelled out as null, which means no colour. An empty value does
// not count, because it is most likely a mistake: without its quotes, "#ff8000" is a YAML comment.
func isExplicitNull(n Node) bool { return n.y != nil && n.IsNull() && n.Text() != "" }

// decodeColor reads three or four channels, in hexadecimal or as a list. A colour with three is opaque.
func (c *Codec) decodeColor(n Node) (color.NRGBA, error) {
	if isExplicitNull(n) {
		return color.NRGBA{}, nil
	}
	if c.ParseColor != nil && n.isScalar() {
		colour, err := c.ParseColor(n.Text())
		if err != nil {
			err = n.Errorf("%w", err)
		}
		return colour, err
	}
	var channels []uint8
	var err error
	if digits, isHex := strings.CutPrefix(n.Text(), "#"); isHex {
		channels, err = hex.DecodeString(digits)
	} else {
		err = c.Decode(n, &channels)
	}
	if len(channels) == 3 {
		channels = append(channels, 255)
	}
	if err != nil || len(channels) != 4 {
		return color.NRGBA{}, n.want(`a colour such as "#ff8000" or "#ff800080", in quotes, or [255, 128, 0]`)
	}
	return color.NRGBA{channels[0], channels[1], channels[2], channels[3]}, nil
}
