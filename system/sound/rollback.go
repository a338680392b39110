package sound

import (
	"github.com/diorama/diorama/system"
)

// In a match, the system hears each event once, so a rollback neither repeats nor cuts a sound. Two things still need care.
// The entity that a sound follows may get another ID when its tick is run again. And a loop that a mispredicted
// tick started would never end, since the Stop that belongs to it never comes.

// tentative is what a voice keeps for as long as the tick of its [Play] event may be rolled back.
type tentative struct {
	unconfirmed bool
	// deadline is set once that tick has been undone: a loop ends if this tick is confirmed and its event has not been.
	deadline uint64
	awaiting bool // the present re-run has not published its event again
}

// rollbacks keeps the voices of Play events right across rollbacks.
type rollbacks struct {
	context *system.Context
	voices  *voicePool

	newest       uint64 // the highest tick that has run to its React phase
	lastDeadline uint64 // of any voice
}

// begin marks the voices whose ticks a rollback has undone.
func (r *rollbacks) begin() {
	// An event may move to a later tick, and still count as heard, for a tenth of a second after the re-run. This is longer.
	now, deadline := r.context.Ticks(), r.newest+uint64(r.context.TickRate()+3)/4
	r.voices.update(func(v *voice) {
		if v.awaiting = v.unconfirmed && v.startTick > now; v.awaiting {
			v.deadline, r.lastDeadline = deadline, deadline
		}
	})
}

// replayed gives a sound the entity that its event names in a re-run.
func (r *rollbacks) replayed(e *Play) {
	if r.context.Ticks() <= r.newest {
		r.withVoiceOf(e, func(v *voice) bool { return v.awaiting }, func(v *voice) { v.awaiting, v.Entity = false, e.Entity })
	}
}

// confirmed notes that a sound's event did happen.
func (r *rollbacks) confirmed(e *Play) {
	r.withVoiceOf(e, func(v *voice) bool { return v.unconfirmed }, func(v *voice) { v.tentative = tentative{} })
}

// isTracked reports whether a rollback can affect an event's sound. Any other sound just plays to its end.
func (e *Play) isTracked() bool { return !e.Confirmed && (e.Loop || e.Entity != 0) }

// withVoiceOf calls change with the oldest eligible voice that could be that of an event.
func (r *rollbacks) withVoiceOf(e *Play, eligible func(*voice) bool, change func(*voice)) {
	if !e.isTracked() {
		return
	}
	found := false
	r.voices.update(func(v *voice) {
		if !found && eligible(v) && v.File == e.File && v.Name == e.Name && v.Loop == e.Loop {
			found = true
			change(v)
		}
	})
}

// endUndoneLoops stops the loops whose events turned out not to happen, now that a tick is confirmed.
func (r *rollbacks) endUndoneLoops(e system.Computation) {
	if e.Tick > r.lastDeadline {
		return
	}
	r.voices.update(func(v *voice) {
		if v.deadline != 0 && v.deadline <= e.Tick && v.Loop && !v.Timeless && !v.stopped {
			v.stop(0)
		}
	})
}
