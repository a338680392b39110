package render

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render/internal/text"
)

// Text is a component that draws text in the entity's XY plane, as sharp as the screen allows at any zoom.
type Text struct {
	// Value is UTF-8, written from left to right. "\n" starts a line.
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
}

// Align is the side of a text's box to which its lines keep. Files write it as left, center or right.
type Align uint8

// The alignments.
const (
	AlignLeft Align = iota
	AlignCenter
	AlignRight
)

var alignNames = [...]string{"left", "center", "right"}

// UnmarshalText reads an alignment's name.
func (a *Align) UnmarshalText(name []byte) error {
	i := slices.Index(alignNames[:], string(name))
	if i < 0 {
		return errors.New("want left, center or right")
	}
	*a = Align(i)
	return nil
}

// MarshalText returns an alignment's name.
func (a Align) MarshalText() ([]byte, error) {
	if a > AlignRight {
		return nil, fmt.Errorf("%d is not an alignment", a)
	}
	return []byte(alignNames[a]), nil
}

// Measure returns the box of a text around its entity's position, in the entity's units.
// It is the same at every zoom and on every machine, and needs no frame to be drawn.
func (d *Display) Measure(t Text) (Rect, error) {
	l, err := d.layout(&t)
	if err != nil {
		return Rect{}, err
	}
	return t.box(l), nil
}

func (d *Display) layout(t *Text) (*text.Layout, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	return d.layouts.Layout(d.imageCache().Library, text.Key{Text: t.Value, Font: t.Font, Wrap: t.wrapInEms()}, d.drawing || d.capture.drawing)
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
	return float32(l.Font.LineHeight * t.LineSpacing.Or(1) * t.size())
}

// box returns the rectangle around the text's lines, in local units from the entity's position. A layout's lengths are in ems.
func (t *Text) box(l *text.Layout) Rect {
	width := max(t.Wrap.Or(0), float32(l.Width*t.size()))
	height := float32((l.Font.Ascent+l.Font.Descent)*t.size()) + float32(float32(len(l.Lines)-1)*t.leading(l))
	corner := mgl32.Vec2{float32(-(0.5 + t.Anchor[0]) * width), float32(-(0.5 + t.Anchor[1]) * height)}
	return Rect{Min: corner, Max: corner.Add(mgl32.Vec2{width, height})}
}

func (t *Text) size() float32 { return t.Size.Or(16) }

// Validate returns the [ErrInvalid] with which drawing the text would fail, or nil. It does not look for the font.
func (t Text) Validate() error {
	if !renderdata.IsLength(t.size()) || !renderdata.IsLength(t.Wrap.Or(0)) || !renderdata.IsLength(t.LineSpacing.Or(1)) {
		return fmt.Errorf("%w: a Text's Size, Wrap and LineSpacing must be finite, and not negative", ErrInvalid)
	}
	if t.Align > AlignRight {
		return fmt.Errorf("%w: a Text's Align cannot be %d", ErrInvalid, t.Align)
	}
	return nil
}
