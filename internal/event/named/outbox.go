package named

import (
	"fmt"
	"slices"
	"sync"
)

// How many events may wait for subscribers by name.
const (
	MaxBacklog     = 1024 // in the shared queue, which then makes the game wait
	MaxSkipBacklog = 256  // in each lossy queue, which then drops its oldest event
)

// message is an event on its way to the subscribers of one name in one queue.
type message struct {
	seq    uint64 // rises across all queues
	name   string
	event  any         // each subscriber gets a deep copy
	origin *subscriber // see Bus.origin
}

// outbox holds the events that a [Bus] has published and that subscribers by name have yet to receive.
// Its lock is never held while a subscriber runs, nor while the game waits for one.
type outbox struct {
	mu      sync.Mutex
	changed sync.Cond              // signalled when a queue advances or a subscriber is cancelled
	lastSeq uint64                 // of the last message that was sent
	shared  outQueue               // for all the subscribers without Options.Skip
	running map[*outQueue]struct{} // the queues that have a goroutine
}

// wait releases the lock until changed is signalled.
func (o *outbox) wait() {
	o.changed.L = &o.mu
	o.changed.Wait()
}

// add subscribes all of the subscribers or none. It refuses only a second link of one name to one remote bus.
func (o *outbox) add(subscribers ...*subscriber) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, s := range subscribers {
		if s.remote != nil && slices.ContainsFunc(s.exposed.subscribers.all, func(old *subscriber) bool {
			return old.name == s.name && old.remote == s.remote && !old.cancelled.Load()
		}) {
			return fmt.Errorf("connect: %w: %q is connected to that bus already", ErrName, s.name)
		}
	}
	for _, s := range subscribers {
		s.lastSeq = o.lastSeq
		s.queue.add(s)
		s.exposed.subscribers.add(s)
		s.exposed.setTapped(true)
	}
	return nil
}

func (o *outbox) remove(s *subscriber) {
	o.mu.Lock()
	defer o.mu.Unlock()
	s.queue.remove(s)
	s.exposed.subscribers.noteCancelled()
	s.exposed.setTapped(s.exposed.subscribers.live > 0)
	o.changed.Broadcast()
}

// send queues an event once for each queue and name that has a subscriber. It runs on the game's
// goroutine, and blocks while the shared queue is full.
func (o *outbox) send(t *exposedType, event any, origin *subscriber) {
	o.mu.Lock()
	defer o.mu.Unlock()
	var sharedNames []string // the names under which the event is in the shared queue already
	for _, s := range t.subscribers.all {
		q := s.queue
		if !q.lossy && slices.Contains(sharedNames, s.name) {
			continue
		}
		for !q.lossy && len(q.messages) >= MaxBacklog && !s.cancelled.Load() {
			o.wait()
		}
		if s.cancelled.Load() {
			continue
		}
		if !q.lossy {
			sharedNames = append(sharedNames, s.name)
		} else if len(q.messages) == MaxSkipBacklog {
			popFront(&q.messages)
		}
		o.lastSeq++
		q.messages = append(q.messages, &message{o.lastSeq, s.name, event, origin})
		o.start(q)
	}
}

// Wait returns when the subscribers by name have finished with every event published before the call.
func (b *Bus) Wait() {
	o := &b.outbox
	o.mu.Lock()
	defer o.mu.Unlock()
	for seq := o.lastSeq; o.unfinishedUpTo(seq); {
		o.wait()
	}
}

// unfinishedUpTo reports whether a message numbered seq or lower is queued, or is being received.
func (o *outbox) unfinishedUpTo(seq uint64) bool {
	for q := range o.running {
		if q.current != nil && q.current.seq <= seq || len(q.messages) > 0 && q.messages[0].seq <= seq {
			return true
		}
	}
	return false
}
