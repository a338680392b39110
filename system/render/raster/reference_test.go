package raster_test

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/diorama/diorama/system/render"
)

// reference draws a list as a graphics specification words it: each pixel is
// tested against each edge of each triangle, and shaded in floating point.
func reference(list *render.List) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, list.Width, list.Height))
	draw.Draw(img, img.Rect, image.NewUniform(list.Clear), image.Point{}, draw.Src)
	for _, b := range list.Batches {
		vertices := b.Triangles
		for _, q := range b.Quads {
			v := q.Corners()
			vertices = append(vertices, v[0], v[1], v[2], v[1], v[2], v[3])
		}
		for ; len(vertices) > 0; vertices = vertices[3:] {
			shade(img, &b, [3]render.Vertex(vertices))
		}
	}
	return img
}

func edgeFunction(a, b render.Vertex, x, y float64) float64 {
	return float64(b.X-a.X)*(y-float64(a.Y)) - float64(b.Y-a.Y)*(x-float64(a.X))
}

func channels(c color.RGBA) [4]float64 {
	return [4]float64{float64(c.R), float64(c.G), float64(c.B), float64(c.A)}
}

func shade(img *image.RGBA, b *render.Batch, v [3]render.Vertex) {
	area := edgeFunction(v[0], v[1], float64(v[2].X), float64(v[2].Y))
	if area < 0 {
		v[1], v[2], area = v[2], v[1], -area
	}
	for i := range len(img.Pix) / 4 {
		var u, w float64
		var tint [4]float64
		inside := area > 0
		for k, corner := range v {
			from, to := v[(k+1)%3], v[(k+2)%3]
			weight := edgeFunction(from, to, float64(i%img.Rect.Dx())+0.5, float64(i/img.Rect.Dx())+0.5) / area
			topOrLeft := to.Y < from.Y || to.Y == from.Y && to.X > from.X
			inside = inside && (weight > 0 || weight == 0 && topOrLeft)
			u, w = u+weight*float64(corner.U), w+weight*float64(corner.V)
			for ch, c := range channels(corner.Color) {
				tint[ch] += weight * c / 255
			}
		}
		if inside {
			src := filtered(b, u+1.0/65536, w+1.0/65536)
			for ch, below := range img.Pix[4*i:][:4] {
				img.Pix[4*i+ch] = uint8(min(255, math.Round(src[ch]*tint[ch]+float64(below)*(1-src[3]*tint[3]/255))))
			}
		}
	}
}

func filtered(b *render.Batch, u, v float64) (sum [4]float64) {
	t := b.Texture.Image
	at := func(u, v float64) [4]float64 {
		return channels(t.RGBAAt(min(max(int(math.Floor(u)), 0), t.Rect.Dx()-1), min(max(int(math.Floor(v)), 0), t.Rect.Dy()-1)))
	}
	if b.Filter == render.Nearest {
		return at(u, v)
	}
	for corner := range 4 {
		x, y := math.Floor(u-0.5)+float64(corner%2), math.Floor(v-0.5)+float64(corner/2)
		for ch, c := range at(x, y) {
			sum[ch] += c * (1 - math.Abs(u-0.5-x)) * (1 - math.Abs(v-0.5-y))
		}
	}
	return sum
}
