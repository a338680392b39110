package input

import "slices"

// TakenBy returns another action that would clash with an action if a control were bound to both, or "".
// The player is as in a [Binding]. The actions confirm and cancel belong to menus, so they
// clash only with each other, with pause and with the four directions: one button can both jump and confirm.
func (b *Bindings) TakenBy(action string, player int, control Control) string {
	onlyInMenus := func(a string) bool { return a == "confirm" || a == "cancel" }
	inMenus := func(a string) bool {
		return onlyInMenus(a) || slices.Contains([]string{"pause", "left", "right", "up", "down"}, a)
	}
	for _, o := range b.Actions {
		apart := onlyInMenus(action) && !inMenus(o.Action) || onlyInMenus(o.Action) && !inMenus(action)
		otherPad := control.onPad() && player != 0 && o.Player != 0 && o.Player != player // each of those players has a gamepad
		if o.Control == control && (o.Action != action || o.Player != player) && !apart && !otherPad {
			return o.Action
		}
	}
	return ""
}

// Rebind makes a control the action's only one of its kind, and keeps the rest: a key replaces the keys, and leaves the gamepad's button.
// The kinds are keys, the mouse, touch, a gamepad's buttons and its sticks' directions. So no device loses an action that it had,
// and each gamepad that has a binding of its own keeps one.
// The player is as in a [Binding]. Give the result to [State.SetBindings], which checks it.
func (b *Bindings) Rebind(action string, player int, control Control) {
	replaced := func(o Binding) bool {
		return o.Action == action && o.Player == player && o.Control.Device() == control.Device() && (o.Control.stick() == "") == (control.stick() == "")
	}
	var pads []int // of the bindings that have taken the new control
	kept := b.Actions[:0]
	for _, o := range b.Actions {
		if replaced(o) {
			if slices.Contains(pads, o.Pad) {
				continue
			}
			o.Control, pads = control, append(pads, o.Pad)
		}
		kept = append(kept, o)
	}
	if b.Actions = kept; pads == nil {
		b.Actions = append(b.Actions, Binding{Action: action, Control: control, Player: player})
	}
}
