package text

import (
	"cmp"

	"github.com/go-text/typesetting/segmenter"
)

const (
	softHyphen = '\u00ad'
	hyphen     = '-' // what a soft hyphen becomes at the end of a line

	// maxAttempts bounds how often one line is shaped in the search for an end at which it fits.
	maxAttempts = 4
)

// wrapper breaks paragraphs into lines, greedily, at the opportunities that the Unicode line breaking algorithm (UAX #14) gives.
type wrapper struct {
	segmenter segmenter.Segmenter
	chars     []wrapChar // for each character of the paragraph
}

type wrapChar struct {
	advance     float32 // of the cluster that the character starts, or 0 inside a cluster
	breakBefore bool
}

// wrap adds a paragraph to a layout, in lines no wider than limit. The shaper must hold the whole paragraph as one line.
func (w *wrapper) wrap(l *Layout, p *paragraph, line *lineShaper, limit float32) error {
	w.chars = append(w.chars[:0], make([]wrapChar, len(p.text))...)
	for _, g := range line.glyphs {
		w.chars[g.Cluster].advance += g.Advance
	}
	w.segmenter.Init(p.text)
	for segments := w.segmenter.LineIterator(); segments.Next(); {
		w.chars[segments.Line().Offset].breakBefore = true
	}
	for from := 0; from < len(p.text); {
		end, err := w.shapeNextLine(p, line, from, limit)
		if err != nil {
			return err
		}
		line.appendTo(l, p)
		from = end
	}
	return nil
}

// shapeNextLine shapes the longest line that starts at from and fits, and returns where the next one starts.
//
// The advances within the paragraph only estimate a line's width. By itself the line may be wider, since it gains
// a hyphen, loses a kerning pair or ends in another form of a letter. An earlier end is then tried.
func (w *wrapper) shapeNextLine(p *paragraph, line *lineShaper, from int, limit float32) (end int, err error) {
	end = len(p.text)
	for attempt := range maxAttempts {
		shorter := w.estimateEnd(p.text, line, from, end, attempt > 0, limit)
		if attempt > 0 && shorter == end {
			break
		}
		end = shorter
		if err := shapeWithHyphen(p, line, from, end); err != nil || line.width <= limit {
			return end, err
		}
	}
	return end, nil
}

// estimateEnd returns the end of a line that starts at from and goes no further than to. With mustBreak, it ends before to if it can.
// The line ends at the last break opportunity that fits or, if there is none, between two clusters. It has at least one cluster.
func (w *wrapper) estimateEnd(text []rune, line *lineShaper, from, to int, mustBreak bool, limit float32) int {
	var (
		x                        float32
		hasInk                   bool // the line has more than white space
		opportunity, lastCluster int  // the latest places at which the line could end, or 0
	)
	for i := from; i < to; i++ {
		c, visible := w.chars[i], !hangs(text[i])
		if text[i] == '\t' {
			c.advance = line.tabAdvance(x)
		}
		if hasInk && visible {
			if c.breakBefore {
				opportunity = i
			}
			if c.advance > 0 {
				if lastCluster = i; x+c.advance > limit {
					return cmp.Or(opportunity, lastCluster)
				}
			}
		}
		x += c.advance
		hasInk = hasInk || visible && c.advance > 0
	}
	if mustBreak {
		return cmp.Or(opportunity, lastCluster, to)
	}
	return to
}

// shapeWithHyphen shapes a line without its hanging white space. If the paragraph goes on after a soft hyphen, that is made visible.
func shapeWithHyphen(p *paragraph, line *lineShaper, from, end int) error {
	if end == len(p.text) || p.text[end-1] != softHyphen {
		return line.shape(p, from, from+len(trimHanging(p.text[from:end])))
	}
	p.text[end-1] = hyphen
	defer func() { p.text[end-1] = softHyphen }()
	return line.shape(p, from, end)
}

// hangs reports whether a character is white space that takes no room at the end of a line.
func hangs(r rune) bool { return r == ' ' || r == '\t' || r == '\u200b' || r == '\u3000' }

func trimHanging(text []rune) []rune {
	for len(text) > 0 && hangs(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}
