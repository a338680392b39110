package rollback

import (
	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/system/input"
)

// This does not compile unless the protocol can carry the largest input that the sampler makes.
const _ uint = room.MaxInput - input.MaxDelta

// localInputs passes the input of this machine's players from the local game to the room.
type localInputs struct {
	client    *room.Client
	sampler   *input.Sampler
	buffers   [][]byte // one for each local player
	announced bool     // the local game knows the players' numbers
	firstTick uint64   // of the players' latest join
}

// announce tells local systems which players of the simulation are this machine's, once that is known.
func (l *localInputs) announce() {
	if players := l.client.Players(); !l.announced && len(players) > 0 {
		l.announced = true
		for i, player := range players {
			l.sampler.SetSeat(i+1, player)
		}
	}
}

// restart is called when the local players join or rejoin. The simulation starts them with nothing held,
// so their next input must describe everything that they hold, and not only what has changed.
func (l *localInputs) restart(firstTick uint64) {
	l.firstTick = firstTick
	for i := range l.buffers {
		l.sampler.Reset(i + 1)
	}
}

// submit sends the input for every tick up to last. What has changed goes into the last of those ticks.
// The others are empty, because they have run already, or would otherwise get the input without its delay.
func (l *localInputs) submit(last uint64) {
	if last < l.firstTick { // taps from before the join would all land on its tick
		l.restart(l.firstTick)
	}
	for l.client.CanSubmit() && l.client.NextTick() <= last {
		for i := range l.buffers {
			if l.buffers[i] = l.buffers[i][:0]; l.client.NextTick() == last {
				l.buffers[i] = l.sampler.Take(i+1, l.buffers[i])
			}
		}
		l.client.Submit(l.buffers)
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
