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

func (slider) measure(n *node, _ float32) flex.Size { return measureCaptioned(n, n.ems(sliderEms)) }

// sliderTrack returns the line along which the knob's centre moves.
func sliderTrack(n *node) box {
	return partBox(n, n.ems(sliderEms)).inset(padding(n.ems(0.5), 0)).withHeight(n.ems(0.375))
}

func (slider) drawShapes(p *painter, n *node) {
	p.control(n)
	t, track := n.theme(), sliderTrack(n)
	p.rounded(track, t.Radius, t.Track)
	track.right = track.left + float32(n.widget.share()*track.width())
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
	w := &n.widget
	step := cmp.Or(float64(w.Step), float64(w.Max.Or(1)-w.Min)/defaultSteps)
	if d.x != 0 && n.change(w.snap(float64(w.Value)+float64(float64(d.x)*step), step), "") {
		n.play(n.theme().FocusSound)
	}
	return d.x != 0
}

func (slider) set(n *node, value float32) {
	n.change(n.widget.snap(float64(value), float64(n.widget.Step)), "")
}

// snap returns the nearest value in a widget's range that is a whole number of steps from its Min, or is its Max. A step of 0 allows any.
func (w *Widget) snap(value, step float64) float32 {
	low, high := float64(w.Min), float64(w.Max.Or(1))
	if step > 0 && value < high {
		value = low + float64(math.Round((value-low)/step)*step)
	}
	return float32(min(max(value, low), high))
}
