package ui

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

// redrawWatcher invalidates the retained drawings of widgets that show state from outside their
// components: a text field's caret, a rebinding row's controls and countdown, and a stick's knob.
type redrawWatcher struct {
	tree     *tree
	router   *router
	active   *activeWidget
	pointers *pointers

	// What the last frame showed.
	shownActive  activeWidget
	shownRebinds int
	shownOnPad   bool
}

// watchForRedraws runs a [redrawWatcher] for a scene before each frame is drawn.
func watchForRedraws(t *tree, r *router) {
	w := &redrawWatcher{tree: t, router: r, active: entity.Resource[activeWidget](t.world), pointers: entity.Resource[pointers](t.world)}
	system.On(t.c, func(system.Render) {
		w.checkActiveWidget()
		w.checkBindings()
		w.redrawHeldSticks()
	}, system.In(system.Input))
}

func (w *redrawWatcher) checkActiveWidget() {
	now := *w.active
	if n := w.tree.nodes[now.ID]; n != nil && n.widget.Kind == KindTextField {
		now.Ticks = int(boolValue(caretShows(n, w.active))) // a field looks different only when its caret blinks, not in every tick
	}
	if now == w.shownActive {
		return
	}
	for _, id := range [...]entity.ID{w.shownActive.ID, now.ID} {
		if n := w.tree.nodes[id]; n != nil {
			n.redraw()
		}
	}
	w.shownActive = now
}

// checkBindings redraws the rebinding rows if the bindings have changed, or if the player has picked up or put down a gamepad.
func (w *redrawWatcher) checkBindings() {
	onPad := w.tree.sources.input.LastDevice == input.DeviceGamepad
	if w.router.rebinds == w.shownRebinds && onPad == w.shownOnPad {
		return
	}
	w.shownRebinds, w.shownOnPad = w.router.rebinds, onPad
	for _, n := range w.tree.all {
		if n.widget.Kind == KindRebind {
			n.redraw()
		}
	}
}

func (w *redrawWatcher) redrawHeldSticks() {
	for _, p := range w.pointers.Presses {
		if n := w.tree.nodes[p.Widget]; n != nil && n.widget.Kind == KindStick {
			n.redraw()
		}
	}
}
