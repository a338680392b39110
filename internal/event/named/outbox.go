package named

import (
	"fmt"
	"slices"
	"sync"
)

// How many events may wait for subscribers by name.
const (
	MaxBacklog     = 1024 // for all that do not skip, together
	MaxSkipBacklog = 256  // for each that does
)

// parcel is an event on its way to the listeners of one name in one lane.
type parcel struct {
	serial uint64
	name   string
	event  any // listeners get copies of it
	origin *listener
}

// outbox holds what the game's goroutine has for others. Its lock is never
// held while a subscriber runs, nor while the game waits for one.
type outbox struct {
	mu      sync.Mutex
	changed sync.Cond // a lane's queue has shrunk, or a listener has left
	serial  uint64    // of the last parcel
	ordered lane      // of all the listeners that do not skip
	running map[*lane]struct{}
}

func (o *outbox) wait() {
	o.changed.L = &o.mu
	o.changed.Wait()
}

// add subscribes all of the listeners or none. Only a connection's are ever refused.
func (o *outbox) add(listeners ...*listener) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, l := range listeners {
		if l.connected != nil && slices.ContainsFunc(l.route.readers.all, func(r *listener) bool {
			return r.name == l.name && r.connected == l.connected && !r.cancelled.Load()
		}) {
			return fmt.Errorf("connect: %w: %q is connected to that bus already", ErrName, l.name)
		}
	}
	for _, l := range listeners {
		l.heard = o.serial
		l.lane.add(l)
		l.route.readers.add(l)
		l.route.tap(true)
	}
	return nil
}

func (o *outbox) remove(l *listener) {
	o.mu.Lock()
	defer o.mu.Unlock()
	l.lane.remove(l)
	l.route.readers.leave()
	l.route.tap(l.route.readers.live > 0)
	o.changed.Broadcast()
}

// send queues event once for each lane and name that has a listener.
func (o *outbox) send(r *route, event any, origin *listener) {
	o.mu.Lock()
	defer o.mu.Unlock()
	var ordered []string // the names that are in the ordered lane already
	for _, l := range r.readers.all {
		ln := l.lane
		if !ln.skips && slices.Contains(ordered, l.name) {
			continue
		}
		for !ln.skips && len(ln.queue) >= MaxBacklog && !l.cancelled.Load() {
			o.wait()
		}
		if l.cancelled.Load() {
			continue
		}
		if !ln.skips {
			ordered = append(ordered, l.name)
		} else if len(ln.queue) == MaxSkipBacklog {
			takeFirst(&ln.queue)
		}
		o.serial++
		ln.queue = append(ln.queue, &parcel{o.serial, l.name, event, origin})
		o.start(ln)
	}
}

// Wait returns when the subscribers by name have finished with every event
// published before the call.
func (b *Bus) Wait() {
	o := &b.out
	o.mu.Lock()
	defer o.mu.Unlock()
	for last := o.serial; o.holds(last); {
		o.wait()
	}
}

// holds reports whether a parcel up to the given serial is unfinished.
func (o *outbox) holds(serial uint64) bool {
	for ln := range o.running {
		if ln.current != nil && ln.current.serial <= serial || len(ln.queue) > 0 && ln.queue[0].serial <= serial {
			return true
		}
	}
	return false
}
