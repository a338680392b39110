package raster_test

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

var white = color.RGBA{255, 255, 255, 255}

// noise is a texture of clear, translucent and opaque pixels, with a bordered white one at (1, 1).
func noise(side int) *render.Texture {
	img, r := image.NewRGBA(image.Rect(0, 0, side, side)), rand.New(rand.NewPCG(1, 2))
	for i := range side * side {
		c := color.Color(color.NRGBA{uint8(r.Uint32()), uint8(r.Uint32()), uint8(r.Uint32()), []uint8{0, 99, 255, 255}[r.Uint32()%4]})
		if i%side < 3 && i/side < 3 {
			c = white
		}
		img.Set(i%side, i/side, c)
	}
	return &render.Texture{Image: img}
}

func largestDifference(a, b *image.RGBA) (diff, pixel int) {
	for i := range a.Pix {
		if d := int(max(a.Pix[i], b.Pix[i]) - min(a.Pix[i], b.Pix[i])); d > diff {
			diff, pixel = d, i/4
		}
	}
	return diff, pixel
}

func TestEveryPathFollowsTheRulesOfAGPU(t *testing.T) {
	texture := noise(16)
	// Quarters of a pixel put many centres exactly on an edge.
	quarters := rapid.Map(rapid.IntRange(-60, 120), func(n int) float32 { return float32(n) / 4 })
	colors := rapid.SampledFrom([]color.RGBA{white, {200, 0, 90, 255}, {10, 100, 60, 128}, {90, 90, 0, 0}})
	var canvas raster.Canvas
	for _, primitive := range []string{"upright", "solid", "quarter turn", "slanted", "solid slanted", "triangle", "flat triangle", "graded triangle"} {
		t.Run(primitive, func(t *testing.T) {
			proptest.Check(t, func(t *rapid.T) {
				n := func() float32 { return quarters.Draw(t, "coordinate") }
				b := render.Batch{Texture: texture, Filter: render.Filter(rapid.IntRange(0, 1).Draw(t, "filter"))}
				q := render.Quad{X: n(), Y: n(), AX: n(), AY: n(), BX: n(), BY: n(), U0: 4, V0: 3, U1: 16, V1: 10, Color: colors.Draw(t, "colour")}
				if primitive == "solid" || primitive == "solid slanted" {
					q.U0, q.V0, q.U1, q.V1 = 1, 1, 2, 2
				}
				switch primitive {
				case "upright", "solid":
					q.AY, q.BX = 0, 0
				case "quarter turn":
					q.AX, q.BY = 0, 0
				case "flat triangle":
					q.U1, q.V1 = q.U0, q.V0
				}
				switch v := q.Corners(); primitive {
				case "graded triangle":
					v[1].Color = colors.Draw(t, "second colour")
					fallthrough
				case "triangle", "flat triangle":
					b.Triangles = v[:3]
				default:
					b.Quads = []render.Quad{q}
				}
				list := &render.List{Width: 24, Height: 20, Clear: colors.Draw(t, "ground"), Batches: []render.Batch{b}}
				if diff, pixel := largestDifference(canvas.Draw(list), reference(list)); diff > 2 {
					t.Fatalf("pixel (%d, %d) is off by %d", pixel%24, pixel/24, diff)
				}
			})
		})
	}
}

func TestAFanOfTrianglesCoversEachPixelOnce(t *testing.T) {
	texture := noise(3)
	proptest.Check(t, func(t *rapid.T) {
		at := func(x, y float32) render.Vertex {
			return render.Vertex{X: x, Y: y, U: 1, V: 1, Color: color.RGBA{A: 100}}
		}
		inside, far := rapid.Float32Range(0, 32), rapid.SampledFrom([]float32{33, 1e3, 1e7, 1e12}).Draw(t, "reach")
		hub := at(inside.Draw(t, "x"), inside.Draw(t, "y"))
		rim := []render.Vertex{at(-far, -far), at(inside.Draw(t, "top"), -far), at(far, -far), at(far, far), at(-far, far)}
		b := render.Batch{Texture: texture}
		for i := range rim {
			b.Triangles = append(b.Triangles, hub, rim[i], rim[(i+1)%len(rim)])
		}
		img := new(raster.Canvas).Draw(&render.List{Width: 32, Height: 32, Batches: []render.Batch{b}})
		if !bytes.Equal(img.Pix, bytes.Repeat([]byte{0, 0, 0, 100}, 32*32)) {
			t.Fatal("a pixel is missed or drawn twice")
		}
	})
}

func TestNoListPanicsAndWhatIsNotFiniteIsLeftOut(t *testing.T) {
	texture := noise(8)
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	odd := rapid.SampledFrom([]float32{0, 0, 1, 7.5, -3, 1e-30, 1e30, -3e38, 3e38, nan, inf, -inf})
	proptest.Check(t, func(t *rapid.T) {
		finite := true
		n := func() float32 {
			x := odd.Draw(t, "number")
			finite = finite && math.Abs(float64(x)) <= math.MaxFloat32
			return x
		}
		q := render.Quad{X: n(), Y: n(), AX: n(), AY: n(), BX: n(), BY: n(), U0: rapid.Uint16().Draw(t, "u"), U1: 9, V1: 60000, Color: white}
		v := q.Corners()
		list := &render.List{Width: rapid.IntRange(-1, 8).Draw(t, "width"), Height: 8, Batches: []render.Batch{
			{Quads: []render.Quad{q}},
			{Texture: texture, Filter: render.Filter(rapid.IntRange(0, 1).Draw(t, "filter")), Quads: []render.Quad{q}},
			{Texture: texture, Triangles: v[:]},
		}}
		if img := new(raster.Canvas).Draw(list); !finite && !bytes.Equal(img.Pix, make([]byte, len(img.Pix))) {
			t.Fatal("something was drawn")
		}
	})
}

func TestDrawingAgainAllocatesNothing(t *testing.T) {
	list := gameFrame(640, 360, 50, 0.3, render.Linear)
	must.NotAllocate(t, func() func() {
		var canvas raster.Canvas
		return func() { canvas.Draw(list) }
	})
}
