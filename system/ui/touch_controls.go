package ui

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui/internal/flex"
	"github.com/diorama/diorama/transform/fmath"
)

// TouchControls describes a root with a [Stick] for left, right, up and down in the bottom left corner, and a
// [TouchButton] for each action in the bottom right one, the first nearest to the thumb. Give it to [HUD].
func TouchControls(actions ...string) Element {
	buttons := Row().Wrap().Justify(End).Gap(touchGap)
	for _, action := range slices.Backward(actions) {
		buttons = buttons.With(TouchButton(action, action))
	}
	return Row(Stick("left", "right", "up", "down"), buttons).At(Fill).Justify(SpaceBetween).Align(End).Padding(touchGap, touchGap).HUD()
}

// Stick describes an on-screen analog stick, which holds four actions as strongly as it is pushed towards each.
//
// Touch controls show only while the last device used is the touch screen, and their size follows the screen's.
// Each finger works by itself, and keeps its control until it lifts. It does not also reach the game as the control Touch.
func Stick(left, right, up, down string) Element {
	return Of(Widget{Kind: KindStick, Options: []string{left, right, up, down}, Layout: Layout{Shrink: optional.Of(0)}}).HUD()
}

// TouchButton describes a round on-screen button that holds an action while a finger is on it. It shows when a [Stick] does.
func TouchButton(caption, action string) Element {
	return Of(Widget{Kind: KindTouchButton, Text: caption, Entry: Entry{Action: action}, Layout: Layout{Shrink: optional.Of(0)}}).HUD()
}

// stickDirections has the direction of each of a stick's Options.
var stickDirections = [...]mgl32.Vec2{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}

const (
	touchGap = 14
	// A touch button is this share of the screen's shorter side. On a phone, that is 12 to 15 mm.
	touchButtonShare = 0.2
	// maxTouchButtonPixels limits it while logical pixels are those of the desktop or the page, so that it is not huge on a tablet.
	maxTouchButtonPixels = 88

	// A stick's sizes, in widths of a touch button: the side of its box, the radius of its ring, how far its knob moves, and the
	// knob's radius. The box is well larger than the ring, since the player presses it without looking.
	stickSide, stickRing, stickTravel, stickKnob = 2.4, 0.9, 0.6, 0.4
	// stickDeadZone is the part of a stick's travel that counts as rest.
	stickDeadZone = 0.15
)

// touchButtonWidth returns the width of a touch button.
func touchButtonWidth(n *node) float32 {
	s := &n.tree.settings
	pixels := float32(touchButtonShare * float32(min(s.screen.X, s.screen.Y)))
	if !s.fixedResolution {
		pixels = min(pixels, maxTouchButtonPixels)
	}
	return pixels / s.scale
}

// touchTaps is the resource that lists the touch buttons on which a finger has landed since the last tick.
// Each holds its action for a tick, even if the finger has lifted already. The field is exported so that saved games include it.
type touchTaps struct{ Buttons []entity.ID }

// holdTouchControls gives the game the actions that fingers hold.
func (r *router) holdTouchControls(e input.RawDone, taps *touchTaps) {
	for _, id := range taps.Buttons {
		if n := r.reachable(id); n != nil {
			n.fail(e.Hold(n.widget.Action, n.widget.Player, 1))
		}
	}
	taps.Buttons = nil
	for _, p := range r.pointers.Presses {
		switch n := r.reachable(p.Widget); {
		case n == nil:
		case n.widget.Kind == KindTouchButton:
			n.fail(e.Hold(n.widget.Action, n.widget.Player, 1))
		case n.widget.Kind == KindStick:
			push := stickPush(n, p.At)
			if length := fmath.Len2(push); length > stickDeadZone {
				push = fmath.Mul2(push, (length-stickDeadZone)/(1-stickDeadZone)/length)
				for i, d := range stickDirections {
					n.fail(e.Hold(n.widget.Options[i], n.widget.Player, min(max(fmath.Dot2(push, d), 0), 1)))
				}
			}
		}
	}
}

// stickPush returns how far a finger at a point pushes a stick, as a vector no longer than 1.
func stickPush(n *node, at mgl32.Vec2) mgl32.Vec2 {
	push := at.Sub(n.box.centre())
	length := max(fmath.Len2(push), touchButtonWidth(n)*stickTravel)
	return mgl32.Vec2{push[0] / length, push[1] / length}
}

// touchControl is the behaviour that sticks and touch buttons share.
type touchControl struct{ inert }

func (touchControl) traits() traits { return solid | interactive | touchOnly }

// disc draws a translucent circle with an outline, which shows on light and dark scenery alike.
func (touchControl) disc(p *painter, n *node, centre mgl32.Vec2, radius float32, lit bool) {
	t := n.theme()
	paint := render.Paint{Fill: cmp.Or(n.widget.Background, t.Track.WithAlpha(90)), Stroke: t.Text.WithAlpha(140), Width: outlineWidth}
	if accent := cmp.Or(n.widget.Color, t.Accent); lit {
		paint.Fill, paint.Stroke = accent.WithAlpha(130), accent
	}
	p.pen.Smooth = true
	p.pen.Circle(toPen(centre), radius, paint)
}

type stick struct{ touchControl }

func (stick) measure(n *node, _ float32) flex.Size {
	return flex.Size{Width: touchButtonWidth(n) * stickSide, Height: touchButtonWidth(n) * stickSide}
}

func (stick) grab(*node, mgl32.Vec2) bool { return true }

func (k stick) drawShapes(p *painter, n *node) {
	knob := n.box.centre()
	k.disc(p, n, knob, touchButtonWidth(n)*stickRing, false)
	presses := n.router().pointers.Presses
	i := slices.IndexFunc(presses, func(p press) bool { return p.Widget == n.id })
	if i >= 0 {
		push, travel := stickPush(n, presses[i].At), touchButtonWidth(n)*stickTravel
		knob = mgl32.Vec2{knob[0] + float32(push[0]*travel), knob[1] + float32(push[1]*travel)}
	}
	k.disc(p, n, knob, touchButtonWidth(n)*stickKnob, i >= 0)
}

type touchButton struct{ touchControl }

func (touchButton) measure(n *node, _ float32) flex.Size {
	return flex.Size{Width: touchButtonWidth(n), Height: touchButtonWidth(n)}
}

func (touchButton) grab(n *node, _ mgl32.Vec2) bool {
	taps := entity.Resource[touchTaps](n.tree.world)
	taps.Buttons = append(taps.Buttons, n.id)
	return true
}

func (k touchButton) drawShapes(p *painter, n *node) {
	k.disc(p, n, n.box.centre(), half(min(n.box.width(), n.box.height())-outlineWidth), n.highlight&pressed != 0)
}

func (touchButton) drawText(p *painter, n *node) {
	p.fittedText(n, n.box.inset(padding(float32(n.box.width()/8), 0)), n.text(n.widget.Text))
}
