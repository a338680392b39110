package ui

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/enum"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/ui/internal/flex"
)

// Kind says what a [Widget] is. Files write it as column, button, virtual-list and so on.
type Kind uint8

// The kinds of widget. The function of the same name, such as [Button], describes each.
const (
	KindColumn Kind = iota
	KindRow
	KindPanel
	KindDialog
	KindList
	KindLabel
	KindTitle
	KindImage
	KindBar
	KindButton
	KindToggle
	KindSlider
	KindChoice
	KindVirtualList
	KindTextField
	KindRebind
	KindStick
	KindTouchButton
)

var (
	kindNames = []string{
		"column", "row", "panel", "dialog", "list", "label", "title", "image", "bar", "button", "toggle", "slider", "choice", "virtual-list",
		"text-field", "rebind", "stick", "touch-button",
	}
	kinds = [...]behaviour{
		KindColumn: column{}, KindRow: row{}, KindPanel: panel{}, KindDialog: dialog{}, KindList: list{},
		KindLabel: label{}, KindTitle: title{}, KindImage: picture{}, KindBar: bar{},
		KindButton: button{}, KindToggle: toggle{}, KindSlider: slider{}, KindChoice: choice{}, KindVirtualList: virtualList{},
		KindTextField: textField{}, KindRebind: rebind{}, KindStick: stick{}, KindTouchButton: touchButton{},
	}
)

func (k Kind) String() string { return enum.Name(k, kindNames, "Kind") }

// MarshalText returns the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a kind's name.
func (k *Kind) UnmarshalText(name []byte) error {
	return enum.Parse(k, name, kindNames, "a kind of widget")
}

// behaviour is all that differs between kinds of widget. An implementation embeds [inert] and has no fields, since whatever
// a widget remembers must be game state. If that state is outside the Widget, a change to it must call [node.redraw].
type behaviour interface {
	traits() traits

	// style sets the kind's defaults, which the widget's Layout then overrides.
	style(n *node, s *flex.Style)
	// measure returns the size of the content of a widget with no children; see [flex.Measure].
	measure(n *node, width float32) flex.Size
	// contentHeight returns how tall a widget that scrolls would be if it showed everything.
	contentHeight(n *node) float64

	// A root draws the shapes of all its widgets and then all their text, which makes two batches and not two for each widget.
	// Both calls are retained until the widget or its node's highlight changes.
	drawShapes(p *painter, n *node)
	drawText(p *painter, n *node)

	// grab is called when a pointer goes down on the widget. If it returns true, drag is called then and at
	// each move until the release. Otherwise a move may scroll an ancestor, and a release on the widget clicks it.
	// Inside a scroller, a finger's drag waits until it is clear that the finger is not scrolling; see [undecided].
	grab(n *node, at mgl32.Vec2) bool
	drag(n *node, at mgl32.Vec2)
	// click is called for a pointer's click, with its position, and with nil for the confirming key.
	click(n *node, at *mgl32.Vec2)
	// capture shows the focused widget every control, before navigation does. It returns true to keep the control from navigation.
	capture(n *node, e input.RawControl) bool
	// step offers the focused widget a direction. If it returns false, the focus moves.
	step(n *node, d direction) bool
	// set gives the widget a value as the player would.
	set(n *node, value float32)
}

// traits is a set of facts about a kind of widget.
type traits uint8

const (
	solid       traits = 1 << iota // it keeps pointers from whatever is beneath
	interactive                    // pointers press it, and it can have the focus
	scrolls                        // it clips and scrolls content that is too tall
	touchOnly                      // it is hidden unless the player last used the touch screen
)

// inert is the behaviour of a widget that has no size, shows only its Background and ignores input.
type inert struct{}

func (inert) traits() traits                       { return 0 }
func (inert) style(*node, *flex.Style)             {}
func (inert) measure(*node, float32) flex.Size     { return flex.Size{} }
func (inert) contentHeight(n *node) float64        { return float64(n.flex.ContentSize().Height) }
func (inert) drawShapes(p *painter, n *node)       { p.background(n) }
func (inert) drawText(*painter, *node)             {}
func (inert) grab(*node, mgl32.Vec2) bool          { return false }
func (inert) drag(*node, mgl32.Vec2)               {}
func (inert) click(*node, *mgl32.Vec2)             {}
func (inert) capture(*node, input.RawControl) bool { return false }
func (inert) step(*node, direction) bool           { return false }
func (inert) set(*node, float32)                   {}
