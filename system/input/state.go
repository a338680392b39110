package input

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/transform/fmath"
)

// MaxPlayers is the number of players, and of gamepads.
const MaxPlayers = 8

// State is the resource that holds a game's input. Change it only through its methods and posted events.
type State struct {
	// Players holds this tick's record of each player; see [State.Player].
	Players [MaxPlayers]Record
	// Cursor is the mouse or, while there is one, the oldest touch: in the
	// logical screen's pixels, from its top left corner, with Y down.
	Cursor mgl32.Vec2
	// Wheel is how far it has turned since the tick before.
	Wheel mgl32.Vec2
	// Touches are the fingers on the screen, oldest first.
	Touches []Touch

	// The rest is exported for snapshots and saved games.

	Custom   Bindings
	Rebound  bool // Custom is in force, and not the defaults
	Stale    bool // Next does not reflect the bindings
	Next     [MaxPlayers]Record
	Mouse    mgl32.Vec2 // where the last report had it
	Turned   mgl32.Vec2 // the next tick's Wheel
	Held     []Level    // by the devices
	Injected []Injected
	Levels   []Level // both together, past the dead zone
	Down     []Level // the controls whose ControlPressed has been queued
	Edges    []Edge  // yet to be published
}

// Edge is a [Pressed], [Released] or [ControlPressed] that awaits its tick.
type Edge struct {
	Name          string
	Player        int // or gamepad
	Control, Down bool
	Cursor        mgl32.Vec2
}

// Of returns a game's input. The pointer is good for as long as the game.
func Of(w *entity.World) *State { return entity.Resource[State](w) }

// Player returns this tick's record of a player, from 1. That of any other number is at rest.
func (s *State) Player(n int) *Record {
	if n < 1 || n > MaxPlayers {
		return new(Record)
	}
	return &s.Players[n-1]
}

func (s *State) report(r Report) error {
	if err := r.check(); err != nil {
		return err
	}
	s.Held, s.Touches = append(s.Held[:0], r.Held...), append(s.Touches[:0], r.Touches...)
	if r.Cursor != s.Mouse { // a mouse at rest does not take the cursor back from a touch
		s.Cursor, s.Mouse = r.Cursor, r.Cursor
	}
	if len(r.Touches) > 0 {
		s.Cursor, s.Held = r.Touches[0].Position, append(s.Held, Level{touch, 0, 1})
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

func (s *State) inject(e Injected) error {
	e.Player = cmp.Or(e.Player, 1)
	if c := Control(e.Name); c.Valid() && !c.onPad() && checkNumber("player", e.Player) == nil {
		e.Player = 1 // there is one keyboard
	}
	i := slices.IndexFunc(s.Injected, func(o Injected) bool { return o.Name == e.Name && o.Player == e.Player })
	if i < 0 || e.Value != 0 { // what is held can be let go, even if it is no longer bound
		if err := s.Check(e); err != nil {
			return err
		}
	}
	if i >= 0 {
		s.Injected = slices.Delete(s.Injected, i, i+1)
	}
	if e.Value > 0 {
		s.Injected = append(s.Injected, e)
	}
	s.resolve()
	return nil
}

// resolve brings Next into line with what is held, and queues the edges.
func (s *State) resolve() {
	s.Stale = false
	s.gather()
	s.noteControls()
	var buffer [4 * MaxActive]Injected
	wanted := s.actions(buffer[:0])
	for p := range s.Next {
		for e := range s.Next[p].entries() {
			if !slices.ContainsFunc(wanted, func(w Injected) bool { return w.Player == p+1 && w.Name == e.Name }) {
				s.set(Injected{e.Name, p + 1, 0})
			}
		}
	}
	for _, w := range wanted {
		s.set(w)
	}
}

func (s *State) set(a Injected) {
	next := &s.Next[a.Player-1]
	if next.set(a.Name, a.Value) {
		s.Edges = append(s.Edges, Edge{Name: a.Name, Player: a.Player, Down: next.Down(a.Name), Cursor: s.Cursor})
	} else if next.slot(a.Name) == nil {
		s.Stale = true // try again when a tick has made room
	}
}

// gather fills Levels.
func (s *State) gather() {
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
		if l.Value = pastDeadZone(raw, l, s.bindings().DeadZone); l.Value > 0 {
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
func (s *State) noteControls() {
	s.Down = slices.DeleteFunc(s.Down, func(l Level) bool { return levelOf(s.Levels, l) < releaseAt })
	for _, l := range s.Levels {
		if l.Value >= pressAt && !slices.ContainsFunc(s.Down, l.same) {
			s.Down = append(s.Down, l)
			s.Edges = append(s.Edges, Edge{Name: string(l.Control), Player: l.Pad, Control: true})
		}
	}
}

// actions appends the strength of each player's actions that are not at rest.
func (s *State) actions(list []Injected) []Injected {
	for _, l := range s.Levels {
		for _, b := range s.bindings().Actions {
			if b.Control == l.Control && (b.Pad == 0 || l.Pad == 0 || b.Pad == l.Pad) {
				player := b.Player
				if player == 0 {
					player = max(l.Pad, 1)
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

// advance makes the records those of a new tick.
func (s *State) advance() {
	if s.Stale {
		s.resolve()
	}
	s.Wheel, s.Turned = s.Turned, mgl32.Vec2{}
	for p := range s.Next {
		if now, next := &s.Players[p], &s.Next[p]; !now.empty() || !next.empty() {
			*now = *next
			now.derive(s.bindings().Axes)
			next.settle()
		}
	}
}
