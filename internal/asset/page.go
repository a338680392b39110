package asset

import "image"

// border is the width of the copy of its own edge that surrounds each picture.
const border = 1

// Page is one texture. Pictures are added to it, and never moved or overwritten.
type Page struct {
	Image   *image.RGBA // premultiplied, with bounds from the origin; replaced by a taller one as the page fills, and nil once it is freed
	Version uint64      // grows with each picture
}

// Picture is a place on a page, in pixels. Around Rect lies a border that
// repeats the picture's edge, so that no filter reaches a neighbour.
type Picture struct {
	Page *Page
	Rect image.Rectangle
}

// paste copies src into slot, which is larger by a border on each side, and fills that border from src's edges.
func (p *Page) paste(slot image.Rectangle, src *image.RGBA) Picture {
	from := src.Rect
	for y := range slot.Dy() {
		in := src.Pix[src.PixOffset(from.Min.X, from.Min.Y+min(max(y-border, 0), from.Dy()-1)):][:4*from.Dx()]
		out := p.Image.Pix[p.Image.PixOffset(slot.Min.X, slot.Min.Y+y):][:4*slot.Dx()]
		copy(out, in[:4])
		copy(out[4:], in)
		copy(out[4+len(in):], in[len(in)-4:])
	}
	p.Version++
	return Picture{p, slot.Inset(border)}
}

// grow doubles the page's height until it is at least the given one. A small game thus keeps, and uploads, a small page.
func (p *Page) grow(height int) {
	old := p.Image
	bounds := old.Rect
	for bounds.Max.Y < height {
		bounds.Max.Y *= 2
	}
	if bounds != old.Rect {
		p.Image = image.NewRGBA(bounds)
		copy(p.Image.Pix, old.Pix)
	}
}
