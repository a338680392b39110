package input

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
)

// Frame is all that a simulation learns of its players in one tick, once the devices belong to its local game.
// The local game or a match posts it before the tick, and recordings replay it. A tick in which nothing changed needs none.
type Frame struct {
	Players [MaxPlayers]Delta
}

// Delta is how one player's input differs from that of the tick before. The zero value is no change, which is what a match predicts.
type Delta struct {
	// Joined starts the player's input from rest, before Data. Left ends it, and releases all that the player held.
	Joined, Left bool
	// Data comes from [Sampler.Take]. From the first damaged byte on, it is ignored.
	Data []byte
}

// Joined is published as a tick begins, when a player other than the first joins the game or any player comes back.
// Like every event it reaches only running scenes, so a scene that can be paused should ask [State.Present] instead.
type Joined struct{ Player int }

// Left is [Joined] for a player who leaves a match, or whose connection has dropped.
type Left Joined

// remoteState is the part of [State] that frames write, beside Next and Edges. Its fields are exported so that saved games include them.
type remoteState struct {
	// Framed is set while input comes from frames. Next then holds each player's actions and controls, and of the bindings only the axes are used.
	Framed bool
	// Toggled has bit n-1 set if player n's presence differs from that in a new game, where only player 1 is present.
	// That keeps the zero State a new game's, as older saves need.
	Toggled uint8
	Aims    [MaxPlayers]mgl32.Vec2
}

// Present reports whether a player, from 1, is in the game. Player 1 is from the start. The others come
// and go with a match or, in a game that has local input and no match, arrive when they first press something.
func (s *State) Present(player int) bool {
	return player >= 1 && player <= MaxPlayers && (s.Remote.Toggled^1)&(1<<(player-1)) != 0
}

// Aim returns the point that a player last gave to [SetAim], or zero.
func (s *State) Aim(player int) mgl32.Vec2 {
	if player < 1 || player > MaxPlayers {
		return mgl32.Vec2{}
	}
	return s.Remote.Aims[player-1]
}

// applyFrame takes in one tick's input. The result depends on nothing but the state and the frame, so every peer gets the same.
func (s tracker) applyFrame(f Frame) {
	if !s.Remote.Framed {
		s.dropDevices()
	}
	for p := range f.Players {
		delta, player := &f.Players[p], p+1
		if delta.Joined {
			s.releaseAll(player)
			s.Next[p].clearEdges() // the entries at rest go too, so that the indexes in Data start from an empty record
			s.Remote.Aims[p] = mgl32.Vec2{}
			s.setPresent(player, true)
		}
		if s.Present(player) {
			s.applyData(player, delta.Data)
		}
		if delta.Left {
			s.releaseAll(player)
			s.setPresent(player, false)
		}
	}
}

// dropDevices switches from devices to frames. It releases what the devices held.
func (s tracker) dropDevices() {
	s.Held, s.Injected, s.Touches, s.Raw, s.Wheel, s.Turned = nil, nil, nil, rawState{}, mgl32.Vec2{}, mgl32.Vec2{}
	dirty := s.dirty // which the local game shares, and has yet to act on
	s.resolveActions()
	s.dirty, s.Remote.Framed = dirty, true
	for p := range s.Next {
		s.Next[p] = Record{} // the releases are queued, and controllers infer theirs
	}
}

// fromDevices switches from frames back to devices, as when a game with no local input has loaded the save of a match.
func (s tracker) fromDevices() tracker {
	if s.Remote.Framed {
		s.Remote.Framed = false
		for p := range s.Next {
			s.Next[p].Controls = Entries{}
		}
	}
	return s
}

func (s tracker) setPresent(player int, present bool) {
	if s.Present(player) == present {
		return
	}
	s.Remote.Toggled ^= 1 << (player - 1)
	if present {
		eventbus.Publish(s.bus, Joined{player})
	} else {
		eventbus.Publish(s.bus, Left{player})
	}
}

// applyData applies the operations of one player's Delta.
func (s tracker) applyData(player int, data []byte) {
	for len(data) > 0 {
		op, rest, ok := readOp(data, &s.Next[player-1])
		if data = rest; !ok {
			return
		}
		switch op.kind {
		case opSet, opSetNamed:
			s.applyLevel(player, op.level)
		case opCursor:
			s.Cursor = op.point
		case opAim:
			s.Remote.Aims[player-1] = op.point
		case opCommand:
			eventbus.Publish(s.bus, command{player, op.commandType, op.payload})
		}
	}
}

// applyLevel sets one action or control, and queues the event for a press or a release.
func (s tracker) applyLevel(player int, l levelChange) {
	down, isEdge := l.applyTo(&s.Next[player-1])
	switch c := Control(l.name); {
	case !isEdge:
	case !l.control:
		s.Edges = append(s.Edges, edge{Name: l.name, Player: player, Down: down, Cursor: s.Cursor})
	case down && c.onPad():
		s.Edges = append(s.Edges, edge{Name: l.name, Player: player, Control: true})
	case down:
		s.Edges = append(s.Edges, edge{Name: l.name, Control: true})
	}
}

func (s tracker) releaseAll(player int) {
	for l := range releasesOf(&s.Next[player-1]) {
		s.applyLevel(player, l)
	}
}

// beginFramedTick is beginTick for input that comes from frames.
func (s tracker) beginFramedTick() {
	for p := range s.Next {
		now, next := &s.Players[p], &s.Next[p]
		if slices.ContainsFunc([]*Entries{&now.Active, &now.Controls, &next.Active, &next.Controls}, func(l *Entries) bool { return !l.empty() }) {
			*now = *next
			now.Active.deriveAxes(s.bindings.Axes)
			next.clearEdges()
		}
	}
}
