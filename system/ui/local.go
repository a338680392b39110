package ui

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

// Send returns a [Handler] for a local widget, which sends the simulation a command from this machine's first player; see input.Send.
func Send[E any](command E) Handler {
	return func(c *system.Context) error { return input.Send(c, 1, command) }
}

// isPassive reports whether the tree is simulated, while the devices belong to a local game. That may be the game of
// another machine, or one that was recorded. Its layout then follows this player's screen, so no game state may depend on it.
func (t *tree) isPassive() bool {
	return t.world.Simulation() == t.world && (t.sources.input.Remote.Framed || input.DevicesOf(t.world) != t.sources.input)
}

// takesInput reports whether a widget is of no use without the devices.
func (w *Widget) takesInput() bool {
	return kinds[w.Kind].traits()&interactive != 0 || w.Kind == KindDialog || w.Cancellable || w.Closes
}

// checkPassive fails the game if a tree that gets no input has a widget that needs some.
func (t *tree) checkPassive() {
	if t.allPassive || !t.isPassive() {
		return
	}
	for _, n := range t.all {
		if n.widget.takesInput() {
			n.fail(fmt.Errorf("%w: the devices belong to the local game, so the simulated %v %q gets no input: "+
				"move it into scene.Local or game.Local, and have it act on the simulation with input.Send", ErrInvalid, n.widget.Kind, n.widget.Text))
			return
		}
	}
	t.allPassive = true
}

// run adds a tree to those that run in this tick, above all whose level is not higher. Only in a local game do the levels of
// running scenes differ: the local halves go on running under the other local scenes.
func (r *router) run(t *tree) {
	at := len(r.running)
	for t.world.Simulation() != t.world && at > 0 && r.running[at-1].level() > t.level() {
		at--
	}
	r.running = slices.Insert(r.running, at, t)
}

// isCovered reports whether a running tree's menus and dialogs are out of use, because a local scene above it has a menu or a dialog.
func (r *router) isCovered(t *tree) bool {
	for _, other := range slices.Backward(r.running) {
		if other == t || other.level() <= t.level() {
			break
		}
		if s := other.topScope(); s.dialog != nil || s.focus() != nil {
			return true
		}
	}
	return false
}
