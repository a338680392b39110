package input

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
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
	// Wheel is how far the mouse wheel has turned since the tick before.
	Wheel mgl32.Vec2
	// Touches are the fingers on the screen that no system has claimed, oldest first.
	Touches []Touch
	// LastDevice is the kind of device on which the player last pressed, touched or scrolled, claimed or not.
	LastDevice Device `entity:"unhashed"`

	// The remaining fields are exported only so that snapshots and saved games include them.

	Custom   Bindings           // unused: save format 1 kept the bindings here, and its recordings hash the field
	Rebound  bool               // unused, likewise: it said that Custom was set
	Stale    bool               // an action did not fit in Next, or a held key was claimed, so the next tick resolves again
	Next     [MaxPlayers]Record // the next tick's Players, built up as events arrive
	Mouse    mgl32.Vec2         // the mouse's position in the last report
	Turned   mgl32.Vec2         // the next tick's Wheel
	Held     []Level            // the controls that the devices held in the last report
	Injected []Injected         // the actions and controls that injected events hold
	Levels   []Level            // Held merged with the injected controls, after the dead zone and without what is claimed
	Down     []Level            // the controls that are down, so that each queues one ControlPressed
	Edges    []edge             // the events for the next tick to publish, in order

	// The hash leaves these out, so that older recordings keep theirs. It covers their effects on the fields above.

	Raw    rawState    `entity:"unhashed"`
	Text   textState   `entity:"unhashed"`
	Screen image.Point `entity:"unhashed"` // the last size that a report gave; see ScreenSize
	Remote remoteState `entity:"unhashed"`
}

// edge is a queued [Pressed], [Released] or [ControlPressed] event.
type edge struct {
	Name    string // of the action or control
	Player  int    // for a control, its gamepad, or 0
	Control bool   // it is a ControlPressed
	Down    bool   // for an action: it is a Pressed
	Cursor  mgl32.Vec2
}

// Of returns a game's input. The pointer is good for as long as the game.
// A game and its local game each have their own, and share one set of [Bindings].
func Of(w *entity.World) *State {
	s := entity.Resource[State](w)
	if simulation := w.Simulation(); simulation != w {
		if link := entity.Transient[localLink](simulation); link.state == nil {
			link.state = s
			s.shareSettings(Of(simulation).ownSettings())
		}
	}
	return s
}

// Player returns this tick's record of a player, from 1. For any other number it returns a record at rest.
func (s *State) Player(n int) *Record {
	if n < 1 || n > MaxPlayers {
		return new(Record)
	}
	return &s.Players[n-1]
}
