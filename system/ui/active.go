package ui

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

// activeWidget is the resource that says which widget has taken over the input, if any: a text field that is being
// edited, or a rebinding row that waits for a control. Its fields are exported so that saved games include them.
type activeWidget struct {
	ID    entity.ID
	Ticks int // since it was activated, or the player last did something to it

	Edit  edit   `entity:"unhashed"` // for a text field
	Taken string `entity:"unhashed"` // for a rebinding row, the action that has the control that the player last tried
}

// activatable is the behaviour of a kind of widget that can be the [activeWidget].
type activatable interface {
	// activeTick is called as each tick begins.
	activeTick(n *node, a *activeWidget)
	// activeControl and activePointer see input before the rest of the interface does, and return true to keep it from that.
	activeControl(n *node, a *activeWidget, e input.RawControl) bool
	activePointer(n *node, a *activeWidget, e input.RawPointer, over bool) bool
	// deactivated is called once the widget has been deactivated, with the state that it had.
	deactivated(n *node, a *activeWidget)
}

// active returns the widget's state if it is the active one, and otherwise nil.
func (n *node) active() *activeWidget {
	if a := entity.Resource[activeWidget](n.tree.world); a.ID == n.id {
		return a
	}
	return nil
}

// activate makes a widget the active one, if it is not already, and returns its state.
func (n *node) activate() *activeWidget {
	r := n.router()
	if r.active.ID != n.id {
		r.deactivate()
		r.active.ID = n.id
	}
	return r.active
}

// deactivate ends the activity of the active widget, if there is one.
func (r *router) deactivate() {
	was := *r.active
	*r.active = activeWidget{}
	if n := r.node(was.ID); n != nil {
		if kind, ok := n.kind.(activatable); ok {
			kind.deactivated(n, &was)
		}
	}
}

// activeNode returns the active widget, or nil. It first deactivates one that the player can no longer use,
// as when it has lost the focus, a dialog has covered it or its scene no longer runs.
func (r *router) activeNode() (*node, activatable) {
	if r.active.ID == 0 {
		return nil, nil
	}
	r.pullBindings()
	r.updateInTick()
	if n := r.reachable(r.active.ID); n != nil && (n.root.widget.HUD || r.keyboardScope().focus() == n) {
		if kind, ok := n.kind.(activatable); ok {
			return n, kind
		}
	}
	r.deactivate()
	return nil, nil
}

// activeTakesControl offers a control to the active widget, and reports whether that has taken it.
func (r *router) activeTakesControl(e input.RawControl) bool {
	n, kind := r.activeNode()
	return n != nil && kind.activeControl(n, r.active, e)
}

// activeTakesPointer is activeTakesControl for a pointer.
func (r *router) activeTakesPointer(e input.RawPointer) bool {
	n, kind := r.activeNode()
	return n != nil && kind.activePointer(n, r.active, e, r.hit(e.Position).pressTarget() == n)
}

// setupActiveWidget has the active widget ticked, and given the text that is typed.
func (r *router) setupActiveWidget(c *system.Context) {
	r.active = entity.Resource[activeWidget](c.World())
	autofocused := entity.Resource[autofocusedField](c.World())
	system.On(c, func(system.Began) { // in the Update phase, by when the running scenes have added their trees
		r.editAutofocusedField(autofocused)
		if n, kind := r.activeNode(); n != nil {
			r.active.Ticks++
			kind.activeTick(n, r.active)
		}
	})
	system.On(c, func(e input.Typed) {
		if n, _ := r.activeNode(); n != nil && n.widget.Kind == KindTextField {
			editorOf(n, r.active).typed(e)
		}
	})
}
