package raster

import (
	"image"
	"image/color"
)

// Distance returns the largest difference between two colours in any channel.
func Distance(a, b color.RGBA) uint8 {
	apart := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B), apart(a.A, b.A))
}

// Diff counts the pixels in which two images are further apart than within. It also
// returns a picture of those pixels, in red on a dim copy of want. The images' top left
// corners are laid together, and a pixel that only one of them has differs.
func Diff(want, got *image.RGBA, within uint8) (differing int, picture *image.RGBA) {
	picture = image.NewRGBA(want.Rect.Sub(want.Rect.Min).Union(got.Rect.Sub(got.Rect.Min)))
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			p, q := want.Rect.Min.Add(image.Pt(x, y)), got.Rect.Min.Add(image.Pt(x, y))
			c := want.RGBAAt(p.X, p.Y)
			grey := uint8((int(c.R) + int(c.G) + int(c.B)) / 9)
			shown := color.RGBA{grey, grey, grey, 255}
			if p.In(want.Rect) != q.In(got.Rect) || Distance(c, got.RGBAAt(q.X, q.Y)) > within {
				differing, shown = differing+1, color.RGBA{R: 255, A: 255}
			}
			picture.SetRGBA(x, y, shown)
		}
	}
	return differing, picture
}
