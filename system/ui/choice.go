package ui

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/ui/internal/flex"
)

// Choice describes a caption and one of several options, through which the player steps. Its value is the option's index.
func Choice[I Int](text string, selected I, options ...string) Element {
	return withIndex(Of(Widget{Kind: KindChoice, Text: text, Options: options}), selected)
}

type choice struct{ control }

// arrowsEms is the width, in ems, that a choice's two arrows take together.
const arrowsEms = 2.5

// optionsWidth returns the width of a choice's longest option, between its arrows.
func optionsWidth(n *node) (width float32) {
	for _, option := range n.widget.Options {
		width = max(width, n.measureText(n.text(option)).Width)
	}
	return width + n.ems(arrowsEms)
}

func (choice) measure(n *node, width float32) flex.Size {
	return measureCaptioned(n, width, optionsWidth(n))
}

func (choice) drawShapes(p *painter, n *node) {
	p.control(n)
	part, reach := valueBox(n, optionsWidth(n)), n.ems(0.3)
	y := -part.centre()[1]
	p.pen.Smooth = true
	arrow := func(tip, back float32) {
		p.pen.Polyline([]mgl32.Vec2{{back, y + reach}, {tip, y}, {back, y - reach}}, n.ems(0.125), cmp.Or(n.widget.Color, n.theme().Accent))
	}
	arrow(part.left+reach, part.left+reach+reach)
	arrow(part.right-reach, part.right-reach-reach)
}

func (choice) drawText(p *painter, n *node) {
	p.captionBeside(n, optionsWidth(n))
	b := valueBox(n, optionsWidth(n))
	p.text(b, centred, n.elidedText(n.widget.option(n.widget.Index()), b.width()-n.ems(arrowsEms)))
}

// click steps back if it is near the left arrow, and otherwise forwards.
func (k choice) click(n *node, at *mgl32.Vec2) {
	d := direction{x: 1}
	if at != nil && abs(at[0]-valueBox(n, optionsWidth(n)).left-n.ems(0.5)) < n.ems(1.25) {
		d.x = -1
	}
	k.step(n, d)
}

func (k choice) step(n *node, d direction) bool {
	if count := len(n.widget.Options); d.x != 0 && count > 0 {
		n.play(n.theme().FocusSound)
		k.set(n, float32((n.widget.Index()+int(d.x)+count)%count))
	}
	return d.x != 0
}

func (choice) set(n *node, value float32) {
	if count := len(n.widget.Options); count > 0 {
		i := toIndex(value, count-1)
		n.setValue(float32(i), n.widget.Options[i])
	}
}
