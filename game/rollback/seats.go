package rollback

import (
	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/system/input"
)

// seats passes the input of this machine's players from the local game to the room.
type seats struct {
	client    *room.Client
	sampler   *input.Sampler
	inputs    [][]byte // a buffer for each local player
	announced bool     // the local game knows the players' numbers
}

// announce tells local systems which players of the simulation are this machine's, once that is known.
func (s *seats) announce() {
	if players := s.client.Players(); !s.announced && len(players) > 0 {
		s.announced = true
		for i, player := range players {
			s.sampler.SetSeat(i+1, player)
		}
	}
}

// restart begins each player's input afresh, since the simulation has a player who joins at rest.
func (s *seats) restart() {
	for i := range s.inputs {
		s.sampler.Reset(i + 1)
	}
}

// submit sends the input for every tick up to last. What has changed goes into the last of those ticks.
// The others are empty, because they have run already, or would otherwise get the input without its delay.
func (s *seats) submit(last uint64) {
	for s.client.CanSubmit() && s.client.NextTick() <= last {
		for i := range s.inputs {
			if s.inputs[i] = s.inputs[i][:0]; s.client.NextTick() == last {
				s.inputs[i] = s.sampler.Take(i+1, s.inputs[i])
			}
		}
		s.client.Submit(s.inputs)
	}
}

// frameOf returns what is known of every player's input for a tick, and reports whether any of it is a change.
func frameOf(client *room.Client, tick uint64) (frame input.Frame, changed bool) {
	for i := range client.Capacity() {
		in := client.Input(tick, i+1)
		if in.Joined || in.Left || len(in.Data) > 0 {
			frame.Players[i], changed = input.Delta{Joined: in.Joined, Left: in.Left, Data: in.Data}, true
		}
	}
	return frame, changed
}
