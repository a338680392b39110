package ui

import (
	"slices"

	"github.com/diorama/diorama/system/internal/intrinsic"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

// router gives input to the widgets of all running scenes. A game has one
// router, not one for each scene, since each key or click must go to the top interface alone.
type router struct {
	running  []*tree // of the scenes that run in this tick, from the bottom up
	showing  []*tree // of the scenes that are drawn in this frame, paused ones included
	pointers *pointers
	active   *activeWidget
	acted    bool // a widget has been clicked, submitted or cancelled in this tick
	rebinds  int  // counts the changes of the bindings, for drawing only
}

// setupRouter sets up the game-wide half of the system.
func setupRouter(c *system.Context) error {
	r := entity.Transient[router](c.World())
	r.pointers = entity.Resource[pointers](c.World())
	input.KeepResource[pointers](c.World()) // or a rewind would drop the finger on its button, and bring back one that has lifted
	r.setupActiveWidget(c)
	if c.IsLocal() { // tests and scripts post these to the game, as they do the devices' events
		intrinsic.TakePosted[SetValue](c)
		intrinsic.TakePosted[ScrollTo](c)
	}
	input.WatchBindings(c.World(), func() { r.rebinds++ })
	taps := entity.Resource[touchTaps](c.World())
	system.On(c, func(e input.RawDone) {
		if r.updateInTick(); r.dialog() != nil {
			e.Block()
		}
		r.holdTouchControls(e, taps)
	})
	reset := func() {
		clear(r.running)
		r.running, r.acted = r.running[:0], false
	}
	system.On(c, func(system.Began) { reset() }, system.In(system.Input)) // each scene's system then adds its tree
	system.On(c, func(system.Restored) { reset() })
	system.On(c, func(system.Render) {
		clear(r.showing)
		r.showing = r.showing[:0]
	}, system.In(system.Input))
	system.On(c, func(e input.RawPointer) {
		if e.Phase != input.PointerMove {
			r.pullBindings()
		}
		if r.updateInTick(); !r.activeTakesPointer(e) {
			r.updateInTick() // leaving a text field may have changed it
			r.pointer(e)
		}
	})
	system.On(c, func(e input.RawControl) {
		if e.Phase != input.ControlUp {
			r.pullBindings()
		}
		if r.updateInTick(); r.activeTakesControl(e) {
			return
		}
		modal := r.dialog() != nil // the control may close it
		if s := r.keyboardScope(); s.tree != nil {
			if s.control(e); e.Claimed() && input.Control(e.Name).Device() != input.DeviceMouse {
				r.pointers.Hovered = 0 // so that only the focused widget is highlighted
			}
		}
		// The left button and the wheel are claimed as RawPointer events. Keep the other buttons from the game over a widget too.
		if e.Phase == input.ControlDown && (modal || (e.Name == "MouseRight" || e.Name == "MouseMiddle") && r.blocks(r.pointers.Mouse)) {
			e.Claim()
		}
	})
	return nil
}

// pullBindings reads the bindings of each running scene. It comes before any input that can change a widget, since the
// bound values may have changed since the last React phase: by a load, between ticks, or in an earlier handler of this tick.
func (r *router) pullBindings() {
	for _, t := range r.running {
		t.pullBindings()
	}
}

// updateInTick updates the tree of each running scene. It changes game state, so only a tick may call it.
func (r *router) updateInTick() {
	for _, t := range r.running {
		t.updateInTick()
	}
}

// mayAct reports whether a click, a submission or a cancellation is the first of its tick. The caller drops any later one,
// since the player made it without seeing the result of the first, and a change of scene that the first asked for is still pending.
func (r *router) mayAct() bool {
	first := !r.acted
	r.acted = true
	return first
}

// click clicks the widget, subject to [router.mayAct]. The position is nil for the confirming key.
// A click that only starts the editing of a field, or the wait of a rebinding row, calls no handler and does not count.
func (n *node) click(at *mgl32.Vec2) {
	if _, onlyActivates := n.kind.(activatable); onlyActivates || n.router().mayAct() {
		n.kind.click(n, at)
	}
}

// dialog returns the top dialog, or nil if none is open.
func (r *router) dialog() *root {
	for _, t := range slices.Backward(r.running) {
		if s := t.topScope(); s.dialog != nil && !r.isCovered(t) {
			return s.dialog
		}
	}
	return nil
}

// keyboardScope returns the scope that has the keyboard and the gamepads: the top dialog,
// or else the menus of the highest scene that has a focusable widget or a root to cancel.
func (r *router) keyboardScope() scope {
	if d := r.dialog(); d != nil {
		return scope{d.tree, d}
	}
	for _, t := range slices.Backward(r.running) {
		if s := (scope{tree: t}); s.focus() != nil || s.cancellable() != nil {
			return s
		}
	}
	return scope{}
}

// menusReplaced reports whether a scene that was pushed over a tree's has a menu, which is then drawn in place of that tree's menus.
func (r *router) menusReplaced(t *tree) bool {
	return slices.ContainsFunc(r.showing, func(other *tree) bool {
		if other == t || other.level() <= t.level() {
			return false
		}
		other.update()
		return scope{tree: other}.focus() != nil
	})
}

// level returns the number of pushes at or below the tree's scene.
func (t *tree) level() int {
	level, _ := scene.StageOf(t.c).Level(t.c.Scene()) // a system's own scene exists
	return level
}

// node returns the node of a widget in a running scene, or nil.
func (r *router) node(id entity.ID) *node {
	for _, t := range slices.Backward(r.running) {
		if n := t.nodes[id]; n != nil && n.root != nil {
			return n
		}
	}
	return nil
}
