package window

import (
	"math"
	"runtime"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
)

// browserNotch is how many pixels browsers commonly scroll for one notch of a wheel.
const browserNotch = 100

// devices tells a game of the keyboard, the mouse, the touch screen and the gamepads.
type devices struct {
	bus     *eventbus.Bus
	feed    *input.Feed
	display *render.Display
	focus   input.FocusChanged // the latest that was posted
	report  input.Report
	struck  []input.Level // the keys and mouse buttons that went down during this frame
	touches touchScreen
	pads    seats

	keys    []ebiten.Key
	plugged []ebiten.GamepadID
}

// send reports one frame's input. Without the focus, nothing is held.
func (d *devices) send() error {
	r := &d.report
	*r = input.Report{Held: r.Held[:0], Touches: r.Touches[:0], Cursor: r.Cursor}
	d.readCursor()
	defer d.touches.endFrame()
	d.struck = d.struck[:0]
	d.plugged = slices.DeleteFunc(ebiten.AppendGamepadIDs(d.plugged[:0]), func(id ebiten.GamepadID) bool {
		return !ebiten.IsStandardGamepadLayoutAvailable(id)
	})
	d.pads.assign(d.plugged)
	hidden := pageHidden()
	focused := ebiten.IsFocused() && !hidden
	d.sendFocus(input.FocusChanged{Focused: focused, Hidden: hidden || !focused && ebiten.IsWindowMinimized()})
	var landed []input.Touch
	if focused {
		d.readButtons()
		d.readPads()
		r.Touches, landed = appendTouches(r.Touches, d.touches.held, d.display.Logical), d.touches.fresh
	}
	// What was struck or touched is first reported up, in case it was let go and pressed again since the last frame.
	if len(d.struck) > 0 || len(landed) > 0 {
		if err := d.feed.Send(*r); err != nil {
			return err
		}
	}
	r.Held, r.Wheel = append(r.Held, d.struck...), wheel()
	r.Touches = appendTouches(r.Touches, landed, d.display.Logical)
	return d.feed.Send(*r)
}

// sendHidden reports, outside a frame, that the page is hidden and nothing is held.
func (d *devices) sendHidden() error {
	d.sendFocus(input.FocusChanged{Hidden: true})
	return d.feed.Send(input.Report{Cursor: d.report.Cursor})
}

// sendFocus posts a change of focus. If the game's queue is full, the next frame tries again.
func (d *devices) sendFocus(now input.FocusChanged) {
	if now != d.focus && eventbus.Post(d.bus, now) == nil {
		d.focus = now
	}
}

// readCursor leaves the cursor where it was while the screen has no size, since Ebitengine then gives NaN.
func (d *devices) readCursor() {
	x, y := ebiten.CursorPositionF()
	if !math.IsNaN(x+y) && !math.IsInf(x+y, 0) {
		d.report.Cursor = d.display.Logical(mgl32.Vec2{float32(x), float32(y)})
	}
}

// readButtons misses no tap: Ebitengine counts a button as pressed for the frame in which it went down.
func (d *devices) readButtons() {
	hold := func(c input.Control, struck bool) {
		if level := (input.Level{Control: c, Value: 1}); struck {
			d.struck = append(d.struck, level)
		} else {
			d.report.Held = append(d.report.Held, level)
		}
	}
	d.keys = inpututil.AppendPressedKeys(d.keys[:0])
	for _, key := range d.keys {
		if c, known := keyControl(key); known {
			hold(c, inpututil.IsKeyJustPressed(key))
		}
	}
	for i, c := range mouseButtons {
		if button := ebiten.MouseButton(i); ebiten.IsMouseButtonPressed(button) {
			hold(c, inpututil.IsMouseButtonJustPressed(button))
		}
	}
}

func (d *devices) readPads() {
	for i, pad := range d.pads {
		if !pad.taken {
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

// wheel returns this frame's turn in notches, to the right and up.
func wheel() mgl32.Vec2 {
	left, up := ebiten.Wheel()
	turn := mgl32.Vec2{float32(0 - left), float32(up)}
	if runtime.GOOS == "js" {
		return turn.Mul(1.0 / browserNotch)
	}
	return turn
}

// seats numbers the gamepads. Each takes the lowest free seat, and keeps it until it is unplugged.
type seats [input.MaxPlayers]seat

type seat struct {
	id    ebiten.GamepadID
	taken bool
}

func (s *seats) assign(plugged []ebiten.GamepadID) {
	for i := range s {
		if !slices.Contains(plugged, s[i].id) {
			s[i] = seat{}
		}
	}
	for _, id := range plugged {
		if free := slices.Index(s[:], seat{}); free >= 0 && !slices.Contains(s[:], seat{id, true}) {
			s[free] = seat{id, true}
		}
	}
}
