package render

import (
	"fmt"
	"slices"
	"sort"

	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render/internal/draworder"
	"github.com/diorama/diorama/transform"
)

// Space says what a [Pen]'s units are at first.
type Space uint8

// The spaces.
const (
	// World is the scene as its 2D camera sees it.
	World Space = iota
	// Screen is in logical pixels from the centre of the view, with Y up.
	Screen
)

// overlay is a function that was given to [OnDraw].
type overlay struct {
	scene string
	layer uint32 // the draw layer as an integer that sorts in the same order; see [draworder.Rank]
	space Space
	draw  func(*Pen)
}

// OnDraw has draw called in each frame that is drawn, to add to the list over
// the scene's entities of one layer. Unless the scene has the render [System], the frame returns an error.
// Like any Render handler, draw must not change the simulation.
func OnDraw(c *system.Context, layer transform.DrawLayer, space Space, draw func(*Pen), opts ...system.Option) {
	if draw == nil || space > Screen {
		c.Fail(fmt.Errorf("%w: OnDraw needs a function, and World or Screen", ErrInvalid))
		return
	}
	d, o := DisplayOf(c.World()), &overlay{c.Scene(), draworder.Rank(float32(layer)), space, draw}
	system.On(c, func(system.Render) {
		if d.shouldDraw() {
			d.fail(checkSystem(c, "OnDraw"))
			after := sort.Search(len(d.overlays), func(i int) bool { return d.overlays[i].layer > o.layer })
			d.overlays = slices.Insert(d.overlays, after, o)
		}
	}, append(opts[:len(opts):len(opts)], system.In(system.Input))...)
}
