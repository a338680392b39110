package input

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/transform/fmath"
)

// resolve brings Next into line with what is held, and queues the edges.
func (s tracker) resolve() {
	s.Stale, s.dirty = false, false
	s.gather()
	s.noteControls()
	var buffer [4 * MaxActive]Injected
	wanted := s.actions(buffer[:0])
	for p := range s.Next {
		for e := range s.Next[p].Active.all() {
			if !slices.ContainsFunc(wanted, func(w Injected) bool { return w.Player == p+1 && w.Name == e.Name }) {
				s.set(Injected{e.Name, p + 1, 0})
			}
		}
	}
	for _, w := range wanted {
		s.set(w)
	}
}

func (s tracker) set(a Injected) {
	next := &s.Next[a.Player-1].Active
	if next.set(a.Name, a.Value) {
		s.Edges = append(s.Edges, edge{Name: a.Name, Player: a.Player, Down: next.get(a.Name).Down, Cursor: s.Cursor})
	} else if next.slot(a.Name) == nil {
		s.Stale = true // try again when a tick has made room
	}
}

// gather fills Levels.
func (s tracker) gather() {
	var buffer [4 * MaxActive]Level
	raw := append(buffer[:0], s.Held...)
	for _, e := range s.Injected {
		if l := (Level{Control(e.Name), 0, e.Value}); l.Control.Valid() {
			if l.Control.onPad() {
				l.Pad = e.Player
			}
			if i := slices.IndexFunc(raw, l.same); i >= 0 {
				raw[i].Value = max(raw[i].Value, l.Value)
			} else {
				raw = append(raw, l)
			}
		}
	}
	s.Levels = s.Levels[:0]
	for _, l := range raw {
		if l.Value = pastDeadZone(raw, l, s.bindings.DeadZone); l.Value > 0 {
			s.Levels = append(s.Levels, l)
		}
	}
}

func pastDeadZone(all []Level, l Level, zone float32) float32 {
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

// noteControls queues an edge for each control that has gone down.
func (s tracker) noteControls() {
	s.Down = slices.DeleteFunc(s.Down, func(l Level) bool { return levelOf(s.Levels, l) < releaseAt })
	for _, l := range s.Levels {
		if l.Value >= pressAt && !slices.ContainsFunc(s.Down, l.same) {
			s.Down = append(s.Down, l)
			s.Edges = append(s.Edges, edge{Name: string(l.Control), Player: l.Pad, Control: true})
		}
	}
}

// actions appends the strength of each player's actions that are not at rest.
func (s tracker) actions(list []Injected) []Injected {
	for _, l := range s.Levels {
		for _, b := range s.bindings.Actions {
			if b.Control == l.Control && (b.Pad == 0 || l.Pad == 0 || b.Pad == l.Pad) {
				player := b.Player
				if player == 0 {
					player = playerOf(l.Pad)
				}
				list = strengthen(list, Injected{b.Action, player, l.Value})
			}
		}
	}
	for _, e := range s.Injected {
		if !Control(e.Name).Valid() {
			list = strengthen(list, e)
		}
	}
	return list
}

func strengthen(list []Injected, a Injected) []Injected {
	for i, o := range list {
		if o.Player == a.Player && o.Name == a.Name {
			list[i].Value = max(o.Value, a.Value)
			return list
		}
	}
	return append(list, a)
}
