package journal

import (
	"math"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/diorama/diorama/internal/base/goroutine"
)

// Mode says which runs of a tick a handler hears.
type Mode uint8

// The values of Mode.
const (
	EveryRun     Mode = iota // it is part of the simulation
	Deduplicated             // it hears each event once, as early as possible
	Confirmed                // it hears a tick's events when that tick will not be run again
)

// Config describes the game that a journal follows.
type Config struct {
	// Grace is for how many ticks after a re-run an event may still count as one that was heard before it.
	Grace uint64
	// Exact lists the event types whose fields are their identity, such as a tick's number. They never match loosely.
	// So a new one need not wait for the end of the re-run, and is heard while the state that it describes can be read.
	Exact []reflect.Type
	// Depth returns the number of handlers in progress.
	Depth func() int
	// Simulator is the dispatcher's record of which goroutine runs the simulation.
	// It is nobody while an outside listener runs, so that what the listener posts is input.
	Simulator *goroutine.ID
}

// phase is what the game is doing.
type phase uint8

const (
	direct     phase = iota // nothing is journalled: the journal is off, no tick is running, or an outside listener is
	ticking                 // a tick's events are journalled
	suppressed              // the tick is confirmed already, or is to go unheard
	restoring               // the event that announces a rollback is being delivered
)

// Journal is the state that all the outside listeners of one game share. The zero value is off.
// Only the game's goroutine may use it, and only between ticks, except where a comment says otherwise.
type Journal struct {
	config    Config
	on        bool
	phase     phase
	idle      phase // the phase between ticks: direct, except after Silence
	rerunning bool  // between BeginRollback and EndRollback
	unheard   bool  // see SetUnheard

	tick      uint64 // the one in progress
	newest    uint64 // the highest tick that has run to its end
	confirmed uint64
	// firstRuns counts the ticks that have run, each once. Unlike a tick's number it never goes back, even
	// in a load, so it can date a listener. It is atomic because any goroutine may subscribe by name.
	firstRuns atomic.Uint64

	histories   []*history       // those that are not empty
	candidates  deque[heldEvent] // the re-run's events that may be new, in order of publication
	unconfirmed deque[heldEvent] // the events that wait for Confirm, likewise
}

// heldEvent stands for the oldest event in a listener's queue of copies that no earlier heldEvent stands for.
type heldEvent struct {
	queue eventQueue
	tick  uint64

	// These are for a candidate only.
	history *history
	hashes  fingerprint
	heard   bool // it has been matched
}

// eventQueue is a listener's queue of deep copies, whose type the journal does not know.
type eventQueue interface {
	// takeFirst removes the oldest event and, if deliver is set, passes it to the handler.
	takeFirst(deliver bool)
	dropLast()
}

// On reports whether the journal has been started and not ended.
func (j *Journal) On() bool { return j.on }

// Start turns the journal on. The present tick, and all before it, count as confirmed.
func (j *Journal) Start(config Config, tick uint64) {
	j.config, j.on = config, true
	j.Reset(tick)
}

// End confirms the ticks up to the present one, and turns the journal off. An outside listener may call it.
func (j *Journal) End(tick uint64) {
	j.EndRollback()
	j.Confirm(tick)
	j.Reset(tick)
	j.on = false
}

// Reset forgets all that has been journalled, after a load. The loaded tick counts as confirmed.
func (j *Journal) Reset(tick uint64) {
	j.dropHeldAfter(0)
	j.tick = tick
	j.phase, j.rerunning, j.newest, j.confirmed = j.idle, false, tick, tick
	j.trim(math.MaxUint64)
}

// SetUnheard says whether the ticks that follow are kept from all outside listeners.
func (j *Journal) SetUnheard(on bool) { j.unheard = on }

// Silence keeps all later events from all outside listeners, even those that are published between ticks.
func (j *Journal) Silence() { j.unheard, j.idle, j.phase = true, suppressed, suppressed }

// Silenced reports whether Silence has been called.
func (j *Journal) Silenced() bool { return j.idle == suppressed }

// BeginTick must come before each run of a tick, and EndTick after it.
func (j *Journal) BeginTick(tick uint64) {
	if !j.on {
		return
	}
	if j.tick, j.phase = tick, ticking; j.unheard || tick <= j.confirmed {
		j.phase = suppressed
	}
}

// EndTick ends what BeginTick began.
func (j *Journal) EndTick() {
	if j.phase = j.idle; j.on && j.tick > j.newest {
		j.newest = j.tick
		j.firstRuns.Add(1)
	}
}

// Repeating reports whether the running handler is part of the simulation, and does
// something that has been done before, or that is to go unheard. A handler may call it.
func (j *Journal) Repeating() bool {
	return j.phase != direct && (j.phase != ticking || j.tick <= j.newest)
}

// BeginRollback undoes the ticks after the given one, and calls announce, which publishes one event.
// Listeners of the mode [Deduplicated] hear that event. No outside listener hears the events that the simulation publishes in answer.
func (j *Journal) BeginRollback(tick uint64, announce func()) {
	if j.on && !j.Silenced() {
		j.dropHeldAfter(tick)
		for _, h := range j.histories {
			h.undoAfter(tick, j.newest+j.config.Grace)
		}
		j.rerunning, j.phase = true, restoring
	}
	announce()
	j.phase = j.idle
}

// dropHeldAfter drops the waiting events of the ticks after the given one.
func (j *Journal) dropHeldAfter(tick uint64) {
	for _, list := range []*deque[heldEvent]{&j.candidates, &j.unconfirmed} {
		for _, e := range slices.Backward(list.all()) {
			if e.tick <= tick {
				break
			}
			e.queue.dropLast()
			list.dropLast()
		}
	}
}

// EndRollback matches the re-run's events with those that were heard before it, and delivers the rest.
func (j *Journal) EndRollback() {
	if candidates := j.candidates.all(); j.rerunning {
		j.rerunning = false
		// Each matchLevel is tried for all events before the next, so that a new event cannot take the place of a closer match.
		for like := equal; like < matchLevels; like++ {
			for i := range candidates {
				c := &candidates[i]
				c.heard = c.heard || c.history.match(like, c.tick, c.hashes)
			}
		}
		for _, c := range candidates {
			j.record(c.history, c.tick, c.hashes)
		}
	}
	release(&j.candidates, math.MaxUint64)
}

// Confirm delivers the events of the ticks up to the given one to those who wait for that, and forgets those ticks.
func (j *Journal) Confirm(tick uint64) {
	if j.on && tick > j.confirmed {
		j.confirmed = tick
		j.trim(tick)
	}
	release(&j.unconfirmed, tick)
}

// release removes from a list the events up to a tick, and delivers those that have not been heard.
// A handler may end the journal, which calls release again, so the list is read afresh for each event.
func release(list *deque[heldEvent], tick uint64) {
	for len(list.all()) > 0 && list.all()[0].tick <= tick {
		e := list.popFirst()
		e.queue.takeFirst(!e.heard)
	}
}

// record notes that a listener has heard an event.
func (j *Journal) record(h *history, tick uint64, hashes fingerprint) {
	if h.empty() {
		j.histories = append(j.histories, h)
	}
	h.heard = append(h.heard, heardEvent{hashes, tick})
}

// trim drops what no tick after the given one can match.
func (j *Journal) trim(tick uint64) {
	j.histories = slices.DeleteFunc(j.histories, func(h *history) bool {
		h.trim(tick)
		return h.empty()
	})
}

// Len returns the number of fingerprints and events that the journal holds.
func (j *Journal) Len() int {
	n := len(j.candidates.all()) + len(j.unconfirmed.all())
	for _, h := range j.histories {
		n += len(h.heard) + len(h.undone)
	}
	return n
}
