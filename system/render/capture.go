package render

import (
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
)

// capture holds the calls of [Display.Capture] that wait for the next frame.
type capture struct {
	callbacks []func(*List, error)
	drawing   bool // a frame is being drawn for the callbacks alone, outside Draw
	wasIdle   bool // before that frame, no renderer was tracking ticks (copying transforms on each, to interpolate)
}

// Capture has the next frame of the display's game drawn, whether or not [Display.Draw] runs it, and
// passes show what Draw would return. The list is good only during that call, which must not change
// the game. It lets a tool see a game whose loop belongs to a window or to Start. Call it between frames or from Do.
func (d *Display) Capture(bus *eventbus.Bus, show func(*List, error)) {
	d.capture.callbacks = append(d.capture.callbacks, show)
	d.finishCaptureOn(bus)
}

// finishCaptureOn ends the frame of a capture after the next Render on a bus, or after the local game's if that draws too.
func (d *Display) finishCaptureOn(bus *eventbus.Bus) {
	eventbus.Subscribe(bus, func(system.Render) { // after every system
		if d.drawing || !d.shouldDraw() {
			return
		}
		if d.localBus != nil && bus != d.localBus {
			d.finishCaptureOn(d.localBus)
			return
		}
		_, _ = d.finishFrame() // the callbacks receive the result
		if d.capture.drawing = false; d.capture.wasIdle {
			for _, r := range d.renderers {
				r.stopTracking() // tracking every tick costs more than a fresh copy now and then
			}
		}
	}, eventbus.Once())
}

// shouldDraw reports whether the Render event in progress is to be drawn. If a capture
// is waiting and Draw did not run this frame, the first call begins a frame for the capture.
func (d *Display) shouldDraw() bool {
	if c := &d.capture; !d.drawing && !c.drawing && len(c.callbacks) > 0 {
		c.drawing, c.wasIdle = true, len(d.renderers) == 0
		d.beginFrame()
	}
	return d.drawing || d.capture.drawing
}
