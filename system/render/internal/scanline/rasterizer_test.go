package scanline_test

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/scanline"
)

func TestPathsBecomeBlocksThatDoNotOverlap(t *testing.T) {
	square := []mgl32.Vec2{{1, 1}, {5, 1}, {5, 4}, {1, 4}}
	for name, c := range map[string]struct {
		points []mgl32.Vec2
		style  scanline.Style
		blocks int
		want   []string // f is the fill and s the stroke
	}{
		"equal rows merge":                       {square, scanline.Style{Fill: true}, 1, []string{"......", ".ffff.", ".ffff.", ".ffff.", "......"}},
		"the stroke replaces the fill":           {square, scanline.Style{Fill: true, Stroke: true, Width: 2}, 5, []string{"ssssss", "ssssss", "ssffss", "ssssss", "ssssss"}},
		"a path that winds twice is filled once": {slices.Repeat(square, 2), scanline.Style{Fill: true}, 1, []string{"......", ".ffff.", ".ffff.", ".ffff.", "......"}},
		"a path that is not finite is left out":  {[]mgl32.Vec2{{1, 1}, {5, 1}, {float32(math.NaN()), 4}}, scanline.Style{Fill: true}, 0, slices.Repeat([]string{"......"}, 5)},
	} {
		c.style.Screen, c.style.Transform, c.style.Scale = image.Pt(6, 5), &renderdata.Affine{AX: 1, BY: 1}, 1
		got, blocks := slices.Repeat([]string{"......"}, 5), 0
		for _, b := range new(scanline.Rasterizer).Path(c.points, true, &c.style) {
			blocks++
			for y := b.Top; y < b.Bottom; y++ {
				for x := b.Left; x < b.Right; x++ {
					if got[y][x] != '.' {
						t.Errorf("%s: (%d, %d) is drawn twice", name, x, y)
					}
					got[y] = got[y][:x] + string("fs"[b.Region]) + got[y][x+1:]
				}
			}
		}
		if !slices.Equal(got, c.want) || blocks != c.blocks {
			t.Errorf("%s: %d blocks make %q, want %d and %q", name, blocks, got, c.blocks, c.want)
		}
	}
}
