package ui

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
)

// scope is the widgets among which the focus moves: those of one dialog, or else of all a scene's roots that are not HUDs.
// The zero value has none.
type scope struct {
	tree   *tree
	dialog *root
}

// Focus gives the focus to a widget of the context's scene, even one that has just been spawned, and scrolls it into view
// on the next tick. If the widget cannot have the focus, the menu's default widget gets it.
func Focus(c *system.Context, widget entity.ID) {
	w, state, top := c.World(), system.State[sceneState](c), widget
	for entity.Has[Widget](w, w.Parent(top)) {
		top = w.Parent(top)
	}
	if state.Reveal = widget; !isDialog(w, top) {
		state.Focus = widget
	} else if i := slices.IndexFunc(state.Stack, func(e stackEntry) bool { return e.Root == top }); i >= 0 {
		state.Stack[i].Focus = widget
	} else {
		pushRoot(c, stackEntry{top, widget})
	}
}

func isDialog(w *entity.World, id entity.ID) bool {
	widget, _ := entity.Value[Widget](w, id)
	return widget.Kind == KindDialog
}

// pushRoot puts a root on top of its scene's stack.
func pushRoot(c *system.Context, e stackEntry) {
	state := system.State[sceneState](c)
	state.Stack, system.Transient[tree](c).restack = append(state.Stack, e), true
}

// topScope returns the scope of the scene's top dialog, or else that of its menus.
func (t *tree) topScope() scope {
	for _, r := range slices.Backward(t.roots) {
		if r.modal() {
			return scope{t, r}
		}
	}
	return scope{tree: t}
}

func (s scope) has(r *root) bool {
	if s.dialog != nil {
		return r == s.dialog
	}
	return r.tree == s.tree && !r.widget.HUD && !r.widget.Hidden && r.widget.Kind != KindDialog
}

// storedFocus returns where the scope's focus is kept, or nil for a dialog that no tick has put on the stack yet.
func (s scope) storedFocus() *entity.ID {
	switch state := s.tree.state; {
	case s.dialog == nil:
		return &state.Focus
	case s.dialog.rank < len(state.Stack):
		return &state.Stack[s.dialog.rank].Focus
	}
	return nil
}

// focusables yields the widgets that can have the focus, in the order in which Tab visits them.
func (s scope) focusables(yield func(*node) bool) {
	for _, r := range s.tree.roots {
		if s.has(r) {
			for _, n := range r.focusables() {
				if !yield(n) {
					return
				}
			}
		}
	}
}

func (r *root) focusables() []*node {
	if !r.focusableValid {
		r.focusable, r.focusableValid = appendFocusables(r.focusable[:0], r.node), true
	}
	return r.focusable
}

// appendFocusables appends the interactive widgets. One that scrolls and holds none counts too, so that keys can scroll it.
func appendFocusables(nodes []*node, n *node) []*node {
	if n.hidden || n.disabled {
		return nodes
	}
	before := len(nodes)
	if n.traits&interactive != 0 {
		nodes = append(nodes, n)
	}
	for _, child := range n.children {
		nodes = appendFocusables(nodes, child)
	}
	if n.scrollRange > 0 && len(nodes) == before {
		nodes = append(nodes, n)
	}
	return nodes
}

// focus returns the focused widget, or nil if none can have the focus. If the stored widget cannot, the default is the first
// with Autofocus, or else the first with no Confirm question, so that a menu does not open on a destructive button.
func (s scope) focus() *node {
	if s.tree == nil || s.tree.isPassive() {
		return nil
	}
	if id := s.storedFocus(); id != nil {
		if n := s.tree.nodes[*id]; n != nil && n.root != nil && s.has(n.root) && n.canFocus() {
			return n
		}
	}
	var best *node
	for n := range s.focusables {
		if n.widget.Autofocus {
			return n
		}
		if best == nil || best.widget.Confirm != "" && n.widget.Confirm == "" {
			best = n
		}
	}
	return best
}

func (n *node) canFocus() bool {
	if n.traits&interactive != 0 {
		return !n.hidden && !n.disabled
	}
	return n.scrollRange > 0 && slices.Contains(n.root.focusables(), n)
}

// setFocus stores the focus, and reports whether it has moved.
func (s scope) setFocus(n *node) bool {
	id := s.storedFocus()
	if id == nil || *id == n.id {
		return false
	}
	*id = n.id
	return true
}

// storeFocus writes the result of [scope.focus] to the scene's state. If that is a different widget, or the one
// given to [Focus], it scrolls the widget into view and reports true. Only a tick may call it.
func (t *tree) storeFocus() (moved bool) {
	if t.justSpawned(t.state.Reveal) {
		return false
	}
	s := t.topScope()
	n := s.focus()
	if moved = n != nil && (s.setFocus(n) || t.state.Reveal == n.id); moved {
		n.reveal(n.box)
	}
	t.state.Reveal = 0
	return moved
}

// cancellable returns the top root that the player can go back from, or nil.
func (s scope) cancellable() *root {
	for _, r := range slices.Backward(s.tree.roots) {
		if s.has(r) && (r.widget.Cancellable || r.widget.Closes) && r.usable() {
			return r
		}
	}
	return nil
}
