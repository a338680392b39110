package render

import (
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
)

// capture is the requests for the next frame.
type capture struct {
	shows []func(*List, error)
	begun bool // the frame is being drawn for them alone, outside Draw
	idle  bool // no painter was following the game before that
}

// Capture has the next frame of the display's game drawn, whether or not [Display.Draw] runs it, and
// passes show what Draw would return. The list is good only during that call, which must not change
// the game. It lets a tool see a game whose loop belongs to a window or to Start. Call it between frames or from Do.
func (d *Display) Capture(bus *eventbus.Bus, show func(*List, error)) {
	d.capture.shows = append(d.capture.shows, show)
	eventbus.Subscribe(bus, func(system.Render) { // after every system
		if d.drawing || !d.draws() {
			return
		}
		d.finish()
		if d.capture.begun = false; d.capture.idle {
			for _, p := range d.painters {
				p.stop() // following every tick costs more than a fresh copy now and then
			}
		}
	}, eventbus.Once())
}

// draws reports whether the Render in progress is to be drawn.
func (d *Display) draws() bool {
	if c := &d.capture; !d.drawing && !c.begun && len(c.shows) > 0 {
		c.begun, c.idle = true, len(d.painters) == 0
		d.begin()
	}
	return d.drawing || d.capture.begun
}

func (c *capture) deliver(list *List, err error) {
	shows := c.shows
	c.shows = nil
	for _, show := range shows {
		show(list, err)
	}
}
