package flex

import (
	"fmt"
	"math"
)

// Unbounded is the available size along an axis that has no limit.
var Unbounded = float32(math.Inf(1))

// MaxValue is the largest number in a [Style]. It keeps the sums and products of a layout finite.
const MaxValue = 1e9

// Length is a size along one axis. The zero value is CSS's "auto", or for a maximum "none".
type Length struct {
	unit  unit
	value float32
}

type unit uint8

const (
	auto unit = iota
	pixels
	percent
)

// Px returns a length in pixels.
func Px(value float32) Length { return Length{pixels, value} }

// Percent returns a length in hundredths of the parent's size, less the parent's padding.
// It counts as auto where the parent's size depends on its content.
func Percent(value float32) Length { return Length{percent, value} }

// resolve returns the length in pixels, or fallback if the length is auto or a percentage of Unbounded.
func (l Length) resolve(parent, fallback float32) float32 {
	switch {
	case l.unit == pixels:
		return l.value
	case l.unit == percent && parent != Unbounded:
		return float32(parent*l.value) / 100
	}
	return fallback
}

// Direction is a container's main axis.
type Direction uint8

// A Row places its children from left to right, and a Column from top to bottom.
const (
	Row Direction = iota
	Column
)

// Align says where boxes go in the space that they do not fill.
type Align uint8

// Start, Center and End apply to every kind of alignment.
const (
	// Auto is Start for Justify, Stretch for AlignItems and AlignContent, and the parent's AlignItems for AlignSelf.
	Auto Align = iota
	Start
	Center
	End
	// Stretch enlarges lines, and children whose size is auto. For Justify it is Start.
	Stretch
	// SpaceBetween and the next two are for Justify and AlignContent.
	SpaceBetween
	SpaceAround
	SpaceEvenly
)

// Edges holds a distance for each side of a box.
type Edges struct{ Left, Top, Right, Bottom float32 }

// Style says how a node is sized and how it places its children. Sizes include the padding.
type Style struct {
	Direction Direction
	Wrap      bool // children that do not fit start a new line
	// Justify places children along the main axis, AlignItems across their line, and AlignContent
	// places the lines of a container that wraps.
	Justify, AlignItems, AlignContent Align
	GapX, GapY                        float32 // between children and between lines
	Padding                           Edges

	// Grow and Shrink are the node's shares of its line's free and missing space. CSS's default Shrink is 1.
	Grow, Shrink float32
	Basis        Length // the main size before growing and shrinking; auto is Width or Height, or else the content's size
	AlignSelf    Align

	Width, Height Length
	// With an auto minimum, a node does not shrink below its content along its parent's main axis.
	MinWidth, MinHeight Length
	MaxWidth, MaxHeight Length

	// Scroll makes the automatic minimum size zero, so that the node may be smaller than [Node.ContentSize].
	Scroll bool
	// Hidden takes the node and its descendants out of the layout, like "display: none".
	Hidden bool
}

// check returns an error that names the first field that is out of range.
func (s *Style) check() error {
	for _, field := range [...]struct {
		name  string
		value float32
	}{
		{"GapX", s.GapX}, {"GapY", s.GapY}, {"Grow", s.Grow}, {"Shrink", s.Shrink}, {"Basis", s.Basis.value},
		{"Padding.Left", s.Padding.Left}, {"Padding.Top", s.Padding.Top},
		{"Padding.Right", s.Padding.Right}, {"Padding.Bottom", s.Padding.Bottom},
		{"Width", s.Width.value}, {"MinWidth", s.MinWidth.value}, {"MaxWidth", s.MaxWidth.value},
		{"Height", s.Height.value}, {"MinHeight", s.MinHeight.value}, {"MaxHeight", s.MaxHeight.value},
	} {
		if !(field.value >= 0 && field.value <= MaxValue) {
			return fmt.Errorf("%s is %v, and must be from 0 to %v", field.name, field.value, MaxValue)
		}
	}
	for _, field := range [...]struct {
		name        string
		value, last uint8
	}{
		{"Direction", uint8(s.Direction), uint8(Column)},
		{"Justify", uint8(s.Justify), uint8(SpaceEvenly)}, {"AlignContent", uint8(s.AlignContent), uint8(SpaceEvenly)},
		{"AlignItems", uint8(s.AlignItems), uint8(Stretch)}, {"AlignSelf", uint8(s.AlignSelf), uint8(Stretch)},
	} {
		if field.value > field.last {
			return fmt.Errorf("%s is %d, and must be at most %d", field.name, field.value, field.last)
		}
	}
	return nil
}

// padding returns the total padding along each axis.
func (s *Style) padding() Size {
	return Size{s.Padding.Left + s.Padding.Right, s.Padding.Top + s.Padding.Bottom}
}

// limits is a node's size, minimum and maximum along one axis, in pixels.
type limits struct {
	size     float32 // Unbounded if auto
	min, max float32 // min is at least the padding, and wins over max
}

// exactly returns the limits of a size that is final.
func exactly(size float32) limits { return limits{size, 0, size} }

func (l limits) clamp(size float32) float32 { return max(l.min, min(size, l.max)) }

// definite returns the clamped size, or Unbounded if the size is auto.
func (l limits) definite() float32 {
	if l.size == Unbounded {
		return Unbounded
	}
	return l.clamp(l.size)
}

// widthLimits resolves the horizontal lengths against the parent's inner width.
func (s *Style) widthLimits(parent float32) limits {
	return limits{s.Width.resolve(parent, Unbounded), max(s.MinWidth.resolve(parent, 0), s.padding().Width), s.MaxWidth.resolve(parent, Unbounded)}
}

// heightLimits resolves the vertical lengths against the parent's inner height.
func (s *Style) heightLimits(parent float32) limits {
	return limits{s.Height.resolve(parent, Unbounded), max(s.MinHeight.resolve(parent, 0), s.padding().Height), s.MaxHeight.resolve(parent, Unbounded)}
}
