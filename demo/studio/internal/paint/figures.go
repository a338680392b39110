package paint

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed figures
var figures embed.FS

// loadFigures parses figures/NAME.txt, and returns its grids of colour codes in reading order. Spaces separate
// grids that stand side by side, and empty lines separate rows of grids. A line that starts with # is a comment.
func loadFigures(name string) []canvas {
	text, err := figures.ReadFile("figures/" + name + ".txt")
	if err != nil {
		panic(err)
	}
	var grids []canvas
	first := 0 // the index of the first grid of the row that is being read
	for line := range strings.Lines(string(text)) {
		parts := strings.Fields(line)
		if len(parts) == 0 || line[0] == '#' {
			first = len(grids)
			continue
		}
		for i, part := range parts {
			if first+i == len(grids) {
				grids = append(grids, canvas{w: len(part)})
			}
			g := &grids[first+i]
			if len(part) != g.w {
				panic(fmt.Sprintf("paint: in %s, %q is not %d wide", name, part, g.w))
			}
			g.pixels, g.h = append(g.pixels, part...), g.h+1
		}
	}
	return grids
}

// bottomAlignedSheet returns a sheet of outlined figures, each on the bottom edge of its cell.
func bottomAlignedSheet(w, h int, grids ...canvas) canvas {
	return sheet(w, h, grids, func(spare int) int { return spare })
}

// centredSheet returns a sheet of outlined figures, each in the middle of its cell.
func centredSheet(w, h int, grids ...canvas) canvas {
	return sheet(w, h, grids, func(spare int) int { return spare / 2 })
}

// sheet returns a sprite sheet with one outlined figure in each cell of w by h pixels.
// The function gives the margin above a figure, from the spare height in its cell.
func sheet(w, h int, grids []canvas, top func(spare int) int) canvas {
	cells := make([]canvas, len(grids))
	for i, g := range grids {
		cell := newCanvas(w, h)
		cell.stamp((w-g.w)/2, top(h-g.h), g)
		cells[i] = cell.outlined()
	}
	return sideBySide(cells...)
}

// mirrored completes figures of which only the left half is drawn.
func mirrored(halves []canvas) []canvas {
	whole := make([]canvas, len(halves))
	for i, half := range halves {
		whole[i] = sideBySide(half, half.flipped())
	}
	return whole
}

// stacked returns one grid with another centred on top of it.
func stacked(bottom, top canvas) canvas {
	c := newCanvas(bottom.w, top.h+bottom.h)
	c.stamp((c.w-top.w)/2, 0, top)
	c.stamp(0, top.h, bottom)
	return c
}

// player returns the player's sheet. Each frame is a body, with one of four heads at that pose's offset.
func player() canvas {
	const ahead, behind, wincing, laughing = 0, 1, 2, 3
	heads := loadFigures("heads")
	poses := []struct{ head, x, y int }{
		{ahead, 2, 3}, {ahead, 2, 4},
		{ahead, 3, 3}, {ahead, 3, 4}, {ahead, 3, 2}, {ahead, 3, 3}, {ahead, 3, 4}, {ahead, 3, 2},
		{ahead, 2, 2}, {ahead, 2, 3}, {behind, 2, 3},
		{ahead, 2, 3}, {ahead, 3, 4}, {wincing, 1, 3}, {laughing, 2, 3},
	}
	frames := loadFigures("player")
	for i, body := range frames {
		frames[i] = newCanvas(body.w, 23)
		frames[i].stamp(poses[i].x, poses[i].y, heads[poses[i].head])
		frames[i].stamp(0, 23-body.h, body)
	}
	return bottomAlignedSheet(16, 24, frames...)
}

func scorpion() canvas {
	parts := loadFigures("scorpion")
	var frames []canvas
	for i, legs := range parts[2:] {
		frames = append(frames, stacked(legs, parts[i/2]))
	}
	return bottomAlignedSheet(24, 16, frames...)
}

func shrine() canvas {
	parts := loadFigures("shrine")
	dark, lit := parts[0], parts[1]
	sheet := bottomAlignedSheet(16, 24, dark, lit, lit)
	for i, flame := range parts[2:] {
		sheet.stamp(16*(i+1)+(16-flame.w)/2, 24-lit.h-flame.h, flame)
	}
	return sheet
}
