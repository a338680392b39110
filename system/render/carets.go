package render

import (
	"cmp"
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/text"
)

// Carets says where a caret can stand in a [Text]: at each boundary between grapheme clusters, which are what a reader
// takes for characters. Offsets count the bytes of the text's Value and then of its spans. Positions are
// in the entity's units, around its position, as for [Display.Measure]. Get it from [Display.Carets].
type Carets struct {
	cells []text.Cell // with Left and Right in the entity's units
	stops []caretStop // one for each boundary, in logical order
	lines []caretLine
}

type caretStop struct {
	offset, line int
	x            float32
}

type caretLine struct {
	bottom, top float32
	rightToLeft bool
}

// Carets returns the caret positions of a text. It shapes the text afresh, so keep the result while the text stays the same.
func (d *Display) Carets(t Text) (*Carets, error) {
	layout, err := d.layout(&t) // first, since it replaces a damaged font
	if err != nil {
		return nil, err
	}
	var key text.Key
	t.fillKey(&key)
	cells, err := text.Cells(d.fonts(), &key)
	if err != nil {
		return nil, err
	}
	c := &Carets{cells: cells, stops: caretStops(cells, layout.Lines)}
	block := text.Block{Layout: layout, Box: t.box(layout), Em: t.size(), Leading: t.leading(layout), Align: alignments[t.Align]}
	for i, line := range layout.Lines {
		baseline := block.LineOrigin(i).Y
		c.lines = append(c.lines, caretLine{baseline - float32(layout.Descent*block.Em), baseline + float32(layout.Ascent*block.Em), line.RightToLeft})
	}
	toUnits := func(line int, x *float32) { *x = block.LineOrigin(line).X + float32(*x*block.Em) }
	for i := range c.cells {
		toUnits(c.cells[i].Line, &c.cells[i].Left)
		toUnits(c.cells[i].Line, &c.cells[i].Right)
	}
	for i := range c.stops {
		toUnits(c.stops[i].line, &c.stops[i].x)
	}
	return c, nil
}

// caretStops returns a stop for each boundary, in ems. Where the direction changes, a boundary has two places.
// The stop is then beside the neighbour that has the paragraph's direction, as the ends of a line do.
func caretStops(cells []text.Cell, lines []text.Line) []caretStop {
	stops := make([]caretStop, len(cells)+1)
	for i := range stops {
		s := &stops[i]
		var after *text.Cell
		if s.line = len(lines) - 1; i < len(cells) {
			after = &cells[i]
			s.offset, s.line = after.From, after.Line
		} else if i > 0 {
			s.offset = cells[i-1].To
		}
		switch line := lines[s.line]; {
		case i == 0 || cells[i-1].Line != s.line:
			s.x = line.Start()
		case cells[i-1].RightToLeft == line.RightToLeft:
			s.x = cells[i-1].End()
		case after != nil:
			s.x = after.Start()
		default:
			s.x = line.End()
		}
	}
	return stops
}

// At returns the caret at an offset, as a rectangle with no width that is as tall as its line.
// An offset inside a grapheme cluster or outside the text is moved to the boundary before it, or to the nearest end.
func (c *Carets) At(offset int) Rect {
	s := c.stopAt(offset)
	return c.lines[s.line].rect(s.x, s.x)
}

// RightToLeft reports whether the paragraph at an offset is read from right to left.
func (c *Carets) RightToLeft(offset int) bool { return c.lines[c.stopAt(offset).line].rightToLeft }

func (c *Carets) stopAt(offset int) caretStop {
	return c.stops[max(0, sort.Search(len(c.stops), func(i int) bool { return c.stops[i].offset > offset })-1)]
}

// Nearest returns the offset of the caret that is nearest to a point, on the line that is nearest to it.
func (c *Carets) Nearest(p mgl32.Vec2) int {
	toLine := func(s caretStop) float32 {
		return geom.Abs(float32((c.lines[s.line].bottom+c.lines[s.line].top)/2) - p.Y())
	}
	return slices.MinFunc(c.stops, func(a, b caretStop) int {
		return cmp.Or(cmp.Compare(toLine(a), toLine(b)), cmp.Compare(geom.Abs(a.x-p.X()), geom.Abs(b.x-p.X())))
	}).offset
}

// Selection returns the rectangles that cover the text between two offsets, from the top line down and from left to right.
// A line has several if its part of the selection mixes directions.
func (c *Carets) Selection(from, to int) (rects []Rect) {
	selected := slices.DeleteFunc(slices.Clone(c.cells), func(cell text.Cell) bool {
		return cell.From < min(from, to) || cell.To > max(from, to) || cell.Left == cell.Right
	})
	slices.SortFunc(selected, func(a, b text.Cell) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.Left, b.Left)) })
	for i, cell := range selected {
		line := c.lines[cell.Line]
		if i > 0 && selected[i-1].Line == cell.Line && cell.Left-rects[len(rects)-1].Max[0] < (line.top-line.bottom)/1024 { // they touch, but for rounding
			last := &rects[len(rects)-1]
			last.Max[0] = max(last.Max[0], cell.Right)
		} else {
			rects = append(rects, line.rect(cell.Left, cell.Right))
		}
	}
	return rects
}

func (l caretLine) rect(left, right float32) Rect {
	return Rect{Min: mgl32.Vec2{left, l.bottom}, Max: mgl32.Vec2{right, l.top}}
}
