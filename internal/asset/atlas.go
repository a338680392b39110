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
