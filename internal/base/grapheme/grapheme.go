// Package grapheme splits text into grapheme clusters (UAX #29), which are what a reader takes
// for characters: a letter with its accents, an emoji sequence or a flag.
package grapheme

import (
	"slices"

	"github.com/go-text/typesetting/segmenter"
)

const zeroWidthJoiner = '\u200d'

// Boundaries returns the offset in bytes at which each cluster starts, and then the length of the text.
func Boundaries(text string) (boundaries []int) {
	var offsets []int // of each rune; the segmenter's own are wrong after a byte that is not UTF-8
	for i := range text {
		offsets = append(offsets, i)
	}
	var whole, pair segmenter.Segmenter
	var previous []rune
	whole.Init([]rune(text))
	for clusters := whole.GraphemeIterator(); clusters.Next(); {
		g := clusters.Grapheme()
		// The segmenter splits an emoji sequence at its first joiner if it directly follows another emoji.
		// So a break after a joiner is checked again, without the text before it.
		if len(previous) == 0 || previous[len(previous)-1] != zeroWidthJoiner || !joins(&pair, previous, g.Text[0]) {
			boundaries = append(boundaries, offsets[g.Offset])
		}
		previous = g.Text
	}
	return append(boundaries, len(text))
}

// joins reports whether a character continues a cluster.
func joins(s *segmenter.Segmenter, cluster []rune, next rune) bool {
	s.Init(append(slices.Clone(cluster), next))
	clusters := s.GraphemeIterator()
	return clusters.Next() && len(clusters.Grapheme().Text) > len(cluster)
}
