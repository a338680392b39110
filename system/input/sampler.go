package input

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
)

// Sampler turns the input of this machine's players, as the local game has it, into what the simulation needs for each tick.
// By itself it posts a [Frame] for each change. It is exported for package rollback, and a game does not need it.
type Sampler struct {
	link      *localLink
	simulated *State
	bus       *eventbus.Bus // the simulation's
	streams   [MaxPlayers]stream

	context *system.Context // the local game's input system

	localPlayers int // how many of this machine's players are in the match
	inMatch      bool
	seats        [MaxPlayers]int
	othersLeave  bool // a match has ended, so the next frame has its other players leave
}

// Game is what [TakeOver] needs of a *game.Game and of its local game.
type Game interface {
	World() *entity.World
	Install(system.System) error
}

// TakeOver installs input in a game and in its local game, and has the caller post the simulation's frames until [Sampler.Release].
// The match has localPlayers of this machine's players, which is 0 for a spectator.
func TakeOver(g, local Game, localPlayers int) (*Sampler, error) {
	if err := errors.Join(g.Install(trackerSystem()), local.Install(trackerSystem())); err != nil {
		return nil, err
	}
	s := samplerOf(g.World())
	if s == nil || s.inMatch {
		return nil, fmt.Errorf("%w: its input has been taken over already, or the second game is not its local one", ErrInvalid)
	}
	s.inMatch, s.localPlayers, s.seats = true, localPlayers, [MaxPlayers]int{}
	s.link.state.ownSettings().axesPinned = true
	return s, nil
}

// Take appends the Data of a local player's next [Delta]: what has changed since the last call. The local players count from 1.
// Each call is for one tick, and the simulation must get every result, in order. While there are no calls,
// commands wait, and so do up to eight presses and releases of each action.
func (s *Sampler) Take(localPlayer int, data []byte) []byte {
	return s.streams[localPlayer-1].take(data)
}

// Reset starts a local player's input afresh, for a tick whose Delta has Joined. Presses that wait are dropped, and commands are kept.
func (s *Sampler) Reset(localPlayer int) { s.streams[localPlayer-1].restart() }

// SetSeat sets what [Seat] returns for a local player. A new number restarts the local halves, which may have acted on the old one.
func (s *Sampler) SetSeat(localPlayer, player int) {
	if player != 0 && s.seats[localPlayer-1] != player {
		intrinsic.RestartHalves(s.context)
	}
	s.seats[localPlayer-1] = player
}

// Release undoes [TakeOver]. On the next tick this machine's first player becomes player 1, and all other players leave.
func (s *Sampler) Release() {
	s.inMatch, s.othersLeave, s.link.state.ownSettings().axesPinned = false, true, false
	if s.localPlayers != 1 || s.seats[0] != 1 {
		intrinsic.RestartHalves(s.context)
	}
	for p := range s.streams {
		s.streams[p].restart()
	}
}

// tick gathers the local game's records and, outside a match, posts the simulation's frame.
func (s *Sampler) tick() error {
	for p := range s.streams {
		s.streams[p].gather(&s.link.state.Players[p], s.link.state.Cursor)
	}
	switch {
	case s.inMatch:
	case !s.link.simulationListens:
		for p := range s.streams {
			s.streams[p] = stream{}
		}
	case intrinsic.CountWaiting[Frame](s.bus) == 0: // during a replay, the first one waits until the end
		return s.post()
	}
	return nil
}

// post posts the frame for the simulation's next tick, unless nothing has changed.
func (s *Sampler) post() error {
	var f Frame
	framed := s.simulated.Remote.Framed
	due := s.othersLeave || !framed // the first frame makes the simulation drop the devices
	for p := range s.streams {
		delta, stream, present := &f.Players[p], &s.streams[p], s.simulated.Present(p+1)
		if s.othersLeave && p > 0 || !present && p > 0 && stream.isIdle() {
			delta.Left = present
			continue
		}
		// The delta starts from what the simulation holds, which a load may have changed.
		stream.sent, stream.sentAim = s.simulated.Next[p], s.simulated.Remote.Aims[p]
		if delta.Joined = !present || s.othersLeave; delta.Joined || !framed {
			stream.sent, stream.sentAim = Record{}, mgl32.Vec2{}
		}
		delta.Data = stream.take(nil)
		due = due || delta.Joined || len(delta.Data) > 0
	}
	if s.othersLeave = false; !due {
		return nil
	}
	return eventbus.Post(s.bus, f)
}
