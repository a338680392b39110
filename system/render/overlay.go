package render

import (
	"cmp"
	"fmt"
	"slices"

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
	scene sceneKey
	layer float32
	space Space
	draw  func(*Pen)
}

// OnDraw has draw called in each frame that is drawn, to add to the list over the scene's entities of one layer.
// With World, it is called for each of the scene's [Viewport]s too. Unless the scene has the render [System], the frame returns an error.
// Like any Render handler, draw must not change the simulation.
func OnDraw(c *system.Context, layer transform.DrawLayer, space Space, draw func(*Pen), opts ...system.Option) {
	if err := checkOverlay(space, draw); err != nil {
		c.Fail(err)
		return
	}
	system.On(c, func(system.Render) { DrawOnce(c, layer, space, draw) }, append(opts[:len(opts):len(opts)], system.In(system.Input))...)
}

// DrawOnce is [OnDraw] for the frame in progress alone, for a system that does not know its layers in advance.
// Call it from a handler of Render in a phase before React. It does nothing in a frame that is not drawn.
func DrawOnce(c *system.Context, layer transform.DrawLayer, space Space, draw func(*Pen)) {
	d := DisplayOf(c.World())
	if !d.shouldDraw() {
		return
	}
	if err := cmp.Or(checkOverlay(space, draw), checkSystem(c, "DrawOnce or OnDraw")); err != nil {
		d.fail(err)
		return
	}
	d.overlays, d.overlaysSorted = append(d.overlays, overlay{sceneOf(c), float32(layer), space, draw}), false
}

// sortOverlays puts the frame's overlays in order of their layers. Within a layer they stay in the order in which they were added.
func (d *Display) sortOverlays() {
	if !d.overlaysSorted {
		slices.SortStableFunc(d.overlays, func(a, b overlay) int { return cmp.Compare(draworder.Rank(a.layer), draworder.Rank(b.layer)) })
		d.overlaysSorted = true
	}
}

func checkOverlay(space Space, draw func(*Pen)) error {
	if draw == nil || space > Screen {
		return fmt.Errorf("%w: OnDraw and DrawOnce need a function, and World or Screen", ErrInvalid)
	}
	return nil
}
