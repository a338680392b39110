package raster_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

func TestBlendModesAndMatricesFollowTheirFormulas(t *testing.T) {
	// Each formula gives one channel. For the alpha itself, src and a are equal.
	formulas := map[render.Blend]func(src, a, dst float64) float64{
		render.BlendNormal:   func(src, a, dst float64) float64 { return src + dst*(1-a) },
		render.BlendAdd:      func(src, _, dst float64) float64 { return src + dst },
		render.BlendMultiply: func(src, a, dst float64) float64 { return dst*src + dst*(1-a) },
		render.BlendScreen:   func(src, _, dst float64) float64 { return src + dst*(1-src) },
		render.BlendSubtract: func(src, _, dst float64) float64 { return dst - src },
		render.BlendLighten:  func(src, _, dst float64) float64 { return max(src, dst) },
		render.BlendErase:    func(_, a, dst float64) float64 { return dst * (1 - a) },
	}
	random := rand.New(rand.NewPCG(1, 2))
	premultiplied := func() color.RGBA {
		a := []int{0, 255, random.IntN(256)}[random.IntN(3)]
		return color.RGBA{uint8(random.IntN(a + 1)), uint8(random.IntN(a + 1)), uint8(random.IntN(a + 1)), uint8(a)}
	}
	channels := func(c color.RGBA) [4]float64 {
		return [4]float64{float64(c.R) / 255, float64(c.G) / 255, float64(c.B) / 255, float64(c.A) / 255}
	}
	for i := range 7000 {
		mode, top, below := render.Blend(i%7), premultiplied(), premultiplied()
		texture, side := image.NewRGBA(image.Rect(0, 0, 2, 2)), uint16(1+i%2) // a single texel is drawn by another path
		texture.SetRGBA(0, 0, top)
		batch := render.Batch{
			Texture: &render.Texture{Image: texture}, Blend: mode, Clip: image.Rect(0, 0, 1, 9),
			Quads: []render.Quad{{AX: 4, BY: 4, U1: side, V1: side, Color: color.RGBA{255, 255, 255, 255}}},
		}
		src, dst := channels(top), channels(below)
		if i%3 == 0 {
			row := func() [4]float32 {
				return [4]float32{2*random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}
			}
			batch.Colors = &render.ColorMatrix{R: row(), G: row(), B: row()}
			was := src
			for ch, w := range [...][4]float32{batch.Colors.R, batch.Colors.G, batch.Colors.B} {
				src[ch] = min(max(float64(w[0])*was[0]+float64(w[1])*was[1]+float64(w[2])*was[2]+float64(w[3])*was[3], 0), was[3])
			}
		}
		picture := new(raster.Canvas).Draw(&render.List{Width: 2, Height: 1, Clear: below, Batches: []render.Batch{batch}})
		for ch, got := range channels(picture.RGBAAt(0, 0)) {
			want := min(max(formulas[mode](src[ch], src[3], dst[ch]), 0), 1)
			if ch == 3 && mode == render.BlendSubtract {
				want = dst[3]
			}
			if math.Abs(got-want) > 1.01/255 || picture.RGBAAt(1, 0) != below {
				t.Fatalf("%v %v through %v on %v gives %v", mode, top, batch.Colors, below, picture.Pix)
			}
		}
	}
}
