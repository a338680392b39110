package named

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/diorama/diorama/internal/event/dispatch"
)

// MaxPosted is how many events from outside may wait for delivery, and also how many of the
// simulation's own. They are counted apart so that a flood of input cannot make a handler's Post fail.
const MaxPosted = 1 << 16

// queued is an event that waits for delivery.
type queued struct {
	letter
	// input is set if it came from outside the simulation. It is then no part of the
	// game's state: snapshots, saves and the hash leave it out, and a restore leaves it waiting.
	input bool
}

// inbox holds the posted events, in the order in which they came.
type inbox struct {
	due atomic.Bool // there may be a letter or a failure

	mu      sync.Mutex
	letters []queued
	inputs  int    // how many of letters are input
	gone    uint64 // how many letters have left
	failure *dispatch.Failure

	holding bool     // a replay is running, so new input goes to held
	held    []queued // input that waits for the end of the replay
}

func (in *inbox) add(q queued) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	alike := len(in.letters) - in.inputs
	if q.input {
		alike = in.inputs + len(in.held)
	}
	switch {
	case alike >= MaxPosted:
		return fmt.Errorf("%w: at most %d events may wait for delivery", ErrFull, MaxPosted)
	case q.input && in.holding:
		in.held = append(in.held, q)
		return nil
	case q.input:
		in.inputs++
	}
	in.letters = append(in.letters, q)
	in.due.Store(true)
	return nil
}

// only returns a copy of the waiting input, or of the rest. The lock must be held.
func (in *inbox) only(input bool) []queued {
	var found []queued
	for _, q := range in.letters {
		if q.input == input {
			found = append(found, q)
		}
	}
	return found
}

// replace swaps the queue for a new one, which ends any delivery under way. The lock must be held.
func (in *inbox) replace(letters []queued) {
	in.gone += uint64(len(in.letters))
	in.letters, in.inputs = letters, 0
	for _, q := range letters {
		if q.input {
			in.inputs++
		}
	}
	in.due.Store(true)
}

// fail keeps f for the next delivery, unless a failure is waiting already.
func (in *inbox) fail(f *dispatch.Failure) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.failure == nil {
		in.failure = f
	}
	in.due.Store(true)
}

// begin takes the waiting failure, and marks the present end of the queue for next.
func (in *inbox) begin() (end uint64, failure *dispatch.Failure) {
	in.mu.Lock()
	defer in.mu.Unlock()
	failure, in.failure = in.failure, nil
	return in.gone + uint64(len(in.letters)), failure
}

// next takes the first letter, or returns nil if none is left before end.
func (in *inbox) next(end uint64) letter {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.gone >= end {
		in.due.Store(len(in.letters) > 0 || in.failure != nil)
		return nil
	}
	in.gone++
	first := takeFirst(&in.letters)
	if first.input {
		in.inputs--
	}
	return first.letter
}

func takeFirst[T any](queue *[]T) T {
	q := *queue
	first := q[0]
	clear(q[:1])
	*queue = q[1:]
	return first
}
