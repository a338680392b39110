package sockets

import (
	"math"
	"sync"
)

// maxWrite is the most that one write takes, so that a large batch on a slow link still shows progress.
const maxWrite = 16 << 10

// outbox holds records until its writer goroutine has passed them to a socket, so that a sender never blocks.
// Records that are added during one write leave together in the next, so an overloaded server makes fewer system calls.
type outbox struct {
	mu      sync.Mutex
	ready   sync.Cond // signalled when pending gets a record, and by stop
	pending []byte
	writing int  // the bytes that the writer has taken and not finished with
	moved   bool // a write has started since the last call to stalled
	stopped bool
}

func newOutbox() *outbox {
	o := new(outbox)
	o.ready.L = &o.mu
	return o
}

// add queues a record of the protocol itself, whatever is waiting.
func (o *outbox) add(kind recordKind, payload []byte) { o.addWithin(math.MaxInt, kind, payload) }

// addWithin queues a record unless more than limit bytes would then wait.
func (o *outbox) addWithin(limit int, kind recordKind, payload []byte) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.pending)+o.writing+len(payload) > limit {
		return false
	}
	o.pending = appendRecord(o.pending, kind, payload)
	o.ready.Signal()
	return true
}

func (o *outbox) queued() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.pending) + o.writing
}

// stalled reports whether one write has been blocked since the previous call.
func (o *outbox) stalled() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	moved := o.moved
	o.moved = false
	return o.writing > 0 && !moved
}

// stop discards what waits, and ends drain.
func (o *outbox) stop() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.stopped, o.pending = true, nil
	o.ready.Signal()
}

// drain is the writer goroutine. It passes the records to write until stop is called or a write fails.
// A failure is left for the reader to report, because the reader may still have messages to deliver.
func (o *outbox) drain(write func([]byte) error) {
	var batch, unwritten []byte
	for {
		o.mu.Lock()
		if len(unwritten) == 0 {
			o.writing, batch = 0, reuse(batch)
			for len(o.pending) == 0 && !o.stopped {
				o.ready.Wait()
			}
			batch, o.pending = o.pending, batch
			unwritten = batch
		}
		o.writing, o.moved = len(unwritten), true
		stopped := o.stopped
		o.mu.Unlock()
		size := min(len(unwritten), maxWrite)
		if stopped || write(unwritten[:size]) != nil {
			return
		}
		unwritten = unwritten[size:]
	}
}
