package render_test

import (
	"image"
	"math"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

// Each pixel of ruler.png, which is 64 by 48, has its own X and Y as red and green.
func TestWhichPixelASlicedSpriteShows(t *testing.T) {
	ruler := func(width, height float32) render.Sprite {
		return render.Sprite{Image: "ruler.png", Size: optional.XY(width, height)}
	}
	flipped := ruler(200, 100)
	flipped.FlipX = true
	borders := render.NineSlice{Left: 4, Right: 12, Top: 6, Bottom: 2}
	for name, c := range map[string]struct {
		components []any
		shows      map[image.Point]image.Point // from the sprite's top left corner
	}{
		"corners keep their size, and the middle stretches": {[]any{ruler(208, 128), borders},
			map[image.Point]image.Point{{3, 5}: {3, 5}, {4, 6}: {4, 6}, {8, 9}: {5, 7}, {195, 125}: {51, 45}, {196, 126}: {52, 46}, {207, 127}: {63, 47}}},
		"borders that do not fit shrink": {[]any{ruler(8, 128), borders}, map[image.Point]image.Point{{0, 0}: {1, 0}, {2, 0}: {53, 0}}},
		"a flip swaps the borders":       {[]any{flipped, borders}, map[image.Point]image.Point{{0, 0}: {63, 0}, {11, 0}: {52, 0}, {196, 0}: {3, 0}}},
		"it tiles from the top left":     {[]any{ruler(200, 100), render.Tiling{}}, map[image.Point]image.Point{{63, 47}: {63, 47}, {64, 48}: {0, 0}, {199, 99}: {7, 3}}},
		"an offset slides it right and up": {[]any{ruler(200, 100), render.Tiling{Offset: vec{10 + 64e4, 5}}},
			map[image.Point]image.Point{{10, 0}: {0, 5}, {9, 43}: {63, 0}}},
		"tiles have a size":         {[]any{ruler(200, 100), render.Tiling{Size: optional.XY(128, 96)}}, map[image.Point]image.Point{{127, 95}: {63, 47}, {130, 98}: {1, 1}}},
		"only the middle repeats":   {[]any{ruler(200, 100), borders, render.Tiling{}}, map[image.Point]image.Point{{51, 45}: {51, 45}, {52, 46}: {4, 6}, {188, 98}: {52, 46}}},
		"a vast one costs its view": {[]any{ruler(64e5, 48e5), render.Tiling{}}, map[image.Point]image.Point{{32e5 + 5, 24e5 + 7}: {5, 7}}},
	} {
		r := newRig(t)
		r.add(append(c.components, at(0, 0))...)
		picture, err := raster.Screenshot(r)
		r.ok(err)
		size := c.components[0].(render.Sprite).Size.Or(vec{})
		for p, want := range c.shows {
			if got := picture.RGBAAt(1000-int(size[0])/2+p.X, 500-int(size[1])/2+p.Y); int(got.R) != want.X || int(got.G) != want.Y || got.A != 255 {
				t.Errorf("%s: at %v is %v, want the pixel %v", name, p, got, want)
			}
		}
	}
}

func TestBadSlicesFailTheFrame(t *testing.T) {
	for word, bad := range map[string]any{
		"do not fit": render.NineSlice{Left: 40, Right: 40}, "negative": render.NineSlice{Top: -1},
		"finite": render.Tiling{Offset: vec{float32(math.Inf(1)), 0}}, "copies": render.Tiling{Size: optional.XY(1e-9, 1e-9)},
	} {
		r := newRig(t)
		r.add(at(0, 0), render.Sprite{Image: "ruler.png"}, bad)
		_, err := r.d.Draw(r, 0)
		r.wantError(err, nil, word)
	}
}

func TestASmoothShapeCoversItsTrueArea(t *testing.T) {
	for name, c := range map[string]struct {
		shape render.Shape
		area  float64
	}{
		"a small rectangle": {render.Shape{Size: optional.XY(3.5, 1.25)}, 3.5 * 1.25},
		"a circle":          {render.Shape{Radius: 40}, math.Pi * 40 * 40},
		"a thin triangle":   {render.Shape{Points: []vec{{0, 0}, {100, 3}, {0, 1}}}, 50},
		"a hairline":        {render.Shape{Points: []vec{{0, 0}, {80, 60}}, Open: true}, 100},
		"a fill and its outline, with no seam between": {render.Shape{Radius: 30, Fill: render.RGB(9, 9, 9), Stroke: render.RGB(0, 0, 0), Width: 4}, math.Pi * 32 * 32},
	} {
		r := newRig(t)
		r.d.Smooth = true
		r.add(at(0.25, 0.375), c.shape)
		picture, err := raster.Screenshot(r)
		r.ok(err)
		area, partial := 0.0, 0
		for i := 3; i < len(picture.Pix); i += 4 {
			if area += float64(picture.Pix[i]) / 255; picture.Pix[i]%255 != 0 {
				partial++
			}
		}
		if math.Abs(area-c.area) > 0.005*c.area || partial == 0 || partial > 300 {
			t.Errorf("%s covers %.2f, with %d pixels in part; want %.2f", name, area, partial, c.area)
		}
	}
}

func TestAMissingPanelIsDrawnAsAPlaceholder(t *testing.T) {
	r := newRig(t)
	r.d.OnAssetError = func(error) {}
	r.add(at(0, 0), render.Sprite{Image: "gone.png", Size: optional.XY(320, 320)}, render.NineSlice{Left: 20, Right: 20})
	r.wantPixels(map[image.Point]uint8{{-150, 150}: 255, {-170, 150}: 0})
}

func TestATilingRepeatsTheTransparentEdgesOfATrimmedFrame(t *testing.T) {
	r := newRig(t)
	r.files["a.json"] = &fstest.MapFile{Data: []byte(`{"meta": {"image": "ruler.png"}, "frames": {"f": {"frame": {"x": 50, "y": 0, "w": 8, "h": 8},
		"trimmed": true, "spriteSourceSize": {"x": 4, "y": 4, "w": 8, "h": 8}, "sourceSize": {"w": 16, "h": 16}}}}`)}
	r.add(at(0, 0), render.Sprite{Image: "a.json#f", Size: optional.XY(160, 16)}, render.Tiling{})
	r.wantPixels(map[image.Point]uint8{{-77, 0}: 0, {-76, 0}: 50, {-69, 0}: 57, {-68, 0}: 0, {-60, 0}: 50})
}
