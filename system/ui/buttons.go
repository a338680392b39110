package ui

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui/internal/flex"
)

// Button describes a button that calls a handler, which may be nil. If it is given children with [Element.With], it shows those in place of its text.
func Button[S String](text S, onClick Handler) Element {
	return withText(Of(Widget{Kind: KindButton}), text).OnClick(onClick)
}

// Toggle describes an on-or-off switch with a caption.
func Toggle[B Bool](text string, on B) Element {
	return bindValue(Of(Widget{Kind: KindToggle, Text: text}), sourceOf[bool](on), boolValue, Changed.On)
}

type button struct{ control }

func (button) measure(n *node, width float32) flex.Size { return n.measureWrapped(width) }

func (button) drawShapes(p *painter, n *node) { p.control(n) }

func (button) drawText(p *painter, n *node) {
	if len(n.children) == 0 {
		p.caption(n, render.AlignCenter)
	}
}

func (button) click(n *node, _ *mgl32.Vec2) {
	n.play(n.theme().ClickSound)
	if n.widget.Confirm != "" {
		ask(n.tree.c, n.widget.Confirm, n.id)
	} else {
		n.clicked(0)
	}
}

// clicked emits Clicked, and then removes the widget's root if the widget has Closes.
func (n *node) clicked(row int) {
	system.Emit(n.tree.c, Clicked{n.id, row})
	if n.widget.Closes {
		n.root.close()
	}
}

type toggle struct{ control }

const switchEms = 2

func (toggle) measure(n *node, width float32) flex.Size {
	return measureCaptioned(n, width, n.ems(switchEms))
}

func (toggle) drawText(p *painter, n *node) { p.captionBeside(n, n.ems(switchEms)) }

func (toggle) drawShapes(p *painter, n *node) {
	p.control(n)
	t, track := n.theme(), n.contentBox().withHeight(n.ems(1.125))
	track.left = track.right - n.ems(switchEms)
	knob := track.inset(padding(n.ems(0.1875), n.ems(0.1875)))
	if n.widget.On() {
		knob.left = knob.right - knob.height()
		p.rounded(track, 2*t.Radius, cmp.Or(n.widget.Color, t.Accent))
		p.rounded(knob, 2*t.Radius, t.Track)
	} else {
		knob.right = knob.left + knob.height()
		p.rounded(track, 2*t.Radius, t.Track)
		p.rounded(knob, 2*t.Radius, t.Text.WithAlpha(150))
	}
}

func (k toggle) click(n *node, _ *mgl32.Vec2) {
	n.play(n.theme().ClickSound)
	k.set(n, boolValue(!n.widget.On()))
}

func (toggle) set(n *node, value float32) { n.setValue(boolValue(value != 0), "") }
