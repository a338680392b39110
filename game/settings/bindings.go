package settings

import (
	"maps"
	"slices"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/optional"
)

// KeepBindings is the option that applies the player's key bindings now, and stores them whenever they change.
//
// Put it after the game has bound its actions, since those are the defaults. The setting "bindings" holds only the
// actions and axes that differ from the defaults, so an update may add others, and change those that the player has not.
// If the stored bindings are invalid, that is reported (see [OnError]), and the defaults stay.
func KeepBindings() game.Option {
	return game.Setup(func(g *game.Game) error {
		w, key := g.World(), NewKey("bindings", bindingsDiff{})
		in, s := input.Of(w), settingsOf(w)
		defaults := in.Bindings()
		if err := in.SetBindings(key.Get(w).applyTo(defaults)); err != nil {
			key.reportBadValue(s, err)
		}
		input.WatchBindings(w, func() { key.setOrReport(w, difference(defaults, in.Bindings())) })
		return nil
	})
}

// bindingsDiff is how a player's bindings differ from the defaults.
type bindingsDiff struct {
	Actions  map[string][]boundControl `json:",omitempty"` // empty for an action that was unbound
	Axes     map[string]*axisEnds      `json:",omitempty"` // nil for an axis that was removed
	DeadZone optional.Float            `json:",omitzero"`
}

type boundControl struct {
	Control     input.Control
	Player, Pad int `json:",omitempty"`
}

type axisEnds struct{ Negative, Positive string }

// describe returns every action and axis of some bindings, which is their difference from no bindings at all.
func describe(b input.Bindings) bindingsDiff {
	r := bindingsDiff{map[string][]boundControl{}, map[string]*axisEnds{}, optional.Of(b.DeadZone)}
	for _, a := range b.Actions {
		r.Actions[a.Action] = append(r.Actions[a.Action], boundControl{a.Control, a.Player, a.Pad})
	}
	for _, a := range b.Axes {
		r.Axes[a.Name] = &axisEnds{a.Negative, a.Positive}
	}
	return r
}

// difference returns the actions, the axes and the dead zone in which now differs from the defaults.
func difference(defaults, now input.Bindings) bindingsDiff {
	r, base := describe(now), describe(defaults)
	for action, controls := range base.Actions {
		if slices.Equal(r.Actions[action], controls) {
			delete(r.Actions, action)
		} else if r.Actions[action] == nil {
			r.Actions[action] = []boundControl{}
		}
	}
	for name, ends := range base.Axes {
		if own := r.Axes[name]; own == nil {
			r.Axes[name] = nil
		} else if *own == *ends {
			delete(r.Axes, name)
		}
	}
	if r.DeadZone == base.DeadZone {
		r.DeadZone = optional.Float{}
	}
	return r
}

// applyTo is the inverse of difference. It does not check the result.
func (r bindingsDiff) applyTo(defaults input.Bindings) input.Bindings {
	b := defaults
	b.DeadZone = r.DeadZone.Or(b.DeadZone)
	b.Actions = slices.DeleteFunc(slices.Clone(b.Actions), func(a input.Binding) bool { _, changed := r.Actions[a.Action]; return changed })
	b.Axes = slices.DeleteFunc(slices.Clone(b.Axes), func(a input.Axis) bool { _, changed := r.Axes[a.Name]; return changed })
	for _, action := range slices.Sorted(maps.Keys(r.Actions)) {
		for _, c := range r.Actions[action] {
			b.Actions = append(b.Actions, input.Binding{Action: action, Control: c.Control, Player: c.Player, Pad: c.Pad})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Axes)) {
		if ends := r.Axes[name]; ends != nil {
			b.Axes = append(b.Axes, input.Axis{Name: name, Negative: ends.Negative, Positive: ends.Positive})
		}
	}
	return b
}
