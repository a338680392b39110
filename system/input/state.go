package input

import (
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
	// Wheel is how far it has turned since the tick before.
	Wheel mgl32.Vec2
	// Touches are the fingers on the screen, oldest first.
	Touches []Touch

	// The rest is exported for snapshots and saved games.

	Custom   Bindings // unused: format 1 saved the bindings here, and its recordings hash the field
	Rebound  bool     // likewise
	Stale    bool     // an action waits for room in Next
	Next     [MaxPlayers]Record
	Mouse    mgl32.Vec2 // where the last report had it
	Turned   mgl32.Vec2 // the next tick's Wheel
	Held     []Level    // by the devices
	Injected []Injected
	Levels   []Level // both together, past the dead zone
	Down     []Level // the controls whose ControlPressed has been queued
	Edges    []edge  // yet to be published
}

// edge is a [Pressed], [Released] or [ControlPressed] that awaits its tick.
type edge struct {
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
