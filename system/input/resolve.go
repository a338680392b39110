package input

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/transform/fmath"
)

// actionStrength is how strongly a player, from 1, holds the named action. Its Value is from 0 to 1.
type actionStrength Injected

// resolveActions works out each player's actions from the held controls, the injected input and the bindings.
// It writes them to State.Next, and queues an edge for each press and release. Releases come first.
// The tracker calls it after each input event, and as a tick begins if the bindings have changed or an action did not fit.
func (s tracker) resolveActions() {
	s.Stale, s.dirty = false, false
	s.Levels = slices.DeleteFunc(s.appendMergedLevels(s.Levels[:0], s.touchReachesGame()), func(l Level) bool {
		return s.claimed(string(l.Control), l.Pad)
	})
	s.queueControlPresses()
	held := s.appendActionStrengths(make([]actionStrength, 0, 4*MaxActive))
	for p := range s.Next { // release the actions that nothing holds any more
		for e := range s.Next[p].Active.all() {
			if !slices.ContainsFunc(held, func(a actionStrength) bool { return a.Player == p+1 && a.Name == e.Name }) {
				s.setAction(actionStrength{e.Name, p + 1, 0})
			}
		}
	}
	for _, a := range held {
		s.setAction(a)
	}
}

// setAction writes an action's strength to Next, and queues an edge if the action thereby goes down or comes up.
func (s tracker) setAction(a actionStrength) {
	next := &s.Next[a.Player-1].Active
	if next.set(a.Name, a.Value) {
		s.Edges = append(s.Edges, edge{Name: a.Name, Player: a.Player, Down: next.get(a.Name).Down, Cursor: s.Cursor})
	} else if next.findOrFree(a.Name) == nil {
		s.Stale = true // the record is full; try again when a tick has made room
	}
}

// appendMergedLevels appends, for each control, the greater of its device's and its injected level, after the dead zone.
// touching says whether fingers hold the control Touch.
func (s tracker) appendMergedLevels(levels []Level, touching bool) []Level {
	raw := append(make([]Level, 0, 4*MaxActive), s.Held...)
	if touch := (Level{touchControl, 0, 1}); !touching {
		raw = slices.DeleteFunc(raw, touch.sameControl)
	} else if levelOf(raw, touch) == 0 {
		raw = append(raw, touch)
	}
	for _, e := range s.Injected {
		if l := (Level{Control(e.Name), 0, e.Value}); l.Control.Valid() {
			if l.Control.onPad() {
				l.Pad = e.Player
			}
			if i := slices.IndexFunc(raw, l.sameControl); i >= 0 {
				raw[i].Value = max(raw[i].Value, l.Value)
			} else {
				raw = append(raw, l)
			}
		}
	}
	for _, l := range raw {
		if l.Value = applyDeadZone(raw, l, s.bindings.DeadZone); l.Value > 0 {
			levels = append(levels, l)
		}
	}
	return levels
}

// applyDeadZone returns l's value with the dead zone taken out, and the remaining travel stretched to reach 1. Only gamepads have one.
// For a direction of a stick the zone is radial, so the stick's other directions are looked up in the list of all levels.
func applyDeadZone(all []Level, l Level, zone float32) float32 {
	if !l.Control.onPad() {
		return l.Value
	}
	travel := l.Value
	if stick := l.Control.stick(); stick != "" {
		for _, o := range all {
			if o.Pad == l.Pad && o.Control != l.Control && o.Control.stick() == stick {
				travel = fmath.Len2(mgl32.Vec2{travel, o.Value})
			}
		}
	}
	if travel <= zone {
		return 0
	}
	return l.Value / travel * min((travel-zone)/(1-zone), 1)
}

// queueControlPresses updates State.Down, and queues an edge for each control that has gone down.
func (s tracker) queueControlPresses() {
	s.Down = slices.DeleteFunc(s.Down, func(l Level) bool { return levelOf(s.Levels, l) < releaseThreshold })
	for _, l := range s.Levels {
		if l.Value >= pressThreshold && !slices.ContainsFunc(s.Down, l.sameControl) {
			s.Down = append(s.Down, l)
			s.Edges = append(s.Edges, edge{Name: string(l.Control), Player: l.Pad, Control: true})
		}
	}
}

// appendActionStrengths appends each player's actions that a bound control, an injected event or a virtual control holds.
func (s tracker) appendActionStrengths(list []actionStrength) []actionStrength {
	for _, l := range s.Levels {
		for _, b := range s.bindings.Actions {
			if b.accepts(l.Control, l.Pad) {
				list = keepStrongest(list, actionStrength{b.Action, cmp.Or(b.Player, playerOf(l.Pad)), l.Value})
			}
		}
	}
	for _, e := range s.Injected {
		if !Control(e.Name).Valid() && !s.claimed(e.Name, e.Player) {
			list = keepStrongest(list, actionStrength(e))
		}
	}
	for _, a := range s.Raw.Virtual {
		list = keepStrongest(list, a)
	}
	return list
}

// keepStrongest adds a to the list. If the list has that player's action already, it keeps the greater strength.
func keepStrongest(list []actionStrength, a actionStrength) []actionStrength {
	for i, o := range list {
		if o.Player == a.Player && o.Name == a.Name {
			list[i].Value = max(o.Value, a.Value)
			return list
		}
	}
	return append(list, a)
}
