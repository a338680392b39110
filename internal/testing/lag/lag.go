// Package lag drives one game as a rollback match would, with no network: a test says which inputs arrive late.
package lag

import (
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/internal/schedule"
)

// Match is a gamestate.Driver that learns each tick's real input a fixed number of ticks late.
// It then rolls back to that tick, whether or not the prediction was wrong, and confirms it.
type Match struct {
	// Predicted and Real map a tick to the function that posts its input. A tick with no function has no input.
	Predicted, Real map[uint64]func()

	state     *gamestate.State
	delay     uint64
	start     uint64
	snapshots []schedule.Snapshot // a ring of the states before the latest ticks
}

// Start takes over a game's ticks.
func Start(g *game.Game, delay int) *Match {
	m := &Match{
		Predicted: map[uint64]func(){}, Real: map[uint64]func(){},
		state: gamestate.Of(g.World()), delay: uint64(delay), start: g.Engine().Tick(), snapshots: make([]schedule.Snapshot, delay+1),
	}
	m.state.Driver = m
	m.state.StartJournal()
	return m
}

// End gives the game its ticks back.
func (m *Match) End() {
	m.state.Driver = nil
	m.state.EndJournal()
}

// Advance corrects the oldest predicted tick, and runs a new one.
func (m *Match) Advance() {
	s, next := m.state, m.state.Global.Ticks+1
	if next > m.start+m.delay {
		known := next - m.delay
		if s.BeginRollback(m.before(known)) != nil {
			return
		}
		m.run(m.Real)
		for s.Global.Ticks+1 < next {
			m.run(m.Predicted)
		}
		s.EndRollback()
		s.Confirm(known)
	}
	m.run(m.Predicted)
}

func (m *Match) before(tick uint64) *schedule.Snapshot {
	return &m.snapshots[tick%uint64(len(m.snapshots))]
}

func (m *Match) run(inputs map[uint64]func()) {
	tick := m.state.Global.Ticks + 1
	if err := m.state.SnapshotInto(m.before(tick)); err != nil {
		m.state.Dispatcher.Fail(err)
	}
	if post := inputs[tick]; post != nil {
		post()
	}
	m.state.RunTick()
}
