package text

import (
	"math"
	"sort"

	"github.com/go-text/typesetting/language"

	"github.com/diorama/diorama/internal/asset"
)

// tabSpaces is the distance between tab stops, in spaces.
const tabSpaces = 4

// shapedRun is the part of a run that lies on one line, with its glyphs.
type shapedRun struct {
	run
	firstGlyph, endGlyph int // a range of lineShaper.glyphs
}

// lineShaper shapes one line at a time. The caller sets the first two fields.
type lineShaper struct {
	language language.Language
	mainFont *asset.Font // its space sets the tab stops

	// The latest line.
	runs     []shapedRun         // in logical order, until appendTo
	glyphs   []asset.ShapedGlyph // each run's are from left to right; a tab has one, with the distance to its stop as the Advance
	width    float32
	tabWidth float32 // between stops, as of the latest tab

	wantClusters bool
	clusters     []Cell // of all lines so far, if wanted; see recordClusters

	shapedChars int // in all lines so far, by which a test checks that the work is linear
}

// shape shapes a range of a paragraph as a line of its own, so that nothing joins or kerns across its ends.
func (s *lineShaper) shape(p *paragraph, from, to int) (err error) {
	s.runs, s.glyphs, s.width = s.runs[:0], s.glyphs[:0], 0
	s.shapedChars += to - from
	first := sort.Search(len(p.runs), func(i int) bool { return p.runs[i].to > from })
	for _, r := range p.runs[first:] {
		if r.from, r.to = max(r.from, from), min(r.to, to); r.from >= r.to {
			break
		}
		firstGlyph := len(s.glyphs)
		if p.text[r.from] == '\t' {
			err = s.addTab(r.from - from)
		} else {
			err = s.addGlyphs(r.font, asset.Run{
				Text: p.text[from:to], From: r.from - from, To: r.to - from,
				Script: r.script, Language: s.language, RightToLeft: r.rightToLeft(),
			})
		}
		if err != nil {
			return err
		}
		for i := firstGlyph; i < len(s.glyphs); i++ {
			s.glyphs[i].Cluster += int32(from)
			s.width += s.glyphs[i].Advance
		}
		s.runs = append(s.runs, shapedRun{r, firstGlyph, len(s.glyphs)})
	}
	return nil
}

func (s *lineShaper) addGlyphs(font *asset.Font, r asset.Run) (err error) {
	if s.glyphs, err = font.Shape(s.glyphs, r); err != nil {
		return fontDamage{err, font}
	}
	return nil
}

// addTab adds the glyph for a tab at an index of the line.
func (s *lineShaper) addTab(index int) error {
	count := len(s.glyphs)
	if err := s.addGlyphs(s.mainFont, asset.Run{Text: []rune{' '}, To: 1, Script: language.Common}); err != nil {
		return err
	}
	if s.tabWidth = 0; len(s.glyphs) > count {
		s.tabWidth = tabSpaces * s.glyphs[count].Advance
	}
	s.glyphs = append(s.glyphs[:count], asset.ShapedGlyph{Cluster: int32(index), Advance: s.tabAdvance(s.width)})
	return nil
}

// tabAdvance returns the distance from a place on a line to the next tab stop.
func (s *lineShaper) tabAdvance(x float32) float32 {
	if s.tabWidth <= 0 {
		return 0
	}
	// The 1e-3 counts an x that rounding left just short of a stop as on it.
	return float32(float32(math.Floor(float64(x/s.tabWidth)+1e-3)+1)*s.tabWidth) - x
}

// appendTo adds the latest line to a layout.
func (s *lineShaper) appendTo(l *Layout, p *paragraph) {
	reorder(s.runs)
	from, x := len(l.Glyphs), float32(0)
	for i := range s.runs {
		r := &s.runs[i]
		if s.wantClusters {
			s.recordClusters(p, r, len(l.Lines), x)
		}
		m := &r.font.Metrics
		l.Metrics = asset.Metrics{Ascent: max(l.Ascent, m.Ascent), Descent: max(l.Descent, m.Descent), LineHeight: max(l.LineHeight, m.LineHeight)}
		for _, g := range s.glyphs[r.firstGlyph:r.endGlyph] {
			if !isBlank(g.ID, r.font.Space, p.text[g.Cluster]) {
				l.Glyphs = append(l.Glyphs, Glyph{Font: r.font, X: x + g.X, Y: g.Y, Span: p.spans[g.Cluster], ID: g.ID})
				if g.Advance > l.MaxAdvance {
					l.MaxAdvance = g.Advance
				}
			}
			x += g.Advance
		}
	}
	l.Lines = append(l.Lines, Line{From: int32(from), To: int32(len(l.Glyphs)), Width: s.width, RightToLeft: p.rightToLeft})
	l.Width = max(l.Width, s.width)
}

// isBlank reports whether a glyph stands for a tab, a space or an invisible character.
// A font that lacks a space has .notdef for it, as it does for visible characters that it lacks.
func isBlank(id, spaceID asset.GlyphID, char rune) bool {
	return char == '\t' || id == spaceID && (id != 0 || char == ' ')
}
