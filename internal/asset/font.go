package asset

import (
	"fmt"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype/tables"
	"github.com/go-text/typesetting/harfbuzz"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/diorama/diorama/internal/asset/assetfs"
)

// GlyphID is the index of a glyph in a font. Glyph 0 is .notdef, often a box, which stands for the characters that the font lacks.
type GlyphID uint16

// Metrics are the vertical measures of a line of text, in ems: multiples of the text's size.
type Metrics struct {
	Ascent, Descent float32 // above and below the baseline
	LineHeight      float32 // from one baseline to the next
}

// Font is a TrueType or OpenType font. Of a variable font it is one instance, which has a value for each axis.
type Font struct {
	Metrics
	Space GlyphID // the glyph for U+0020, or 0 if there is none

	file   *fontFile
	coords []tables.Coord // the normalised value of each axis; nil for the default instance
	number uint64         // differs among a library's fonts, for hashing
}

// fontFile is what the instances of a font share.
type fontFile struct {
	name     string
	disabled error // see Font.Disable

	face    *font.Face
	current *Font // the instance whose coords the face has

	shaper  *harfbuzz.Font
	buffers map[featureVariations]*harfbuzz.Buffer

	axes      []tables.VariationAxisRecord // none unless the font is variable
	instances map[string]*Font             // by their coords
}

// Font returns the font in a file, the first if it is a collection, or for "" the built-in one.
func (l *Library) Font(name string) (*Font, error) {
	f, err := loadOnce(l.fonts, name, l.loadFont)
	if err == nil && f.file.disabled != nil {
		return nil, f.file.disabled
	}
	return f, err
}

func (l *Library) loadFont(name string) (*Font, error) {
	file := &fontFile{name: name, buffers: map[featureVariations]*harfbuzz.Buffer{}, instances: map[string]*Font{}}
	data := goregular.TTF
	if name != "" {
		var err error
		if data, err = assetfs.ReadFile(l.files, name); err != nil {
			return nil, file.wrapError(err)
		}
	}
	metrics, err := file.parse(data)
	if err != nil {
		return nil, err
	}
	l.fontCount++
	f := &Font{Metrics: metrics, file: file, number: l.fontCount}
	if f.Space, err = f.Glyph(' '); err != nil {
		return nil, err
	}
	return f, nil
}

// Disable makes [Library.Font] return err for the font's file from now on. It is for damage that shows only after loading.
func (f *Font) Disable(err error) { f.file.disabled = err }

// Glyph returns the glyph that the font's character map has for a character, or 0 if it has none.
func (f *Font) Glyph(r rune) (id GlyphID, err error) {
	defer f.file.recoverDamage(&err)
	glyph, _ := f.file.face.NominalGlyph(r)
	return GlyphID(glyph), nil
}

// face returns the file's face, set to this instance.
func (f *Font) face() *font.Face {
	if f.file.current != f {
		f.file.current = f
		f.file.face.SetCoords(f.coords)
	}
	return f.file.face
}

func (f *fontFile) ems(units float32) float32 { return units / float32(f.face.Upem()) }

func (f *fontFile) wrapError(err error) error { return fmt.Errorf("font %q: %w", f.name, err) }

// recoverDamage is deferred around calls of package typesetting, which trusts some of a font's
// indexes and offsets, and panics if they are out of range. It turns the panic into an error.
func (f *fontFile) recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		clear(f.buffers) // one may have been left in the middle of shaping
		*err = f.wrapError(fmt.Errorf("it is damaged: %v", cause))
	}
}
