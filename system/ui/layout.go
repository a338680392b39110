package ui

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/enum"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/ui/internal/flex"
)

// Layout holds the fields of a [Widget] that size it and place its children. They mean what they do in CSS's flexbox.
// Sizes include the padding, and one that is unset follows the content.
type Layout struct {
	Width, Height       optional.Float
	MinWidth, MinHeight optional.Float
	MaxWidth, MaxHeight optional.Float
	// Grow is the widget's share of the free space along its parent's row or column.
	Grow float32
	// Shrink is its share of the space that is missing there. Unset, it is 1.
	Shrink optional.Float
	// AlignSelf places the widget across its parent's row or column, in place of the parent's Align.
	AlignSelf Align

	// Padding is the space inside the left and right edges, and inside the top and bottom ones. Unset, it depends on the Kind.
	Padding optional.Vec2
	// Gap is the space between children. Unset, it is the theme's.
	Gap optional.Float
	// Wrap starts a new line with the child that does not fit.
	Wrap bool
	// Justify places the children along the row or column. The default is Start.
	Justify Align
	// Align places the children across it. The default is Stretch, or Center in a row.
	Align Align

	// At is where a root is on the screen. A root is never larger than the screen less the theme's Margin.
	At Anchor
	// Offset moves a root from there, to the right and down.
	Offset mgl32.Vec2
}

// Align says where children go in the space that they do not fill. Files write it as start, space-between and so on.
type Align uint8

// The alignments. Stretch is not for Justify, and the last three are only for Justify.
const (
	Auto         = Align(flex.Auto)
	Start        = Align(flex.Start)
	Center       = Align(flex.Center)
	End          = Align(flex.End)
	Stretch      = Align(flex.Stretch)
	SpaceBetween = Align(flex.SpaceBetween)
	SpaceAround  = Align(flex.SpaceAround)
	SpaceEvenly  = Align(flex.SpaceEvenly)
)

var alignNames = []string{"auto", "start", "center", "end", "stretch", "space-between", "space-around", "space-evenly"}

func (a Align) String() string { return enum.Name(a, alignNames, "Align") }

// MarshalText returns the alignment's name.
func (a Align) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads an alignment's name.
func (a *Align) UnmarshalText(name []byte) error {
	return enum.Parse(a, name, alignNames, "an alignment")
}

// Anchor is a place on the screen for a root. Files write it as middle, top-left and so on.
type Anchor uint8

// The anchors. Fill makes the root as large as the screen, with no margin.
const (
	Middle Anchor = iota
	TopLeft
	Top
	TopRight
	Left
	Right
	BottomLeft
	Bottom
	BottomRight
	Fill
)

var (
	anchorNames = []string{"middle", "top-left", "top", "top-right", "left", "right", "bottom-left", "bottom", "bottom-right", "fill"}
	// anchorShares is the part of the free space that lies to the left of a root, and above it.
	anchorShares = [...]mgl32.Vec2{{0.5, 0.5}, {0, 0}, {0.5, 0}, {1, 0}, {0, 0.5}, {1, 0.5}, {0, 1}, {0.5, 1}, {1, 1}, {0.5, 0.5}}
)

func (a Anchor) String() string { return enum.Name(a, anchorNames, "Anchor") }

// MarshalText returns the anchor's name.
func (a Anchor) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads an anchor's name.
func (a *Anchor) UnmarshalText(name []byte) error {
	return enum.Parse(a, name, anchorNames, "an anchor")
}

func (l *Layout) validateLayout() error {
	if l.AlignSelf > Stretch || l.Align > Stretch || l.Justify > SpaceEvenly || l.At > Fill {
		return fmt.Errorf("%w: one of AlignSelf %v, Align %v, Justify %v and At %v is out of range", ErrInvalid, l.AlignSelf, l.Align, l.Justify, l.At)
	}
	padding := l.Padding.Or(mgl32.Vec2{})
	return cmp.Or(
		checkLength("Width", l.Width.Or(0)), checkLength("Height", l.Height.Or(0)),
		checkLength("MinWidth", l.MinWidth.Or(0)), checkLength("MinHeight", l.MinHeight.Or(0)),
		checkLength("MaxWidth", l.MaxWidth.Or(0)), checkLength("MaxHeight", l.MaxHeight.Or(0)),
		checkLength("Grow", l.Grow), checkLength("Shrink", l.Shrink.Or(0)), checkLength("Gap", l.Gap.Or(0)),
		checkLength("Padding", padding[0]), checkLength("Padding", padding[1]),
		checkLength("Offset's size", max(l.Offset[0], -l.Offset[0], l.Offset[1], -l.Offset[1])))
}

// override replaces the defaults of a widget's kind with the fields that are set.
func (l *Layout) override(s *flex.Style) {
	set := func(length *flex.Length, to optional.Float) {
		if to.IsSet() {
			*length = flex.Px(to.Or(0))
		}
	}
	if l.Width.IsSet() || l.MaxWidth.IsSet() { // a default minimum would win over them
		s.MinWidth = flex.Length{}
	}
	if l.Height.IsSet() || l.MaxHeight.IsSet() {
		s.MinHeight = flex.Length{}
	}
	set(&s.Width, l.Width)
	set(&s.Height, l.Height)
	set(&s.MinWidth, l.MinWidth)
	set(&s.MinHeight, l.MinHeight)
	set(&s.MaxWidth, l.MaxWidth)
	set(&s.MaxHeight, l.MaxHeight)
	if l.Padding.IsSet() {
		s.Padding = padding(l.Padding.Or(mgl32.Vec2{}).Elem())
	}
	s.GapX, s.GapY = l.Gap.Or(s.GapX), l.Gap.Or(s.GapY)
	s.Grow, s.Shrink, s.Wrap, s.Justify = l.Grow, l.Shrink.Or(1), l.Wrap, flex.Align(l.Justify)
	s.AlignItems, s.AlignSelf = cmp.Or(flex.Align(l.Align), s.AlignItems), flex.Align(l.AlignSelf)
}
