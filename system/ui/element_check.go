package ui

import (
	"fmt"
	"slices"
)

// The kinds of widget that emit each event.
var (
	clickingKinds   = []Kind{KindButton, KindVirtualList}
	changingKinds   = []Kind{KindToggle, KindSlider, KindChoice, KindVirtualList, KindTextField, KindRebind}
	submittingKinds = []Kind{KindTextField}
)

// checkOptions returns an [ErrInvalid] if the element has an option that could have no effect on its kind of widget, or in its place.
func (e *Element) checkOptions(isRoot bool) error {
	w := &e.widget
	is := func(oneOf ...Kind) bool { return slices.Contains(oneOf, w.Kind) }
	var problem string
	switch {
	case e.onClick != nil && !e.mayHold(clickingKinds):
		problem = "OnClick and OnRow need a button or a virtual list, or a widget that holds one; for a value, use OnChange"
	case e.onChange != nil && !e.mayHold(changingKinds):
		problem = "OnChange needs a widget that the player can change, or one that holds such a widget"
	case e.onSubmit != nil && !e.mayHold(submittingKinds):
		problem = "OnSubmit needs a text field, or a widget that holds one"
	case e.confirmsIf && !is(KindButton): // Validate checks Confirm
		problem = "ConfirmIf works only on a button; elsewhere, call Ask from a handler"
	case w.Cancellable && w.HUD && !is(KindDialog): // the tree checks that it is a root
		problem = "OnCancel does not work on a HUD, which leaves the keyboard to the game"
	case w.At != Middle && !isRoot:
		problem = "At works only on a root"
	case w.Closes && !isRoot && !is(KindButton, KindVirtualList, KindTextField):
		problem = "Closes works only on a root, a button, a virtual list or a text field"
	case w.Autofocus && kinds[w.Kind].traits()&(interactive|scrolls) == 0:
		problem = "Autofocus needs a widget that can have the focus"
	case (w.Min != 0 || w.Max.IsSet()) && !is(KindSlider, KindBar):
		problem = "Range works only on a slider or a bar"
	case w.Step != 0 && !is(KindSlider):
		problem = "Step works only on a slider"
	case (w.Placeholder != "" || w.MaxChars != 0) && !is(KindTextField):
		problem = "Placeholder and MaxChars work only on a text field"
	default:
		return nil
	}
	return fmt.Errorf("%w: %s", ErrInvalid, problem)
}

// mayHold reports whether the element or a descendant is of one of some kinds, or is an empty container, which the game may fill later.
func (e *Element) mayHold(oneOf []Kind) bool {
	container := slices.Contains([]Kind{KindColumn, KindRow, KindPanel, KindDialog, KindList}, e.widget.Kind)
	return slices.Contains(oneOf, e.widget.Kind) || container && len(e.children) == 0 ||
		slices.ContainsFunc(e.children, func(child Element) bool { return child.mayHold(oneOf) })
}

// actions returns the input actions that a widget binds or holds.
func (w *Widget) actions() []string {
	switch w.Kind {
	case KindRebind, KindTouchButton:
		return []string{w.Action}
	case KindStick:
		return w.Options
	default:
		return nil
	}
}

// checkActions fails the game if a widget that is new or has changed names an action that the game lacks.
// Only a tick calls it, since a game may bind its actions after it has spawned its menus.
func (t *tree) checkActions() {
	for _, n := range t.unchecked {
		for _, action := range n.widget.actions() {
			if err := t.sources.input.CheckAction(action); err != nil && t.linked(n) {
				n.fail(fmt.Errorf("%w: the %v's action: %w", ErrInvalid, n.widget.Kind, err))
			}
		}
	}
	clear(t.unchecked)
	t.unchecked = t.unchecked[:0]
}
