package input

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
)

// tracker keeps a game's [State] up to date with the posted events, under the game's bindings.
type tracker struct {
	*State
	*settings
}

func trackerOf(w *entity.World) tracker { return tracker{Of(w), Of(w).ownSettings()} }

func (s tracker) report(r Report) error {
	if err := r.check(); err != nil {
		return err
	}
	s.catchUp(r.Before)
	s.Held, s.Touches = r.appendHeld(s.Held[:0]), append(s.Touches[:0], r.Touches...)
	if r.Cursor != s.Mouse { // a mouse at rest does not take the cursor back from a touch
		s.Cursor, s.Mouse = r.Cursor, r.Cursor
	}
	if len(r.Touches) > 0 {
		s.Cursor = r.Touches[0].Position
	}
	if s.Turned = s.Turned.Add(r.Wheel); r.Wheel[1] != 0 { // a turn is a tap
		turn := Level{wheelUp, 0, 1}
		if r.Wheel[1] < 0 {
			turn.Control = wheelDown
		}
		s.Held = append(s.Held, turn)
		s.resolve()
		s.Held = s.Held[:len(s.Held)-1]
	}
	s.resolve()
	return nil
}

func (s tracker) inject(e Injected) error {
	if err := s.check(e, s.bindings); err != nil {
		return err
	}
	if c := Control(e.Name); e.Player == 0 || c.Valid() && !c.onPad() { // there is one keyboard
		e.Player = 1
	}
	s.Injected = slices.DeleteFunc(s.Injected, func(o Injected) bool { return o.Name == e.Name && o.Player == e.Player })
	if e.Value > 0 {
		s.Injected = append(s.Injected, e)
	}
	s.resolve()
	return nil
}

// advance makes the records those of a new tick.
func (s tracker) advance() {
	if s.Stale || s.dirty {
		s.resolve()
	}
	s.Wheel, s.Turned = s.Turned, mgl32.Vec2{}
	var active [MaxPlayers]bool // the players who hold a control, or have tapped one
	for _, l := range s.Levels {
		active[playerOf(l.Pad)-1] = true
	}
	for _, e := range s.Edges {
		active[playerOf(e.Player)-1] = true
	}
	for p := range s.Next {
		if now, next := &s.Players[p].Active, &s.Next[p].Active; !now.empty() || !next.empty() {
			*now = *next
			now.derive(s.bindings.Axes)
			next.settle()
		}
		if controls := &s.Players[p].Controls; active[p] || !controls.empty() {
			s.advanceControls(controls, p+1)
		}
	}
}

// playerOf returns whose a device is, unless a binding says otherwise. Pad 0 is the keyboard, mouse and screen.
func playerOf(pad int) int { return min(max(pad, 1), MaxPlayers) }

// advanceControls makes a player's list of controls that of a new tick. The presses are in
// Edges, and the releases follow from those, from what was down and from what is down now.
func (s tracker) advanceControls(list *Entries, player int) {
	list.settle()
	for _, e := range s.Edges {
		if e.Control && playerOf(e.Player) == player {
			list.set(e.Name, 0)
			list.set(e.Name, 1)
		}
	}
	for e := range list.all() {
		e.Value = 0
	}
	for _, l := range s.Levels {
		if playerOf(l.Pad) != player {
			continue
		}
		if e := list.slot(string(l.Control)); e != nil {
			e.Name, e.Value, e.Down = string(l.Control), l.Value, e.Down || slices.ContainsFunc(s.Down, l.same)
		}
	}
	for e := range list.all() {
		if e.Down && e.Value < releaseAt {
			list.set(e.Name, e.Value)
		}
	}
}

// catchUp takes in the controls that the devices held before a report, if a restore has made the game
// forget them. They are down with no press, or the key that loads a game would load it again.
func (s tracker) catchUp(before []Level) {
	if !slices.ContainsFunc(before, func(l Level) bool { return levelOf(s.Held, l) < l.Value }) {
		return
	}
	old := len(s.Edges)
	s.Held = append(s.Held[:0], before...)
	s.resolve()
	kept := s.Edges[:old]
	for _, e := range s.Edges[old:] {
		switch {
		case e.Control:
		case e.Down:
			s.Next[e.Player-1].Active.slot(e.Name).Presses--
		default:
			kept = append(kept, e)
		}
	}
	s.Edges = kept
}

// restored adapts a restored or loaded state to the bindings in force.
func (s tracker) restored() {
	if s.dirty = true; s.Rebound { // it is from a save of format 1
		s.Custom, s.Rebound, s.Stale = Bindings{}, false, false
	}
}
