package asset

import (
	"cmp"
	"fmt"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"github.com/diorama/diorama/internal/asset/assetfs"
)

// maxMemoised bounds a font's memoised letters, and its kerning pairs. A full map is emptied.
const maxMemoised = 1 << 16

// Font is a TrueType or OpenType font. Its metrics are in ems: multiples of the text's size.
type Font struct {
	Ascent, Descent float32 // above and below the baseline
	LineHeight      float32 // from one baseline to the next

	name     string
	number   uint64 // differs among a library's fonts, for hashing
	outlines *sfnt.Font
	buffer   sfnt.Buffer
	em       fixed.Int26_6 // the size at which sfnt gives metrics in the font's own units, unrounded
	letters  map[rune]Letter
	kerning  map[[2]sfnt.GlyphIndex]float32
}

// Letter is a character in a font. One that the font lacks has the font's .notdef glyph, often a box.
type Letter struct {
	Index   sfnt.GlyphIndex
	Advance float32
}

// Font returns the font in a file, the first if it is a collection, or for "" the built-in one.
func (l *Library) Font(name string) (*Font, error) {
	return loadOnce(l.fonts, name, func(file string) (*Font, error) {
		f := &Font{name: file, number: uint64(len(l.fonts)), letters: map[rune]Letter{}, kerning: map[[2]sfnt.GlyphIndex]float32{}}
		data, err := goregular.TTF, error(nil)
		if file != "" {
			data, err = assetfs.ReadFile(l.files, file)
		}
		if err == nil {
			err = f.parse(data)
		}
		if err != nil {
			return nil, f.wrapError(err)
		}
		return f, nil
	})
}

func (f *Font) wrapError(err error) error { return fmt.Errorf("font %q: %w", f.name, err) }

func (f *Font) parse(data []byte) error {
	collection, err := sfnt.ParseCollection(data)
	if err != nil {
		return err
	}
	if f.outlines, err = collection.Font(0); err != nil {
		return err
	}
	f.em = fixed.Int26_6(f.outlines.UnitsPerEm())
	m, err := f.outlines.Metrics(&f.buffer, f.em, font.HintingNone)
	f.Ascent, f.Descent, f.LineHeight = f.ems(m.Ascent), f.ems(m.Descent), f.ems(m.Height)
	return err
}

func (f *Font) ems(units fixed.Int26_6) float32 { return float32(units) / float32(f.em) }

// Letter looks a character up.
func (f *Font) Letter(r rune) (Letter, error) {
	letter, known := f.letters[r]
	if known {
		return letter, nil
	}
	index, indexErr := f.outlines.GlyphIndex(&f.buffer, r)
	advance, advanceErr := f.outlines.GlyphAdvance(&f.buffer, index, f.em, font.HintingNone)
	if err := cmp.Or(indexErr, advanceErr); err != nil {
		return letter, f.wrapError(err)
	}
	return memoise(f.letters, r, Letter{index, f.ems(advance)}), nil
}

// Kern returns what to add between two letters. It is 0 where the font's tables give no usable answer.
func (f *Font) Kern(left, right Letter) float32 {
	pair := [2]sfnt.GlyphIndex{left.Index, right.Index}
	if kern, known := f.kerning[pair]; known {
		return kern
	}
	kern, _ := f.outlines.Kern(&f.buffer, left.Index, right.Index, f.em, font.HintingNone)
	return memoise(f.kerning, pair, f.ems(kern))
}

// memoise stores a value, and returns it.
func memoise[K comparable, V any](memo map[K]V, key K, value V) V {
	if len(memo) == maxMemoised {
		clear(memo)
	}
	memo[key] = value
	return value
}
