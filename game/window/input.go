package window

import (
	"math"
	"runtime"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
)

// pixelsPerWheelNotch is how far browsers commonly scroll for one notch of a wheel.
const pixelsPerWheelNotch = 100

// inputPoller reads the keyboard, the mouse, the touch screen and the gamepads before
// each frame, and sends their state to the game as an input.Report.
type inputPoller struct {
	bus         *eventbus.Bus
	feed        *input.Feed
	display     *render.Display    // converts screen pixels to the game's logical coordinates
	focus       input.FocusChanged // the focus last posted to the game
	report      input.Report       // the latest report; its slices are reused
	justPressed []input.Level      // the keys and mouse buttons that went down during this frame
	touches     touchTracker
	text        *textPoller
	pads        gamepadSlots

	// Buffers for Ebitengine's lists, reused each frame.
	keys      []ebiten.Key
	connected []ebiten.GamepadID
}

func newInputPoller(g *game.Game, display *render.Display) *inputPoller {
	bus := g.EventBus()
	return &inputPoller{bus: bus, feed: input.NewFeed(bus), display: display, text: newTextPoller(bus, g.World(), display)}
}

// poll reports one frame's input. While the window lacks the focus, every control is reported as released.
func (d *inputPoller) poll() error {
	hidden := pageHidden()
	focused := ebiten.IsFocused() && !hidden
	r := &d.report
	*r = input.Report{Held: r.Held[:0], Touches: r.Touches[:0], Cursor: r.Cursor, Screen: d.display.LogicalSize(), Cancelled: !focused}
	d.readCursor()
	d.justPressed = d.justPressed[:0]
	d.connected = slices.DeleteFunc(ebiten.AppendGamepadIDs(d.connected[:0]), func(id ebiten.GamepadID) bool {
		return !ebiten.IsStandardGamepadLayoutAvailable(id)
	})
	d.pads.assign(d.connected)
	d.sendFocus(input.FocusChanged{Focused: focused, Hidden: hidden || !focused && ebiten.IsWindowMinimized()})
	touchEvents := d.touches.takeFrame()
	if err := d.text.poll(focused, len(d.touches.current.down) > 0 || ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)); err != nil {
		return err
	}
	if focused {
		d.readButtons()
		d.readPads()
		if err := d.sendTouches(touchEvents); err != nil {
			return err
		}
	}
	// A button may have been released and pressed again since the last frame. So that the game
	// sees both edges, a first report leaves out whatever has just gone down, and a second includes it.
	if len(d.justPressed) > 0 {
		if err := d.feed.Send(*r); err != nil {
			return err
		}
	}
	r.Held, r.Wheel = append(r.Held, d.justPressed...), readWheel()
	return d.feed.Send(*r)
}

// sendTouches sends a report for each of the frame's touch events, and leaves the fingers that are now down in d.report.
func (d *inputPoller) sendTouches(events []touchState) error {
	r := &d.report
	for _, e := range events {
		r.Touches, r.Cancelled = appendTouches(r.Touches[:0], e.down, d.display.Logical), e.cancelled
		if err := d.feed.Send(*r); err != nil {
			return err
		}
	}
	r.Touches, r.Cancelled = appendTouches(r.Touches[:0], d.touches.current.down, d.display.Logical), false
	return nil
}

// sendHidden reports, outside a frame, that the page is hidden and nothing is held.
func (d *inputPoller) sendHidden() error {
	d.sendFocus(input.FocusChanged{Hidden: true})
	return d.feed.Send(input.Report{Cursor: d.report.Cursor, Cancelled: true})
}

// sendFocus posts a change of focus. If the game's queue is full, the next frame tries again.
func (d *inputPoller) sendFocus(focus input.FocusChanged) {
	if focus != d.focus && eventbus.Post(d.bus, focus) == nil {
		d.focus = focus
	}
}

// readCursor leaves the cursor where it was while the screen has no size, since Ebitengine then gives NaN.
// It does so too while the cursor is captured.
func (d *inputPoller) readCursor() {
	x, y := ebiten.CursorPositionF()
	if !math.IsNaN(x+y) && !math.IsInf(x+y, 0) && ebiten.CursorMode() != ebiten.CursorModeCaptured {
		d.report.Cursor = d.display.Logical(mgl32.Vec2{float32(x), float32(y)})
	}
}

// readButtons adds each pressed key and mouse button to justPressed if it went down in this frame, and otherwise to the report.
// A tap shorter than a frame is not missed: Ebitengine counts a button as pressed for the frame in which it went down.
func (d *inputPoller) readButtons() {
	hold := func(c input.Control, justPressed bool) {
		if level := (input.Level{Control: c, Value: 1}); justPressed {
			d.justPressed = append(d.justPressed, level)
		} else {
			d.report.Held = append(d.report.Held, level)
		}
	}
	d.keys = inpututil.AppendPressedKeys(d.keys[:0])
	for _, key := range d.keys {
		if c, known := keyControl(key); known && !d.text.withholds(key) {
			hold(c, inpututil.IsKeyJustPressed(key))
		}
	}
	for i, c := range mouseButtons {
		if button := ebiten.MouseButton(i); ebiten.IsMouseButtonPressed(button) {
			hold(c, inpututil.IsMouseButtonJustPressed(button))
		}
	}
}

// readPads adds each gamepad's pressed buttons and deflected axes to the report.
func (d *inputPoller) readPads() {
	for i, pad := range d.pads {
		if !pad.occupied {
			continue
		}
		hold := func(c input.Control, value float64) {
			if value > 0 {
				d.report.Held = append(d.report.Held, input.Level{Control: c, Pad: i + 1, Value: float32(min(value, 1))})
			}
		}
		for button, c := range padButtons {
			hold(c, ebiten.StandardGamepadButtonValue(pad.id, ebiten.StandardGamepadButton(button)))
		}
		for axis, ends := range padAxes {
			value := ebiten.StandardGamepadAxisValue(pad.id, ebiten.StandardGamepadAxis(axis))
			hold(ends.negative, -value)
			hold(ends.positive, value)
		}
	}
}

// readWheel returns how far the mouse wheel turned in this frame, in notches to the right and up.
func readWheel() mgl32.Vec2 {
	left, up := ebiten.Wheel()
	notches := mgl32.Vec2{float32(0 - left), float32(up)} // subtracting from 0 avoids -0
	if runtime.GOOS == "js" {
		return notches.Mul(1.0 / pixelsPerWheelNotch)
	}
	return notches
}
