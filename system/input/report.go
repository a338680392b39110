package input

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
)

// MaxHeld limits the controls in a [Report], and also its touches.
const MaxHeld = 512

// Report is the posted event that gives the whole state of the devices at one
// moment. A back end sends it through a [Feed]. A bad one fails the game.
type Report struct {
	// Held lists the controls that are not at rest, each once. It leaves out Touch and the wheel.
	Held []Level
	// Cursor is in the logical screen's pixels, from its top left corner, with Y down. It may lie outside.
	Cursor mgl32.Vec2
	// Wheel is how far the mouse wheel has turned since the last report. Up and right are positive.
	Wheel mgl32.Vec2
	// Touches are the fingers on the screen, oldest first.
	Touches []Touch
	// Cancelled says that the fingers and the mouse button that have gone since the last report were not released by the
	// player: the browser took a touch for itself, or the window lost the focus. They end with [PointerCancel].
	Cancelled bool `entity:"unhashed"`
	// Screen is the size of the logical screen. Zero leaves it as it was.
	Screen image.Point `entity:"unhashed"`

	// Before is what the devices held at the report before this one. A [Feed] sets it, so
	// that a key which is held through a restore or a load is not taken for a new press.
	Before []Level
	// Repeated marks the report with which a [Feed] repeats its last one after a restore. Where the restored
	// pointers differ from it, the player did nothing: none goes down, and those that have gone are cancelled.
	Repeated bool `entity:"unhashed"`
}

// Level is how far one control is from rest.
type Level struct {
	Control Control
	Pad     int     // from 1 for a gamepad's control; otherwise 0
	Value   float32 // from 0 to 1, before any dead zone
}

// Touch is a finger on the screen.
type Touch struct {
	ID       int        // the same for as long as the finger is down
	Position mgl32.Vec2 // like a cursor's
}

// Injected is the posted event with which tests and scripts
// hold an action or a control, beside what the devices hold. A bad one fails the game.
type Injected struct {
	Name   string  // a bound action or a control
	Player int     // the action's player or the control's gamepad; 0 means 1
	Value  float32 // from 0, which lets go, to 1
}

// CursorMoved is the posted event with which tests and scripts place the cursor.
type CursorMoved struct{ Position mgl32.Vec2 }

func (r *Report) validate() error {
	if n := max(len(r.Held), len(r.Touches), len(r.Before)-1); n > MaxHeld { // Before may also have Touch
		return fmt.Errorf("%w: a report has %d controls or touches, and the limit is %d", ErrInvalid, n, MaxHeld)
	}
	if err := cmp.Or(checkLevels(r.Held), checkLevels(r.Before)); err != nil {
		return err
	}
	if min(r.Screen.X, r.Screen.Y) < 0 {
		return fmt.Errorf("%w: the screen's size is %v", ErrInvalid, r.Screen)
	}
	for _, t := range r.Touches {
		if err := checkPoint(t.Position); err != nil {
			return err
		}
	}
	return cmp.Or(checkPoint(r.Cursor), checkPoint(r.Wheel))
}

func checkLevels(levels []Level) error {
	for _, l := range levels {
		if err := cmp.Or(l.Control.validate(), checkNumber("pad", l.Pad), checkValue(l.Value)); err != nil {
			return fmt.Errorf("control %q: %w", l.Control, err)
		}
		if l.Control.onPad() != (l.Pad > 0) {
			return fmt.Errorf("control %q: %w: the pad is %d, and must be 0 unless it is a gamepad's", l.Control, ErrInvalid, l.Pad)
		}
	}
	return nil
}

// appendHeld appends Held, and the control Touch if a finger is down.
func (r *Report) appendHeld(levels []Level) []Level {
	if levels = append(levels, r.Held...); len(r.Touches) > 0 {
		return append(levels, Level{touchControl, 0, 1})
	}
	return levels
}

// checkPoint refuses NaN and infinity. The sum of two finite float32 values is always finite as a float64.
func checkPoint(p mgl32.Vec2) error {
	if sum := float64(p[0]) + float64(p[1]); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return fmt.Errorf("%w: the position %v is not finite", ErrInvalid, p)
	}
	return nil
}

// Inject posts an event to the game's bus, or returns the error with which it would fail the game.
func (s *State) Inject(bus *eventbus.Bus, e Injected) error {
	if err := s.checkInjected(e, s.ownSettings().bindings); err != nil {
		return err
	}
	return eventbus.Post(bus, e)
}

// checkInjected returns the error with which an event would fail the game, or nil.
func (s *State) checkInjected(e Injected, b *Bindings) error {
	err := cmp.Or(checkNumber("player", e.Player), checkValue(e.Value))
	// An injected action can be released even if it is no longer bound.
	if err != nil || e.Value == 0 && slices.ContainsFunc(s.Injected, func(o Injected) bool { return o.Name == e.Name }) {
		return err
	}
	return b.checkName(e.Name)
}

func (l Level) sameControl(o Level) bool { return l.Control == o.Control && l.Pad == o.Pad }

// levelOf returns the value that a list has for l's control and gamepad, or 0.
func levelOf(levels []Level, l Level) float32 {
	if i := slices.IndexFunc(levels, l.sameControl); i >= 0 {
		return levels[i].Value
	}
	return 0
}
