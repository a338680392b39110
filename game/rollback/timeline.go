package rollback

import (
	"errors"
	"slices"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/internal/schedule"
)

// timeline runs a match's ticks, and keeps what it takes to run the unconfirmed ones again.
//
// Invariant: ticks[i] describes the state after tick confirmed+i, and the last entry is the game's present state.
// Between two ticks of the clock every entry has a snapshot.
type timeline struct {
	state  *gamestate.State
	inputs *room.Client
	checks *checks
	stats  *Stats
	fail   func(error) // ends the match, unless the error is nil

	confirmed uint64
	ticks     []tickState          // empty until the match's first state is known
	spare     []*schedule.Snapshot // whose memory can be reused
	stale     uint64               // the first tick that must run again, or 0
	failing   uint64               // the tick that failed on its predicted input, or 0
}

// tickState is what one tick left.
type tickState struct {
	snapshot *schedule.Snapshot
	hash     uint64 // only if checks needed it
}

func (t *timeline) started() bool   { return len(t.ticks) > 0 }
func (t *timeline) present() uint64 { return t.confirmed + uint64(max(len(t.ticks)-1, 0)) }

// start makes the game's state the confirmed one, and forgets all earlier ticks.
func (t *timeline) start() {
	t.truncate(0)
	t.confirmed, t.stale, t.failing = t.state.Global.Ticks, 0, 0
	t.ticks = append(t.ticks, tickState{snapshot: t.snapshot()})
	if r, ok := t.state.Watcher.(gamestate.MatchRecorder); ok {
		r.Restart()
	}
}

func (t *timeline) snapshot() *schedule.Snapshot {
	var s *schedule.Snapshot
	if n := len(t.spare); n > 0 {
		s, t.spare = t.spare[n-1], t.spare[:n-1]
	} else {
		s = new(schedule.Snapshot)
	}
	t.fail(t.state.SnapshotInto(s))
	return s
}

// recycle takes back a snapshot, unless it is nil.
func (t *timeline) recycle(s *schedule.Snapshot) {
	if s != nil {
		t.spare = append(t.spare, s)
	}
}

// truncate keeps only the first n entries of ticks.
func (t *timeline) truncate(n int) {
	for _, tick := range t.ticks[n:] {
		t.recycle(tick.snapshot)
	}
	t.ticks = slices.Delete(t.ticks, n, len(t.ticks))
}

// invalidate has the next call of correct run the ticks from one on again, if that one has run.
func (t *timeline) invalidate(from uint64) {
	from = max(from, t.confirmed+1)
	if from <= t.failing {
		t.failing = 0
	}
	if from <= t.present() && (t.stale == 0 || from < t.stale) {
		t.stale = from
	}
}

// correct rolls back to before the first stale tick, if there is one, and runs on to where the game was.
func (t *timeline) correct() {
	if t.stale == 0 {
		return
	}
	from, target := t.stale-1, t.present()
	t.stale = 0
	t.truncate(int(from-t.confirmed) + 1)
	t.stats.Rollbacks++
	if t.state.BeginRollback(t.ticks[len(t.ticks)-1].snapshot) == nil {
		t.stats.Resimulated += target - from
		t.runUntilFailure(target)
	}
	t.state.EndRollback()
}

// runTo runs ticks until the game is at the target tick, or one of them fails.
func (t *timeline) runTo(target uint64) {
	if t.runUntilFailure(target) {
		t.state.EndRollback()
	}
}

// runUntilFailure is runTo, but leaves open the rollback with which it undoes a tick that fails on predicted input.
// It reports whether there was one. That tick does not run again until its input changes or is confirmed.
func (t *timeline) runUntilFailure(target uint64) (undone bool) {
	final := t.inputs.Confirmed()
	for tick := t.present() + 1; tick <= target && t.state.Dispatcher.Err() == nil && (tick != t.failing || tick <= final); tick++ {
		t.run(tick)
		failure := t.state.Dispatcher.Err()
		if failure != nil && tick > final && !isListeners(failure) {
			t.failing = tick
			_ = t.state.BeginRollback(t.ticks[len(t.ticks)-1].snapshot) // a failure stays with the game
			return true
		}
		var after tickState
		hashed := t.checks.needsHash(tick)
		if hashed {
			after.hash = t.state.Hash()
		}
		// No rollback goes to a tick whose successor has its real input, so catching up takes few snapshots.
		if failure == nil && (hashed || tick >= min(final, target)) {
			after.snapshot = t.snapshot()
		}
		t.ticks = append(t.ticks, after)
	}
	return false
}

// isListeners reports whether a failure is that of a subscriber outside the simulation.
// Such a subscriber hears each event once, so its failure would not come back when the tick runs again.
func isListeners(err error) bool {
	f, ok := errors.AsType[*game.Failure](err)
	return ok && f.Event != "" && f.Scene == "" && f.System == ""
}

// run runs one tick with its input.
func (t *timeline) run(tick uint64) {
	if frame, changed := frameOf(t.inputs, tick); changed {
		t.state.Dispatcher.BeginTick() // the bus refuses what is posted from outside a tick
		t.fail(eventbus.Post((*eventbus.Bus)(t.state.Bus), frame))
		t.state.Dispatcher.EndRun()
	}
	t.state.RunTick()
}

// confirm makes the ticks up to one final: it checks, records and announces them.
func (t *timeline) confirm(upTo uint64) {
	if upTo <= t.confirmed {
		return
	}
	if t.stale != 0 {
		upTo = min(upTo, t.stale-1)
	}
	n := int(upTo - t.confirmed)
	for i := range n {
		t.checks.retire(t.ticks[i].snapshot)
		t.confirmed++
		t.checks.confirm(t.confirmed, t.ticks[i+1].hash)
	}
	t.ticks = slices.Delete(t.ticks, 0, n)
	if r, ok := t.state.Watcher.(gamestate.MatchRecorder); ok {
		r.Confirm(upTo)
	}
	t.state.Confirm(upTo)
}

// visit calls f while the game has an earlier state, and then puts the present state back.
func (t *timeline) visit(earlier *schedule.Snapshot, f func()) {
	present := t.ticks[len(t.ticks)-1].snapshot
	t.state.Restore(earlier)
	f()
	t.state.Restore(present)
	_ = t.state.BeginRollback(present) // tells the systems of the restores; a failure stays with the game
	t.state.EndRollback()
}
