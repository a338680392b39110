package render_test

import (
	"image"
	"image/color"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform/fmath"
)

// listAndPixels times a rig's frames as far as the list, and as far as an image of 640 by 360.
func listAndPixels(b *testing.B, name string, fill func(*rig) (change func())) {
	for _, end := range []string{"list", "pixels"} {
		b.Run(name+"/"+end, func(b *testing.B) {
			r := newRig(b)
			r.d.Resize(640, 360)
			change := fill(r)
			var canvas raster.Canvas
			canvas.Draw(r.list(0))
			b.ReportAllocs()
			for b.Loop() {
				change()
				if list := r.list(0); end == "pixels" {
					canvas.Draw(list)
				}
			}
		})
	}
}

// BenchmarkText draws 20 lines of 70 characters, beside a font.Drawer from golang.org/x/image.
func BenchmarkText(b *testing.B) {
	const line = "The quick brown fox jumps over the lazy dog, and then it does so again"
	page := func(lines int, change func(t *render.Text, frame int)) func(*rig) func() {
		return func(r *rig) func() {
			id, frame := r.add(at(0, 0), render.Text{Value: strings.Repeat(line+"\n", lines)}), 0
			return func() {
				if frame++; change != nil {
					change(entity.Get[render.Text](r.w, id), frame)
				}
			}
		}
	}
	listAndPixels(b, "still", page(20, nil))
	listAndPixels(b, "middle-of-2000-lines", page(2000, nil))
	listAndPixels(b, "rewritten", page(20, func(t *render.Text, frame int) { t.Value = strings.Repeat(line+"\n", 20) + strconv.Itoa(frame) }))
	listAndPixels(b, "rewritten-and-wrapped", page(0, func(t *render.Text, frame int) {
		t.Value, t.Wrap = strings.Repeat(line+" ", 20)+strconv.Itoa(frame), optional.Of(560)
	}))
	listAndPixels(b, "score", page(0, func(t *render.Text, frame int) { t.Value = "Score: " + strconv.Itoa(100000+frame) }))
	listAndPixels(b, "1000-labels", func(r *rig) func() {
		for i := range 1000 {
			r.add(at(float32(i*37%600-300), float32(i*53%320-160)), render.Text{Value: strconv.Itoa(i)})
		}
		return func() {}
	})
	listAndPixels(b, "zooming", page(20, func(t *render.Text, frame int) { t.Size = optional.Of(8 + float32(frame%1000)/10) }))
	b.Run("x-image/pixels", func(b *testing.B) {
		f, err := opentype.Parse(goregular.TTF)
		if err != nil {
			b.Fatal(err)
		}
		face, err := opentype.NewFace(f, &opentype.FaceOptions{Size: 16, DPI: 72})
		if err != nil {
			b.Fatal(err)
		}
		d := font.Drawer{Dst: image.NewRGBA(image.Rect(0, 0, 640, 360)), Src: image.White, Face: face}
		for b.Loop() {
			for i := range 20 {
				d.Dot = fixed.P(40, 14+18*i)
				d.DrawString(line)
			}
		}
	})
}

// BenchmarkShapes draws translucent shapes. The stars stand beside golang.org/x/image/vector, which also smooths their edges.
func BenchmarkShapes(b *testing.B) {
	var star []vec
	for i := range 10 {
		sin, cos := fmath.SincosDegrees(36 * float32(i))
		star = append(star, vec{sin, cos}.Mul(float32(16-9*(i%2))))
	}
	scatter := func(n int, s render.Shape) func(*rig) func() {
		return func(r *rig) func() {
			for i := range n {
				r.add(at(float32(i*37%600-300), float32(i*53%320-160)), s)
			}
			return func() {}
		}
	}
	scribble := func(n int) func(*rig) func() {
		points, random := make([]vec, n), rand.New(rand.NewPCG(1, 1))
		for i := range points {
			points[i] = vec{640*random.Float32() - 320, 360*random.Float32() - 180}
		}
		return func(r *rig) func() {
			r.add(at(0, 0), render.Shape{Points: points, Open: true, Stroke: translucentRed, Width: 2})
			return func() {}
		}
	}
	listAndPixels(b, "1000-stars", scatter(1000, render.Shape{Points: star, Fill: translucentRed}))
	listAndPixels(b, "10000-stars", scatter(10000, render.Shape{Points: star, Fill: translucentRed}))
	listAndPixels(b, "1000-rings", scatter(1000, render.Shape{Radius: 16, Stroke: translucentRed}))
	listAndPixels(b, "1000-frames", scatter(1000, render.Shape{Size: optional.XY(32, 32), Stroke: translucentRed}))
	listAndPixels(b, "scribble-of-100", scribble(100))
	listAndPixels(b, "scribble-of-10000", scribble(10000))
	b.Run("1000-stars/x-image", func(b *testing.B) {
		var z vector.Rasterizer
		dst, ink := image.NewRGBA(image.Rect(0, 0, 640, 360)), image.NewUniform(color.Color(translucentRed))
		for b.Loop() {
			for i := range 1000 {
				z.Reset(32, 32)
				z.MoveTo(16+star[9][0], 16+star[9][1])
				for _, p := range star {
					z.LineTo(16+p[0], 16+p[1])
				}
				z.Draw(dst, image.Rect(0, 0, 32, 32).Add(image.Pt(i*37%600, i*53%320)), ink, image.Point{})
			}
		}
	})
}
