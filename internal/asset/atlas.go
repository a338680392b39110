package asset

import "image"

const (
	// PageSide is the width, and the greatest height, of a page that images share.
	PageSide = 2048

	// firstHeight is the height of a new page, which grows as it fills.
	firstHeight = 32

	// openPages is how many of the newest pages are searched for room, which bounds the cost of adding.
	openPages = 4
)

// atlas is a shelf packer: it places pictures from left to right in rows, on pages that grow until they are square.
type atlas struct {
	side  int // a power of two
	open  []*openPage
	pages []*Page // all of them
}

// openPage is a page that may still have room.
type openPage struct {
	page   *Page
	rows   []image.Rectangle // the free part of each
	bottom int               // of the last row
}

// add copies a picture that is not empty to a page. One that is too large to share a page gets its own.
func (a *atlas) add(src *image.RGBA) Picture {
	size := src.Rect.Size().Add(image.Pt(2*border, 2*border))
	if size.X > a.side || size.Y > a.side {
		return a.newPage(size).paste(image.Rectangle{Max: size}, src)
	}
	for {
		for _, p := range a.open {
			if slot, fits := p.reserve(size, a.side); fits {
				p.page.grow(slot.Max.Y)
				return p.page.paste(slot, src)
			}
		}
		if len(a.open) == openPages {
			a.open = a.open[1:]
		}
		a.open = append(a.open, &openPage{page: a.newPage(image.Pt(a.side, firstHeight))})
	}
}

func (a *atlas) newPage(size image.Point) *Page {
	page := &Page{Image: image.NewRGBA(image.Rectangle{Max: size})}
	a.pages = append(a.pages, page)
	return page
}

// reserve takes room in the shortest row that has it. It starts a new row instead if a third of that one's height would be wasted.
func (p *openPage) reserve(size image.Point, side int) (slot image.Rectangle, fits bool) {
	var best *image.Rectangle
	for i := range p.rows {
		if r := &p.rows[i]; r.Dx() >= size.X && r.Dy() >= size.Y && (best == nil || r.Dy() < best.Dy()) {
			best = r
		}
	}
	if (best == nil || 2*best.Dy() > 3*size.Y) && p.bottom+size.Y <= side {
		p.rows = append(p.rows, image.Rect(0, p.bottom, side, p.bottom+size.Y))
		p.bottom += size.Y
		best = &p.rows[len(p.rows)-1]
	}
	if best == nil {
		return slot, false
	}
	slot = image.Rectangle{best.Min, best.Min.Add(size)}
	best.Min.X += size.X
	return slot, true
}

// border is the width of the copy of its own edge that surrounds each picture.
const border = 1

// Page is one texture. Pictures are added to it, and never moved or overwritten.
type Page struct {
	Image   *image.RGBA // premultiplied, with bounds from the origin; replaced by a taller one as the page fills, and nil once it is freed
	Version uint64      // grows with each picture

	// TargetSize is the size of a render target, which is a texture that a frame draws on. Such a page has no Image.
	TargetSize image.Point
}

// IsTarget reports whether the page is a render target.
func (p *Page) IsTarget() bool { return p.TargetSize != image.Point{} }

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
