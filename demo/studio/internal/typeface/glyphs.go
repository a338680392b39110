// Package typeface makes the demo's pixel font, which is sharp at size 8 and its multiples.
package typeface

import (
	"cmp"
	_ "embed"
	"image"
	"slices"
	"strings"
)

// The font's measures, in pixels.
const (
	em        = 8
	capHeight = 7
	ascent    = 8
	descent   = 2
)

// drawings has blocks of glyphs side by side. A block's first line names the characters, and the
// lines below are their pixels, # for set and . for clear, from the height of the capitals down.
//
//go:embed glyphs.txt
var drawings string

type glyph struct {
	char rune
	rows []string
}

// glyphs returns the box that stands for a missing character, and then the others in order.
func glyphs() []glyph {
	all := []glyph{{0, strings.Fields("#### #..# #..# #..# #..# #..# ####")}, {' ', []string{"..."}}}
	for block := range strings.SplitSeq(strings.ReplaceAll(drawings, "\r", ""), "\n\n") {
		lines := strings.Split(strings.TrimSpace(block), "\n")
		for i, char := range strings.Fields(lines[0]) {
			g := glyph{char: []rune(char)[0]}
			for _, line := range lines[1:] {
				g.rows = append(g.rows, strings.Fields(line)[i])
			}
			all = append(all, g)
		}
	}
	slices.SortFunc(all, func(a, b glyph) int { return cmp.Compare(a.char, b.char) })
	return all
}

func (g glyph) advance() int { return len(g.rows[0]) + 1 }

// runs returns a box for each run of pixels in a row, with Y up from the baseline, and the box round them all.
func (g glyph) runs() (runs []image.Rectangle, bounds image.Rectangle) {
	for i, row := range g.rows {
		x, y := 0, capHeight-i
		for run := range strings.SplitSeq(row, ".") {
			if box := image.Rect(x, y-1, x+len(run), y); !box.Empty() {
				runs, bounds = append(runs, box), bounds.Union(box)
			}
			x += len(run) + 1
		}
	}
	return runs, bounds
}
