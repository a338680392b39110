package asset

import (
	"encoding/hex"
	"image"
	"image/color"
	"strings"
)

// keyMark separates a file name from its colour key, as in "tiles.png?transparent=ff00ff".
const keyMark = "?transparent="

// Keyed returns the name of an image in which one colour is made transparent.
func Keyed(file string, key color.NRGBA) string {
	return file + keyMark + hex.EncodeToString([]byte{key.R, key.G, key.B})
}

// cutKey undoes Keyed. A name with no key gives the zero colour.
func cutKey(name string) (file string, key color.RGBA) {
	file, digits, _ := strings.Cut(name, keyMark)
	if rgb, err := hex.DecodeString(digits); err == nil && len(rgb) == 3 {
		return file, color.RGBA{rgb[0], rgb[1], rgb[2], 255}
	}
	return name, color.RGBA{}
}

// applyColorKey makes the pixels of one colour transparent.
func applyColorKey(pixels *image.RGBA, key color.RGBA) {
	for p := pixels.Pix; len(p) >= 4; p = p[4:] {
		if (color.RGBA{p[0], p[1], p[2], p[3]}) == key {
			clear(p[:4])
		}
	}
}
