package ui

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/ui/internal/flex"
)

// Slider describes a slider with a caption. It runs from 0 to 1 unless it is given a [Element.Range].
func Slider[N Number](text string, value N) Element {
	return withNumber(Of(Widget{Kind: KindSlider, Text: text}), value)
}

type slider struct{ control }

const (
	sliderEms = 7
	// defaultSteps is the number of key presses from one end to the other of a slider with no Step.
	defaultSteps = 20
)

func (slider) measure(n *node, width float32) flex.Size {
	return measureCaptioned(n, width, n.ems(sliderEms))
}

func (slider) drawText(p *painter, n *node) { p.captionBeside(n, n.ems(sliderEms)) }

// sliderTrack returns the line along which the knob's centre moves.
func sliderTrack(n *node) box {
	return valueBox(n, n.ems(sliderEms)).inset(padding(n.ems(0.5), 0)).withHeight(n.ems(0.375))
}

func (slider) drawShapes(p *painter, n *node) {
	p.control(n)
	t, track := n.theme(), sliderTrack(n)
	p.rounded(track, t.Radius, t.Track)
	track.right = track.left + float32(n.widget.fraction()*track.width())
	p.rounded(track, t.Radius, cmp.Or(n.widget.Color, t.Accent))
	p.rounded(boxAt(track.right-n.ems(0.5), track.top, n.em(), track.height()).withHeight(n.em()), 2*t.Radius, t.Text)
}

// grab leaves a press on the caption alone, so that a finger can scroll a menu of sliders.
func (slider) grab(n *node, at mgl32.Vec2) bool { return at[0] >= sliderTrack(n).left-n.em() }

func (k slider) drag(n *node, at mgl32.Vec2) {
	if track, w := sliderTrack(n), &n.widget; track.width() > 0 {
		share := min(max((at[0]-track.left)/track.width(), 0), 1)
		k.set(n, float32((1-share)*w.Min)+float32(share*w.Max.Or(1)))
	}
}

func (slider) step(n *node, d direction) bool {
	if d.x != 0 && n.setValue(n.widget.stepped(d.x), "") {
		n.play(n.theme().FocusSound)
	}
	return d.x != 0
}

// stepped returns a slider's value after one press of a key. The sign is 1 for right and -1 for left.
func (w *Widget) stepped(sign float32) float32 {
	span := float64(w.Max.Or(1) - w.Min)
	value, step := float64(w.Value), cmp.Or(float64(w.Step), span/defaultSteps)
	if sign < 0 && w.Value >= w.Max.Or(1) && step > 0 {
		// Max may be less than a step above the value before it, so count back from the whole step at or above Max.
		const tolerance = 1e-6 // for a Step such as 0.01, which a float32 cannot hold exactly
		value = float64(w.Min) + float64(math.Ceil(span/step*(1-tolerance))*step)
	}
	return w.snap(value+float64(float64(sign)*step), step)
}

func (slider) set(n *node, value float32) {
	n.setValue(n.widget.snap(float64(value), float64(n.widget.Step)), "")
}

// snap rounds a value to a whole number of steps from the widget's Min, and limits it to the widget's range.
// A value at or above Max gives Max, even if that is not a whole number of steps. A step of 0 rounds nothing.
func (w *Widget) snap(value, step float64) float32 {
	low, high := float64(w.Min), float64(w.Max.Or(1))
	if step > 0 && value < high {
		value = low + float64(math.Round((value-low)/step)*step)
	}
	return float32(min(max(value, low), high))
}
