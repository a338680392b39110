package render

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/text"
)

// Text is a component that draws text in the entity's XY plane, as sharp as the screen allows at any zoom.
// The text is shaped by its font's OpenType rules, and may mix scripts and directions. With its spans, it may have up to 1 MiB.
//
// Spans and the fields after it are saved, but do not count in the game's hash.
type Text struct {
	// Value is UTF-8, in the order in which it is read. "\n" starts a paragraph. It is never read as markup.
	Value string
	// Font is the path of a TrueType or OpenType file in the display's assets. With none, it is Go Regular.
	Font string
	// Size is the height of the font's em in the entity's units. Unset, it is 16.
	Size optional.Float
	// Color is that of the letters. Unset, it is white.
	Color Color
	// Anchor is the point of the text's box that lies at the entity's position, as
	// for a [Sprite]: zero is the centre, and (-0.5, 0.5) the top left corner.
	Anchor mgl32.Vec2
	// Wrap is the width of the box, at which lines break. Unset, they do not, and the box is as wide as the longest.
	Wrap optional.Float
	// Align places each line in the box.
	Align Align
	// LineSpacing multiplies the font's own distance between lines. Unset, it is 1.
	LineSpacing optional.Float

	// Spans follow Value, each in its own colour. They are shaped and wrapped with it as one text,
	// so a ligature or a syllable that crosses from one span to the next has the colour of the first.
	Spans SpanList `entity:"unhashed"`
	// Fallbacks are the fonts for the characters that Font lacks. Each character, with its accents, takes the
	// first font that has it. All are loaded at once, and those that the text uses can make its lines taller.
	Fallbacks FontList `entity:"unhashed"`
	// Variations sets the axes of variable fonts, as in "wght=700, wdth=80", for Font and Fallbacks alike.
	// A font ignores the axes that it lacks, and clamps a value to its axis's range.
	Variations string `entity:"unhashed"`
	// Language is a BCP 47 tag, such as "ja" or "sr". It selects the forms of letters that a font has for that language.
	Language string `entity:"unhashed"`
	// Direction is the base direction of each paragraph, which decides the order of its left-to-right and right-to-left parts.
	Direction TextDirection `entity:"unhashed"`
}

// Measure returns the box of a text around its entity's position, in the entity's units.
// It is the same at every zoom and on every machine, and needs no frame to be drawn.
func (d *Display) Measure(t Text) (Rect, error) {
	l, err := d.layout(&t)
	if err != nil {
		return Rect{}, err
	}
	return geom.ToRect(t.box(l)), nil
}

func (d *Display) layout(t *Text) (*text.Layout, error) {
	if err := t.validateNumbers(); err != nil { // the cache validates the rest, only when it lays the text out
		return nil, err
	}
	var key text.Key
	t.fillKey(&key)
	return d.layouts.Layout(d.fonts(), &key, d.drawing || d.capture.drawing)
}

func (d *Display) fonts() text.Fonts {
	images := d.imageCache()
	return text.Fonts{Library: images.Library, Tolerate: images.Tolerate}
}

// fillKey sets a zero key to all that the text's layout depends on.
func (t *Text) fillKey(key *text.Key) {
	key.Text, key.Font, key.Wrap = t.Value, t.Font, t.wrapInEms()
	if t.Spans != (SpanList{}) || t.Fallbacks != "" || t.Variations != "" || t.Language != "" || t.Direction != DirectionAuto {
		key.SetOptions(text.Options{Spans: t.Spans, Fallbacks: t.Fallbacks, Variations: t.Variations, Language: t.Language, Direction: directions[t.Direction]})
	}
}

// wrapInEms returns the width at which lines break as package text takes it, for which 0 is no wrapping.
func (t *Text) wrapInEms() float32 {
	if !t.Wrap.IsSet() || t.size() == 0 {
		return 0
	}
	return aboveZero(t.Wrap.Or(0) / t.size())
}

// leading returns the distance between baselines in local units.
func (t *Text) leading(l *text.Layout) float32 {
	return float32(l.LineHeight * t.LineSpacing.Or(1) * t.size())
}

// box returns the rectangle around the text's lines, in local units from the entity's position. A layout's lengths are in ems.
func (t *Text) box(l *text.Layout) spatial.Rect32 {
	width := max(t.Wrap.Or(0), float32(l.Width*t.size()))
	height := float32((l.Ascent+l.Descent)*t.size()) + float32(float32(len(l.Lines)-1)*t.leading(l))
	corner := spatial.Vec32{X: float32(-(0.5 + t.Anchor[0]) * width), Y: float32(-(0.5 + t.Anchor[1]) * height)}
	return spatial.Rect32{Min: corner, Max: corner.Add(spatial.Vec32{X: width, Y: height})}
}

func (t *Text) size() float32 { return t.Size.Or(16) }

// Validate returns the [ErrInvalid] with which drawing the text would fail, or nil. It does not look for the fonts.
func (t Text) Validate() error {
	if err := t.validateNumbers(); err != nil {
		return err
	}
	var key text.Key
	t.fillKey(&key)
	return key.Validate()
}

func (t *Text) validateNumbers() error {
	if !renderdata.IsLength(t.size()) || !renderdata.IsLength(t.Wrap.Or(0)) || !renderdata.IsLength(t.LineSpacing.Or(1)) {
		return fmt.Errorf("%w: a Text's Size, Wrap and LineSpacing must be finite, and not negative", ErrInvalid)
	}
	if int(t.Align) >= len(alignments) {
		return fmt.Errorf("%w: a Text's Align cannot be %d", ErrInvalid, t.Align)
	}
	if int(t.Direction) >= len(directions) {
		return fmt.Errorf("%w: a Text's Direction cannot be %d", ErrInvalid, t.Direction)
	}
	return nil
}
