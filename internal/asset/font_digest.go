package asset

import (
	"slices"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype/tables"
	"github.com/go-text/typesetting/harfbuzz"
)

// newShaper is harfbuzz.NewFont, with a workaround for a fault in go-text/typesetting v0.3.5.
//
// NewFont builds a digest, a kind of Bloom filter, of the glyphs that each lookup and each of its subtables covers.
// The shaper skips the glyphs that a digest rules out. But once any of a digest's three masks is full, further ranges
// of glyphs are left out of the other two, so that Inter loses the kerning of "TA", and Noto Sans that of "Га".
// Lists of single glyphs are added correctly, and so is the first range of an empty digest. So while NewFont runs:
//
//   - Each lookup has an extra subtable, whose coverage lists the glyphs of the lookup's ranges. That is emptied afterwards.
//   - Each subtable's first range is widened to take in its others.
func newShaper(face *font.Face) *harfbuzz.Font {
	var undo []func()
	// prepare widens a lookup's ranges, and returns the input of its extra subtable.
	prepare := func(ranged []tables.Coverage2) []tables.Coverage {
		input := []tables.Coverage{listGlyphs(ranged)}
		undo = append(undo, func() { input[0] = tables.Coverage1{} })
		for _, c := range ranged {
			end := c.Ranges[0].EndGlyphID
			c.Ranges[0].EndGlyphID = c.Ranges[len(c.Ranges)-1].EndGlyphID
			undo = append(undo, func() { c.Ranges[0].EndGlyphID = end })
		}
		return input
	}
	for i := range face.GSUB.Lookups {
		l := &face.GSUB.Lookups[i]
		if ranged := rangedCoverages(l.Subtables); len(ranged) > 0 {
			l.Subtables = append(l.Subtables, tables.ChainedContextualSubs{Data: tables.ChainedContextualSubs3{InputCoverages: prepare(ranged)}})
		}
	}
	for i := range face.GPOS.Lookups {
		l := &face.GPOS.Lookups[i]
		if ranged := rangedCoverages(l.Subtables); len(ranged) > 0 {
			l.Subtables = append(l.Subtables, tables.ChainedContextualPos{Data: tables.ChainedContextualPos3{InputCoverages: prepare(ranged)}})
		}
	}
	shaper := harfbuzz.NewFont(face)
	for _, f := range slices.Backward(undo) {
		f()
	}
	return shaper
}

// rangedCoverages returns the coverages of subtables that are ranges of glyphs, and not empty.
func rangedCoverages[T interface{ Cov() tables.Coverage }](subtables []T) (ranged []tables.Coverage2) {
	for _, s := range subtables {
		if c, ok := s.Cov().(tables.Coverage2); ok && len(c.Ranges) > 0 {
			ranged = append(ranged, c)
		}
	}
	return ranged
}

// listGlyphs returns the union of some coverages, as a list of single glyphs.
func listGlyphs(ranged []tables.Coverage2) tables.Coverage1 {
	var ranges []tables.RangeRecord
	for _, c := range ranged {
		ranges = append(ranges, c.Ranges...)
	}
	slices.SortFunc(ranges, func(a, b tables.RangeRecord) int { return int(a.StartGlyphID) - int(b.StartGlyphID) })
	var glyphs []tables.GlyphID
	next := 0 // ranges may overlap
	for _, r := range ranges {
		for next = max(next, int(r.StartGlyphID)); next <= int(r.EndGlyphID); next++ {
			glyphs = append(glyphs, tables.GlyphID(next))
		}
	}
	return tables.Coverage1{Glyphs: glyphs}
}
