package input

import (
	"slices"

	"github.com/diorama/diorama/eventbus"
)

// The timing of [ControlRepeat].
const (
	repeatDelayMillis = 400
	repeatsPerSecond  = 10
	editsPerSecond    = 30 // for a key while text is requested
)

// rawControl is a control, or an injected action, that went down and is not yet back at rest.
// A stick on its way back is up before it is at rest, and stays claimed meanwhile.
type rawControl struct {
	Name    string
	Pad     int
	Down    bool
	Claimed bool
	Ticks   int // how long it has been down and claimed, or blockedTicks
}

// changeCause says why the state of the devices differs from what the tracker knew.
type changeCause uint8

const (
	// byPlayer is ordinary input.
	byPlayer changeCause = iota
	// byCancel means that the player did not release what is no longer held, so a pointer ends with PointerCancel.
	byCancel
	// byRestore is byCancel after a restore. What is newly held was down before the restore, so no press is published for it.
	byRestore
)

func (s *State) rawControl(name string, pad int) *rawControl {
	for i := range s.Raw.Controls {
		if c := &s.Raw.Controls[i]; c.Name == name && c.Pad == pad {
			return c
		}
	}
	return nil
}

func (s *State) claimed(name string, pad int) bool {
	c := s.rawControl(name, pad)
	return c != nil && c.Claimed
}

// claim claims a control. If the game holds an action by it, the next resolveActions releases that.
func (s tracker) claim(c *rawControl) { c.Claimed, s.dirty = true, true }

// triggers reports whether a control has a name, or is bound to an action of that name.
func (s tracker) triggers(c rawControl, name string) bool {
	return c.Name == name || slices.ContainsFunc(s.bindings.Actions, func(b Binding) bool {
		return b.Action == name && b.accepts(Control(c.Name), c.Pad)
	})
}

func (s tracker) rawDown(name string) bool {
	return slices.ContainsFunc(s.Raw.Controls, func(c rawControl) bool { return c.Down && s.triggers(c, name) })
}

// appendRawLevels appends the level of each control and injected action, claimed or not. Fingers are not among them.
func (s tracker) appendRawLevels(levels []Level) []Level {
	levels = s.appendMergedLevels(levels, false)
	for _, e := range s.Injected {
		if !Control(e.Name).Valid() {
			levels = append(levels, Level{Control(e.Name), e.Player, e.Value})
		}
	}
	return levels
}

// scanControls brings Raw.Controls up to date with the devices and the injected input, and publishes each release and then each press.
func (s tracker) scanControls(why changeCause) {
	levels := s.appendRawLevels(make([]Level, 0, 4*MaxActive))
	level := func(c rawControl) float32 { return levelOf(levels, Level{Control: Control(c.Name), Pad: c.Pad}) }
	for i := 0; i < len(s.Raw.Controls); i++ { // by index, since a handler that publishes input changes the list
		if c := &s.Raw.Controls[i]; c.Down && level(*c) < releaseThreshold {
			c.Down = false
			s.publishControl(*c, ControlUp, why)
		}
	}
	s.Raw.Controls = slices.DeleteFunc(s.Raw.Controls, func(c rawControl) bool { return level(c) == 0 })
	// All the presses are noted before any is published, so that a handler finds Shift down if it went down in the same report.
	presses := make([]rawControl, 0, MaxActive)
	for _, l := range levels {
		c := s.rawControl(string(l.Control), l.Pad)
		if l.Value < pressThreshold || c != nil && c.Down {
			continue
		}
		pressed := rawControl{Name: string(l.Control), Pad: l.Pad, Down: true, Claimed: s.Text.Active && l.Control.Device() == DeviceKeyboard}
		if presses = append(presses, pressed); c != nil {
			*c = pressed
		} else {
			s.Raw.Controls = append(s.Raw.Controls, pressed)
		}
	}
	if why == byRestore {
		return
	}
	for _, c := range presses {
		s.useDevice(Control(c.Name).Device())
		s.publishControl(c, ControlDown, why)
	}
}

// publishControl publishes a press or a release. That of the left mouse button is a pointer's first.
func (s tracker) publishControl(c rawControl, phase ControlPhase, why changeCause) {
	if c.Name == string(mouseLeft) {
		pointerPhase := PointerDown
		if phase == ControlUp {
			pointerPhase = why.pointerEnd()
		}
		s.publishPointer(Pointer{}, pointerPhase, s.Raw.Pointer)
	}
	eventbus.Publish(s.bus, RawControl{c.Name, c.Pad, phase, s})
}

// repeatControls counts a tick for each claimed control that is down, and publishes the repeats that are due.
func (s tracker) repeatControls(tickRate int) {
	for i := 0; i < len(s.Raw.Controls); i++ {
		c := &s.Raw.Controls[i]
		if !c.Down || !c.Claimed || c.Ticks == blockedTicks {
			continue
		}
		rate := repeatsPerSecond
		if s.Text.Active && Control(c.Name).Device() == DeviceKeyboard {
			rate = editsPerSecond
		}
		late := c.Ticks - max(1, tickRate*repeatDelayMillis/1000)
		if c.Ticks++; late >= 0 && late%max(1, tickRate/rate) == 0 {
			eventbus.Publish(s.bus, RawControl{c.Name, c.Pad, ControlRepeat, s})
		}
	}
}

// finishRaw publishes RawDone, and takes in the virtual controls that its handlers hold.
func (s tracker) finishRaw(tick uint64) {
	raw := &s.Raw
	raw.NextVirtual = raw.NextVirtual[:0]
	wasBlocked := s.unblock() // a handler may block the same controls again
	eventbus.Publish(s.bus, RawDone{tick, s})
	if wasBlocked {
		s.resolveWithoutPresses()
	}
	if !slices.Equal(raw.Virtual, raw.NextVirtual) {
		raw.Virtual, s.dirty = append(raw.Virtual[:0], raw.NextVirtual...), true
	}
}
