package render_test

import (
	"image/color"
	"slices"
	"testing"

	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

func TestTilesShowNeitherSeamsNorTheirNeighboursInTheSheet(t *testing.T) {
	magenta, green := color.NRGBA{255, 0, 255, 255}, color.NRGBA{0, 200, 0, 255}
	for _, filter := range []render.Filter{render.Nearest, render.Linear} {
		for _, pose := range []transform.Transform2d{at(0.5, 0), {Position: vec{0.5, 0.37}, Rotation: transform.Degrees(33)}, at(160_000.5, 0)} {
			r := newRig(t)
			r.files["sheet.png"] = pngFile(48, 48, func(x, y int) color.NRGBA {
				if x/16 == 1 && y/16 == 1 {
					return green
				}
				return magenta
			})
			r.d.Clear, r.d.Filter = render.ColorOf(magenta), filter
			r.d.Resize(200, 120)
			m := render.Tilemap{CellSize: vec{16, 16}, Tilesets: []render.Tileset{{Image: "sheet.png"}}}
			m.SetRows(int32(pose.Position[0]/16)-10, -10, 20, slices.Repeat([]render.Cell{5, 5 | render.FlipX, 5 | render.FlipDiagonal}, 140))
			r.add(at(0, 0), m)
			r.add(pose, render.Camera2d{Zoom: optional.Of(1.3)})
			shot, err := raster.Screenshot(r.Game)
			r.ok(err)
			for i := range 200 * 120 {
				if got := shot.RGBAAt(i%200, i/200); got != color.RGBA(green) {
					t.Fatalf("with filter %d from %v, pixel (%d, %d) is %v", filter, pose, i%200, i/200, got)
				}
			}
		}
	}
}
