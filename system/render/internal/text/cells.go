package text

import (
	"slices"
	"sort"
	"strings"

	"github.com/go-text/typesetting/language"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/internal/base/grapheme"
)

// Cell is the place of one grapheme cluster, which is what a reader takes for one character. Its lengths are in ems.
type Cell struct {
	From, To    int     // the bytes of the text, which is Key.Text and then its spans
	Line        int     // an index of Layout.Lines
	Left, Right float32 // from the left end of the line
	RightToLeft bool
}

// Cells lays a text out afresh, and returns the cell of each of its grapheme clusters, in logical order.
// White space that hangs at the end of a line lies beyond the line's width. A line break is on the line that it ends.
func Cells(fonts Fonts, key *Key) ([]Cell, error) {
	r, err := key.unpack()
	if err != nil {
		return nil, err
	}
	b := builder{line: lineShaper{wantClusters: true}}
	l, err := b.build(fonts, key, &r)
	if err != nil {
		return nil, err
	}
	space, err := b.fonts[0].Shape(nil, asset.Run{Text: []rune{' '}, To: 1, Script: language.Common})
	if err != nil {
		return nil, err
	}
	var spaceWidth float32
	for _, g := range space {
		spaceWidth += g.Advance
	}
	text := []byte(key.Text)
	for _, s := range r.spans {
		text = append(text, s.Value...)
	}
	cells := graphemeCells(string(text))
	for _, cluster := range b.line.clusters {
		shareCluster(cells, cluster)
	}
	placeUnshaped(cells, string(text), l.Lines, spaceWidth)
	return cells, nil
}

// unplaced is the Line of a cell that has no position yet.
const unplaced = -1

func graphemeCells(text string) (cells []Cell) {
	boundaries := grapheme.Boundaries(text)
	for i, to := range boundaries[1:] {
		cells = append(cells, Cell{From: boundaries[i], To: to, Line: unplaced})
	}
	return cells
}

// recordClusters appends the shaper's clusters for one run of the latest line, which starts at x, to s.clusters.
// Such a cluster may be several graphemes, as in a ligature, or part of one, as in an emoji that the font lacks.
func (s *lineShaper) recordClusters(p *paragraph, r *shapedRun, line int, x float32) {
	first := len(s.clusters)
	for _, g := range s.glyphs[r.firstGlyph:r.endGlyph] {
		if from := int(g.Cluster); len(s.clusters) == first || s.clusters[len(s.clusters)-1].From != from {
			s.clusters = append(s.clusters, Cell{From: from, Line: line, Left: x, RightToLeft: r.rightToLeft()})
		}
		x += g.Advance
		s.clusters[len(s.clusters)-1].Right = x
	}
	added := s.clusters[first:]
	if !r.rightToLeft() {
		slices.Reverse(added)
	}
	// So far From is an index of the paragraph's characters. Make a range of bytes, from the last cluster in logical order
	// to the first. It ends just inside the cluster's last character, and so leaves out a control character that was dropped.
	end := r.to
	for i := range added {
		c := &added[i]
		c.From, c.To, end = int(p.offsets[c.From]), int(p.offsets[max(c.From, end-1)])+1, c.From
	}
}

// shareCluster divides a shaped cluster's width equally among the cells that it overlaps.
func shareCluster(cells []Cell, cluster Cell) {
	cells = cells[sort.Search(len(cells), func(i int) bool { return cells[i].To > cluster.From }):]
	cells = cells[:sort.Search(len(cells), func(i int) bool { return cells[i].From >= cluster.To })]
	width := (cluster.Right - cluster.Left) / float32(len(cells))
	for i := range cells {
		place := i
		if cluster.RightToLeft {
			place = len(cells) - 1 - i
		}
		left := cluster.Left + float32(float32(place)*width)
		if c := &cells[i]; c.Line == unplaced {
			c.Line, c.Left, c.Right, c.RightToLeft = cluster.Line, left, left+width, cluster.RightToLeft
		} else if c.Line == cluster.Line {
			c.Left, c.Right = min(c.Left, left), max(c.Right, left+width)
		}
	}
}

// placeUnshaped places the cells that have no glyphs: hanging white space, line breaks and other control characters.
func placeUnshaped(cells []Cell, text string, lines []Line, spaceWidth float32) {
	line, hung := 0, float32(0) // hung is the width of the white space that hangs on this line so far
	for i := range cells {
		c := &cells[i]
		if c.Line != unplaced {
			line, hung = c.Line, 0
			continue
		}
		character, before := text[c.From:c.To], hung
		if strings.ContainsAny(character, " \t\u3000") {
			hung += spaceWidth
		}
		c.Line, c.RightToLeft = line, lines[line].RightToLeft
		if c.Left, c.Right = lines[line].Width+before, lines[line].Width+hung; c.RightToLeft {
			c.Left, c.Right = -hung, -before
		}
		switch {
		case strings.ContainsFunc(character, breaksLine):
			line, hung = line+1, 0
		case hung > 0:
		case i == 0 || cells[i-1].Line != line: // a control character that starts a line
			c.Left, c.Right = lines[line].Start(), lines[line].Start()
		default: // one that follows another character
			c.Left, c.Right, c.RightToLeft = cells[i-1].End(), cells[i-1].End(), cells[i-1].RightToLeft
		}
	}
}

// Start returns the edge of the cell at which reading enters it.
func (c Cell) Start() float32 {
	if c.RightToLeft {
		return c.Right
	}
	return c.Left
}

// End returns the edge of the cell at which reading leaves it.
func (c Cell) End() float32 {
	if c.RightToLeft {
		return c.Left
	}
	return c.Right
}

// Start returns the end of the line at which its paragraph's direction starts reading.
func (l Line) Start() float32 { return Cell{Right: l.Width, RightToLeft: l.RightToLeft}.Start() }

// End returns the other end.
func (l Line) End() float32 { return l.Width - l.Start() }
