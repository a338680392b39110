package render_test

import (
	"image/color"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

func TestABadImageIsReportedOnceAndDrawnAsACheckerboard(t *testing.T) {
	tiles := render.Tilemap{CellSize: vec{16, 16}, Tilesets: []render.Tileset{{Image: "bad.png"}}}
	tiles.Set(0, -1, 1)
	for name, components := range map[string][]any{
		"a sprite": {render.Sprite{Image: "bad.png"}},
		"a region": {render.Sprite{Image: "bad.png", Region: render.Crop(500, 500, 40, 40)}},
		"a sheet":  {render.Sprite{Image: "bad.png"}, render.SpriteSheet{Grid: render.Grid{Width: 24, Height: 24}, Frame: 70}},
		"a map":    {tiles},
	} {
		for fault, file := range map[string]*fstest.MapFile{"missing": nil, "damaged": {Data: []byte("\x89PNG\r\n\x1a\n")}} {
			t.Run(name+" "+fault, func(t *testing.T) {
				r := newRig(t)
				if file != nil {
					r.files["bad.png"] = file
				}
				var reports []string
				r.d.OnAssetError = func(err error) { reports = append(reports, err.Error()) }
				r.add(append(components, at(0, 0))...)
				r.add(append(components, at(300, 0))...)
				for range 3 {
					picture, err := raster.Screenshot(r)
					r.ok(err)
					a, b := picture.RGBAAt(1002, 497), picture.RGBAAt(1010, 497)
					if magenta, black := (color.RGBA{255, 0, 255, 255}), (color.RGBA{A: 255}); a == b || a != magenta && b != magenta || a != black && b != black {
						t.Fatalf("two neighbouring squares are %v and %v", a, b)
					}
				}
				if len(reports) != 1 || !strings.Contains(reports[0], `"bad.png"`) {
					t.Errorf("the reports are %q", reports)
				}
			})
		}
	}
}

func TestAFrameOutsideAGoodImageIsStillAnError(t *testing.T) {
	r := newRig(t)
	r.d.OnAssetError = func(err error) { t.Errorf("reported as a bad file: %v", err) }
	r.add(at(0, 0), render.Sprite{Image: "ruler.png"}, render.SpriteSheet{Grid: render.Grid{Width: 16, Height: 16}, Frame: 99})
	if _, err := r.d.Draw(r, 0); err == nil {
		t.Error("the frame has no error")
	}
}

func TestAnAnimationOfAMissingSheetFileGoesOnAsAPlaceholder(t *testing.T) {
	r := newRig(t)
	var reports []string
	r.d.OnAssetError = func(err error) { reports = append(reports, err.Error()) }
	r.add(at(0, 0), render.Sprite{Image: "gone.json"}, render.SpriteSheet{}, render.Animation{Playing: "run"})
	r.wantAt(3*oneTick, vec{})
	if len(reports) != 1 || !strings.Contains(reports[0], "gone.json") {
		t.Errorf("the reports are %q", reports)
	}
}
