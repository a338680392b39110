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

// snapshotHistory runs a match's ticks, and keeps what it takes to run the unconfirmed ones again.
//
// Invariant: ticks[i] describes the state after tick confirmed+i, and the last entry is the game's present state.
// The first and the last entry have a snapshot, and so has each one whose successor ran on predicted input.
type snapshotHistory struct {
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

func (h *snapshotHistory) started() bool   { return len(h.ticks) > 0 }
func (h *snapshotHistory) present() uint64 { return h.confirmed + uint64(max(len(h.ticks)-1, 0)) }

// start makes the game's state the confirmed one, and forgets all earlier ticks.
func (h *snapshotHistory) start() {
	h.truncate(0)
	h.confirmed, h.stale, h.failing = h.state.Global.Ticks, 0, 0
	h.ticks = append(h.ticks, tickState{snapshot: h.snapshot()})
	if r, ok := h.state.Watcher.(gamestate.MatchRecorder); ok {
		r.Restart()
	}
}

func (h *snapshotHistory) snapshot() *schedule.Snapshot {
	var s *schedule.Snapshot
	if n := len(h.spare); n > 0 {
		s, h.spare = h.spare[n-1], h.spare[:n-1]
	} else {
		s = new(schedule.Snapshot)
	}
	h.fail(h.state.SnapshotInto(s))
	return s
}

// recycle takes back a snapshot, unless it is nil.
func (h *snapshotHistory) recycle(s *schedule.Snapshot) {
	if s != nil {
		h.spare = append(h.spare, s)
	}
}

// truncate keeps only the first n entries of ticks.
func (h *snapshotHistory) truncate(n int) {
	for _, tick := range h.ticks[n:] {
		h.recycle(tick.snapshot)
	}
	h.ticks = slices.Delete(h.ticks, n, len(h.ticks))
}

// invalidate has the next call of correct run the ticks from one on again, if that one has run.
func (h *snapshotHistory) invalidate(from uint64) {
	from = max(from, h.confirmed+1)
	if from <= h.failing {
		h.failing = 0
	}
	if from > h.present() || h.stale != 0 && from >= h.stale {
		return
	}
	// HashAt can invalidate a tick that ran on its real input, whose predecessor may have no snapshot to roll back to.
	for from > h.confirmed+1 && h.ticks[from-1-h.confirmed].snapshot == nil {
		from--
	}
	h.stale = from
}

// correct rolls back to before the first stale tick, if there is one, and runs on to where the game was.
func (h *snapshotHistory) correct() {
	if h.stale == 0 {
		return
	}
	from, target := h.stale-1, h.present()
	h.stale = 0
	h.truncate(int(from-h.confirmed) + 1)
	h.stats.Rollbacks++
	if h.state.BeginRollback(h.ticks[len(h.ticks)-1].snapshot) == nil {
		h.stats.Resimulated += target - from
		h.runUntilFailure(target)
	}
	h.state.EndRollback()
}

// runTo runs ticks until the game is at the target tick, or one of them fails.
func (h *snapshotHistory) runTo(target uint64) {
	if h.runUntilFailure(target) {
		h.state.EndRollback()
	}
}

// runUntilFailure is runTo, but leaves open the rollback with which it undoes a tick that fails on predicted input.
// It reports whether there was one. That tick does not run again until its input changes or is confirmed.
func (h *snapshotHistory) runUntilFailure(target uint64) (undone bool) {
	inputsKnownThrough := h.inputs.Confirmed()
	for tick := h.present() + 1; tick <= target && h.state.Dispatcher.Err() == nil && (tick != h.failing || tick <= inputsKnownThrough); tick++ {
		h.run(tick)
		failure := h.state.Dispatcher.Err()
		if failure != nil && tick > inputsKnownThrough && !isOutsideSubscriberFailure(failure) {
			h.failing = tick
			_ = h.state.BeginRollback(h.ticks[len(h.ticks)-1].snapshot) // a failure stays with the game
			return true
		}
		var after tickState
		hashed := h.checks.needsHash(tick)
		if hashed {
			after.hash = h.state.Hash()
		}
		// A tick with its real input is never mispredicted, so its predecessor needs no snapshot. This makes catching up cheap.
		if failure == nil && (hashed || tick >= min(inputsKnownThrough, target)) {
			after.snapshot = h.snapshot()
		}
		h.ticks = append(h.ticks, after)
	}
	return false
}

// isOutsideSubscriberFailure reports whether a failure is that of a subscriber outside the simulation.
// Such a subscriber hears each event once, so its failure would not come back when the tick runs again.
func isOutsideSubscriberFailure(err error) bool {
	f, ok := errors.AsType[*game.Failure](err)
	return ok && f.Event != "" && f.Scene == "" && f.System == ""
}

// run runs one tick with its input.
func (h *snapshotHistory) run(tick uint64) {
	if frame, changed := frameOf(h.inputs, tick); changed {
		h.state.Dispatcher.BeginTick() // the bus refuses what is posted from outside a tick
		h.fail(eventbus.Post((*eventbus.Bus)(h.state.Bus), frame))
		h.state.Dispatcher.EndRun()
	}
	h.state.RunTick()
}

// confirm confirms the ticks up to one: it checks, records and announces them.
func (h *snapshotHistory) confirm(upTo uint64) {
	if upTo <= h.confirmed {
		return
	}
	if h.stale != 0 {
		upTo = min(upTo, h.stale-1)
	}
	n := int(upTo - h.confirmed)
	for i := range n {
		h.checks.retire(h.ticks[i].snapshot)
		h.confirmed++
		h.checks.confirm(h.confirmed, h.ticks[i+1].hash)
	}
	h.ticks = slices.Delete(h.ticks, 0, n)
	if r, ok := h.state.Watcher.(gamestate.MatchRecorder); ok {
		r.Confirm(upTo)
	}
	h.state.Confirm(upTo)
}

// withSnapshot calls f while the game has an earlier state, and then puts the present state back.
func (h *snapshotHistory) withSnapshot(earlier *schedule.Snapshot, f func()) {
	present := h.ticks[len(h.ticks)-1].snapshot
	h.state.Restore(earlier)
	f()
	h.state.Restore(present)
	_ = h.state.BeginRollback(present) // tells the systems of the restores; a failure stays with the game
	h.state.EndRollback()
}
