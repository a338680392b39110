package render_test

import (
	"image/color"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func TestACellOfATightSheetShowsNothingOfItsNeighbours(t *testing.T) {
	sheet := pngFile(12, 12, func(x, y int) color.NRGBA {
		if x/4 == 1 && y/4 == 1 {
			return color.NRGBA{0, 255, 0, 255}
		}
		return color.NRGBA{255, 0, 255, 255}
	})
	quarters := func(from, to int) *rapid.Generator[float32] {
		return rapid.Map(rapid.IntRange(4*from, 4*to), func(n int) float32 { return float32(n) / 4 })
	}
	proptest.Check(t, func(rt *rapid.T) {
		r := newRig(t)
		r.files["sheet.png"] = sheet
		r.d.Filter = render.Filter(rapid.IntRange(0, 1).Draw(rt, "filter"))
		pose, zoom := at(quarters(-2, 2).Draw(rt, "x"), quarters(-2, 2).Draw(rt, "y")), rapid.Float32Range(0.4, 12).Draw(rt, "zoom")
		pose.Scale, pose.Rotation = transform.Scaled(zoom, zoom), transform.Degrees(rapid.SampledFrom([]float32{0, 0, 90, 180, 33}).Draw(rt, "turn"))
		r.add(pose, render.Sprite{Image: "sheet.png", FlipX: rapid.Bool().Draw(rt, "flip")}, render.SpriteSheet{Grid: render.Grid{Width: 4, Height: 4}, Frame: 4})
		img := r.screenshot()
		eachPixel(img, func(p vec, got color.RGBA) {
			if got != (color.RGBA{}) && got != (color.RGBA{0, 255, 0, 255}) {
				rt.Fatalf("at %v it is %v", p, got)
			}
		})
		if _, pixels := coveredPixels(img); pixels == 0 {
			rt.Fatal("nothing is drawn")
		}
	})
}

func TestARegionThatSlidesLeavesTheCellsOfItsImageTheirBorders(t *testing.T) {
	r := newRig(t)
	for i := range int32(40 * 30 * 24) {
		_, err := r.d.Part("ruler.png", render.Crop(i%40, i/40%30, 24-i/1200, 4))
		r.ok(err)
	}
	r.add(at(0, 0), render.Sprite{Image: "ruler.png"}, render.SpriteSheet{Grid: render.Grid{Width: 16, Height: 16}, Frame: 5})
	m := r.draw(0)[0]
	r.wantEqual("the border", m.texture.Image.RGBAAt(int(m.U0)-1, int(m.V0)-1), color.RGBA{16, 16, 0, 255})
}
