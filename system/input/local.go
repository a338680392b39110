package input

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
)

// localLink is a transient value of a simulated world, through which both of a game's worlds find its local input.
type localLink struct {
	state   *State   // the local game's, once Of has returned it
	sampler *Sampler // nil until input is installed in the local game

	simulationListens bool // input is installed in the simulation
}

func samplerOf(w *entity.World) *Sampler { return entity.Transient[localLink](w.Simulation()).sampler }

// DevicesOf returns the input that gets a game's devices, and so has its cursor and its requests for text:
// the local game's if input is installed there, and otherwise the simulation's. It is for back ends and tools.
func DevicesOf(w *entity.World) *State {
	if link := entity.Transient[localLink](w.Simulation()); link.sampler != nil {
		return link.state
	}
	return Of(w.Simulation())
}

// Seat returns the number that the simulation knows one of this machine's players by, counting those from 1. In a match it is 0 for
// a spectator, and until the player has joined. With no match it is localPlayer. It differs between machines, so only local systems may use it.
//
// When a player gets a new number, the local halves restart, so their Populate and OnEnter may rely on it.
func Seat(c *system.Context, localPlayer int) int {
	s := samplerOf(c.World())
	switch {
	case !c.IsLocal():
		c.Fail(fmt.Errorf("%w: only a local system can ask for a Seat", ErrInvalid))
	case localPlayer < 1 || localPlayer > MaxPlayers:
	case s == nil || !s.inMatch:
		return localPlayer
	default:
		return s.seats[localPlayer-1]
	}
	return 0
}

// SetAim makes a point part of a local player's input, until the next call. The simulation reads it with [State.Aim].
// It is for a local system that knows where in the world its player's cursor is. Each change is sent, and costs a match a rollback.
func SetAim(c *system.Context, localPlayer int, at mgl32.Vec2) error {
	s, err := streamOf(c, localPlayer)
	if err != nil {
		return err
	}
	if err = checkPoint(at); err == nil {
		s.aim = at
	}
	return err
}

// streamOf returns the stream of one of this machine's players to a local system, and installs local input if need be.
func streamOf(c *system.Context, localPlayer int) (*stream, error) {
	if !c.IsLocal() {
		return nil, fmt.Errorf("%w: only a local system can add to a player's input", ErrInvalid)
	}
	if localPlayer < 1 || localPlayer > MaxPlayers {
		return nil, fmt.Errorf("%w: the player is %d, and must be from 1 to %d", ErrInvalid, localPlayer, MaxPlayers)
	}
	if samplerOf(c.World()) == nil {
		if err := Install(scene.StageOf(c)); err != nil {
			return nil, err
		}
	}
	s := samplerOf(c.World())
	if s.inMatch && s.localPlayers > 0 && localPlayer > s.localPlayers {
		return nil, fmt.Errorf("%w: the player is %d, but this machine has %d; count its players from 1, whatever their Seat",
			ErrInvalid, localPlayer, s.localPlayers)
	}
	return &s.streams[localPlayer-1], nil
}

// setupLocal is the rest of the set-up of input in a local game. It takes the devices, and feeds the simulation.
func setupLocal(c *system.Context) {
	simulation := c.Simulation()
	Of(c.World()) // which fills in the link's state
	link := entity.Transient[localLink](simulation.World())
	s := &Sampler{context: c, link: link, simulated: Of(simulation.World()), bus: simulation.Bus()}
	link.sampler = s
	eventbus.Of[Frame](s.bus) // so that the simulation can read a recording of frames

	intrinsic.TakePosted[Report](c)
	intrinsic.TakePosted[Injected](c)
	intrinsic.TakePosted[InjectedTouch](c)
	intrinsic.TakePosted[CursorMoved](c)
	intrinsic.TakePosted[Typed](c)
	intrinsic.TakePosted[Bindings](c)
	takeAndShare[FocusChanged](c, s)
	takeAndShare[CloseRequested](c, s)
	takeAndShare[WindowChanged](c, s)
	takeAndShare[MouseMotion](c, s)

	system.On(c, func(system.Computation) { c.Fail(s.tick()) }, system.In(system.Input))
}

// takeAndShare has the local game hear a window's events of one type. The simulation hears them too, except in a match, where each player has a window.
func takeAndShare[E any](c *system.Context, s *Sampler) {
	intrinsic.TakePosted[E](c)
	system.On(c, func(e E) {
		if !s.inMatch {
			c.Fail(eventbus.Post(s.bus, e))
		}
	})
}
