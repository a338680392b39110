package asset

import (
	"slices"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype/tables"
	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/language"
)

// Run is a range of a text that has one script and one direction.
type Run struct {
	Text        []rune // the characters around the range decide how its first and last letters join
	From, To    int
	Script      language.Script
	Language    language.Language
	RightToLeft bool
}

// ShapedGlyph is a glyph with its position, in ems.
type ShapedGlyph struct {
	ID      GlyphID
	Cluster int32   // the index in the text of the first character of the cluster, such as a ligature or a syllable, that has the glyph
	Advance float32 // how far the pen moves after it
	X, Y    float32 // from the pen to the glyph's origin, with Y up
}

// featureVariations has the indexes of the alternative GSUB and GPOS features that an instance of a variable font selects.
// A harfbuzz.Buffer caches its shaping plans without regard to these, so each pair needs a buffer of its own.
type featureVariations [2]int

// Shape appends a run's glyphs to out, from left to right. An invisible character, such as U+200B, gets the glyph of a space with no advance.
func (f *Font) Shape(out []ShapedGlyph, run Run) (glyphs []ShapedGlyph, err error) {
	defer f.file.recoverDamage(&err)
	b := f.buffer()
	b.Clear()
	b.Props = harfbuzz.SegmentProperties{Script: run.Script, Language: run.Language, Direction: harfbuzz.LeftToRight}
	if run.RightToLeft {
		b.Props.Direction = harfbuzz.RightToLeft
	}
	b.AddRunes(run.Text, run.From, run.To-run.From)
	b.Shape(f.file.shaper, nil)

	out = slices.Grow(out, len(b.Info))
	for i := range b.Info {
		info, pos := &b.Info[i], &b.Pos[i]
		out = append(out, ShapedGlyph{
			ID: GlyphID(info.Glyph), Cluster: int32(info.Cluster),
			Advance: f.file.ems(float32(pos.XAdvance)), X: f.file.ems(float32(pos.XOffset)), Y: f.file.ems(float32(pos.YOffset)),
		})
	}
	return out, nil
}

// buffer sets the file's face to this instance, and returns the buffer in which to shape with it.
func (f *Font) buffer() *harfbuzz.Buffer {
	face := f.face()
	key := featureVariations{face.GSUB.FindVariationIndex(f.coords), face.GPOS.FindVariationIndex(f.coords)}
	b := f.file.buffers[key]
	if b == nil {
		keepDefaultFeatures(&face.GSUB.Layout, key[0])
		keepDefaultFeatures(&face.GPOS.Layout, key[1])
		b = harfbuzz.NewBuffer()
		f.file.buffers[key] = b
	}
	return b
}

// keepDefaultFeatures adds to a feature variation, unless its index is -1, each feature that it does not replace.
// Package harfbuzz would turn those features off, so that a bold instance lost its ligatures and joined forms.
func keepDefaultFeatures(table *font.Layout, variation int) {
	if variation < 0 {
		return
	}
	substitutions := &table.FeatureVariations[variation].Substitutions.Substitutions
	replaced := make([]bool, 1<<16)
	for _, s := range *substitutions {
		replaced[s.FeatureIndex] = true
	}
	for i, feature := range table.Features {
		if !replaced[i] {
			*substitutions = append(*substitutions, tables.FeatureTableSubstitutionRecord{FeatureIndex: uint16(i), AlternateFeature: feature.Feature})
		}
	}
}
