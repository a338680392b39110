package paint

import (
	"fmt"
	"image"
	"image/color"
	"slices"
)

// A colorCode is a character that names a colour of the palette. A ramp is a string of codes: a gradient.
type colorCode = byte

const (
	blank colorCode = '.'
	black colorCode = '0'
)

// palette gives each code's colour as 0xRRGGBBAA.
var palette = map[colorCode]uint32{
	blank: 0,
	// The tomb's cool greys.
	black: 0x170f22ff, '1': 0x1e1a32ff, '2': 0x282542ff, '3': 0x363456ff, '4': 0x4d4a70ff, '5': 0x7a7698ff,
	// Dusk, from the zenith down.
	'p': 0x3d2c5eff, 'P': 0x5f3a70ff, 'm': 0x86487aff, 'M': 0xb25a7cff, 'r': 0xdb7878ff, 'o': 0xf49e74ff, 'O': 0xfdc688ff,
	// Sand, stone and wood.
	'a': 0x472638ff, 'b': 0x703c3eff, 'c': 0xa05a44ff, 'd': 0xcc8450ff, 'e': 0xecb064ff, 'f': 0xfbdc94ff,
	// Linen and skin.
	'L': 0x9c8890ff, 'l': 0xd8c4b0ff, 'w': 0xfff6e0ff, 's': 0xf0ac80ff,
	// Fire and gold.
	'x': 0x922442ff, 'X': 0xdc403cff, 'F': 0xff8a30ff, 'Y': 0xdc9420ff, 'y': 0xffd444ff,
	// Turquoise and leaves.
	't': 0x1c5470ff, 'T': 0x28949cff, 'u': 0x6cdcc8ff, 'g': 0x24484aff, 'G': 0x3f7c50ff, 'h': 0x88b45cff,
	// Swarm's flagstones and turf, as they look in full light.
	'A': 0x5e4a54ff, 'B': 0x967c74ff, 'C': 0xa88c7cff, 'D': 0xba9c84ff, 'E': 0xd6b894ff,
	'H': 0x3c4e4cff, 'J': 0x526a4eff, 'N': 0x667c50ff, 'Q': 0x8ea458ff,
	// What glows in Swarm: pink, green and blue, each with its highlight.
	'K': 0xff3c8cff, 'k': 0xffc0dcff, 'V': 0x68dc48ff, 'v': 0xe0ff90ff, 'I': 0x40b4ffff, 'i': 0xd0f8ffff,
	// Torchlight, from faint to strong.
	'6': 0xff501814, '7': 0xff601828, '8': 0xff782040, '9': 0xffa03860,
}

// image returns the canvas as an image whose palette has only the colours that it uses.
func (c canvas) image() *image.Paletted {
	picture := image.NewPaletted(image.Rect(0, 0, c.w, c.h), nil)
	used := slices.Compact(slices.Sorted(slices.Values(c.pixels)))
	for _, i := range used {
		v, known := palette[i]
		if !known {
			panic(fmt.Sprintf("paint: there is no ink %q", i))
		}
		picture.Palette = append(picture.Palette, color.NRGBA{R: byte(v >> 24), G: byte(v >> 16), B: byte(v >> 8), A: byte(v)})
	}
	for at, i := range c.pixels {
		picture.Pix[at] = byte(slices.Index(used, i))
	}
	return picture
}

// bayer is the threshold matrix for ordered dithering.
var bayer = [4][4]int{{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}}

// dither returns the colour of pixel x, y at a level along a ramp, where each colour spans 16 levels.
// Only the middle half of the way between two colours is dithered, so that the rest lies in clean bands.
func dither(ramp string, level, x, y int) colorCode {
	level = max(level, 0)
	step := level / 16
	if 2*(level%16)-8 > bayer[y&3][x&3] {
		step++
	}
	return rampColor(ramp, step)
}

// rampColor returns colour i of a ramp, with i clamped to its ends.
func rampColor(ramp string, i int) colorCode { return ramp[min(max(i, 0), len(ramp)-1)] }
