package raster_test

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"io"
	"math/rand/v2"
	"testing"
	"time"

	xdraw "golang.org/x/image/draw"
	"golang.org/x/image/math/f64"

	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform/fmath"
)

// gameFrame is a screen of opaque tiles, 40 across, under round sprites that are two tiles wide.
func gameFrame(width, height, sprites int, turn float32, filter render.Filter) *render.List {
	texture, r := noise(64), rand.New(rand.NewPCG(3, 4))
	for i := range 64 * 64 {
		x, y := i%64, i/64
		c := texture.Image.RGBAAt(x, y)
		if c.A = 255; y > 24 && (x-16)*(x-16)+(y-47)*(y-47) > 15*15 {
			c = color.RGBA{}
		}
		texture.Image.SetRGBA(x, y, c)
	}
	b, tile := render.Batch{Texture: texture, Filter: filter}, float32(width)/40
	for i := range 40 * 23 {
		b.Quads = append(b.Quads, render.Quad{X: float32(i%40) * tile, Y: float32(i/40) * tile, AX: tile, BY: tile, U0: 4, V0: 4, U1: 20, V1: 20, Color: white})
	}
	sin, cos := fmath.Sincos(turn)
	for range sprites {
		b.Quads = append(b.Quads, render.Quad{
			X: r.Float32() * float32(width), Y: r.Float32() * float32(height),
			AX: 2 * tile * cos, AY: 2 * tile * sin, BX: -2 * tile * sin, BY: 2 * tile * cos, V0: 31, U1: 32, V1: 63, Color: white,
		})
	}
	return &render.List{Width: width, Height: height, Batches: []render.Batch{b}}
}

// BenchmarkDraw compares each frame with golang.org/x/image/draw transforming the same quads.
func BenchmarkDraw(b *testing.B) {
	for _, c := range []struct {
		name string
		list *render.List
	}{
		{"640x360", gameFrame(640, 360, 200, 0, render.Nearest)},
		{"640x360-turned", gameFrame(640, 360, 200, 0.3, render.Nearest)},
		{"640x360-linear", gameFrame(640, 360, 200, 0, render.Linear)},
		{"640x360-turned-linear", gameFrame(640, 360, 200, 0.3, render.Linear)},
		{"640x360-crowd", gameFrame(640, 360, 2000, 0, render.Nearest)},
		{"1920x1080", gameFrame(1920, 1080, 200, 0, render.Nearest)},
	} {
		b.Run(c.name+"/raster", func(b *testing.B) {
			var canvas raster.Canvas
			for b.Loop() {
				canvas.Draw(c.list)
			}
		})
		b.Run(c.name+"/x-image", func(b *testing.B) {
			dst, batch := image.NewRGBA(image.Rect(0, 0, c.list.Width, c.list.Height)), c.list.Batches[0]
			filter := []xdraw.Interpolator{xdraw.NearestNeighbor, xdraw.ApproxBiLinear}[batch.Filter]
			for b.Loop() {
				clear(dst.Pix)
				for _, q := range batch.Quads {
					from := image.Rect(int(q.U0), int(q.V0), int(q.U1), int(q.V1))
					w, h := float64(from.Dx()), float64(from.Dy())
					m := f64.Aff3{float64(q.AX) / w, float64(q.BX) / h, float64(q.X), float64(q.AY) / w, float64(q.BY) / h, float64(q.Y)}
					m[2] -= m[0]*float64(q.U0) + m[1]*float64(q.V0)
					m[5] -= m[3]*float64(q.U0) + m[4]*float64(q.V0)
					filter.Transform(dst, m, batch.Texture.Image, from, xdraw.Over, nil)
				}
			}
		})
	}
}

// BenchmarkGIF records ten frames in which 200 sprites turn, beside image/gif with its default palette.
func BenchmarkGIF(b *testing.B) {
	var frames []*image.RGBA
	for i := range 10 {
		frames = append(frames, new(raster.Canvas).Draw(gameFrame(640, 360, 200, float32(i)/10, render.Nearest)))
	}
	for name, record := range map[string]func(io.Writer) error{
		"raster": func(w io.Writer) error {
			var g raster.GIF
			for _, frame := range frames {
				if err := g.Add(frame, 40*time.Millisecond); err != nil {
					return err
				}
			}
			return g.Encode(w)
		},
		"image-gif": func(w io.Writer) (err error) {
			for i := 0; i < len(frames) && err == nil; i++ {
				err = gif.Encode(w, frames[i], nil)
			}
			return err
		},
	} {
		b.Run(name, func(b *testing.B) {
			var file bytes.Buffer
			for b.Loop() {
				if file.Reset(); record(&file) != nil {
					b.Fatal("the frames were refused")
				}
			}
			b.ReportMetric(float64(file.Len()), "file-bytes")
		})
	}
}
