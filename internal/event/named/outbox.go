package named

import (
	"fmt"
	"slices"
	"sync"

	"github.com/asaskevich/EventBus"
)

// How many events may wait for subscribers by name.
const (
	MaxBacklog     = 1024 // in the shared queue, which then makes the game wait
	MaxSkipBacklog = 256  // in each lossy queue, which then drops its oldest event
)

// message is an event on its way to the subscribers of one name in one queue.
type message struct {
	seq     uint64 // rises across all queues
	name    string
	exposed *exposedType // tells the subscribers that wait for confirmed ticks from the others of the name
	event   any          // each subscriber gets a deep copy
	origin  *subscriber  // see Bus.origin
}

// outbox holds the events that a [Bus] has published and that subscribers by name have yet to receive.
// Those subscribers know an event by the name that [Expose] gave its type, and run off the game's goroutine.
// The outbox's lock is never held while a subscriber runs, nor while the game waits for one.
type outbox struct {
	mu      sync.Mutex
	changed sync.Cond          // signalled when a queue advances or a subscriber is cancelled
	lastSeq uint64             // of the last message that was sent
	shared  outQueue           // for all the subscribers without Options.Skip
	running map[*outQueue]bool // the queues that have a goroutine
}

// add subscribes all of the subscribers or none. It fails only if [Bus.Connect] has already linked one of the names to the same remote bus.
func (o *outbox) add(subscribers ...*subscriber) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.running == nil { // nothing is sent, and nothing waits, before the first subscriber
		o.running, o.shared.perName = map[*outQueue]bool{}, map[string]int{}
		o.changed.L = &o.mu
	}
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
			o.changed.Wait()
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
		q.messages = append(q.messages, &message{o.lastSeq, s.name, t, event, origin})
		if !o.running[q] {
			o.running[q] = true
			go o.drain(q)
		}
	}
}

// Wait returns when the subscribers by name have finished with every event published before the call.
func (b *Bus) Wait() {
	o := &b.outbox
	o.mu.Lock()
	defer o.mu.Unlock()
	for seq := o.lastSeq; o.unfinishedUpTo(seq); {
		o.changed.Wait()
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

// outQueue is a queue of messages in the outbox, with the subscribers that receive them. It has a
// goroutine for as long as it holds messages, so a bus needs no closing. The outbox's lock guards it.
type outQueue struct {
	lossy       bool // when it is full it drops its oldest message, instead of making the game wait
	messages    []*message
	current     *message // the message that the subscribers are receiving, or nil
	subscribers subscriberList
	perName     map[string]int // how many live subscribers each name has
	// library is the asaskevich/EventBus bus that calls the subscribers. When their list changes it is set to nil and built
	// anew, because its Unsubscribe cannot tell two subscribers apart, and needs the lock that it holds while one runs.
	library EventBus.Bus
}

func (q *outQueue) add(s *subscriber) {
	q.perName[s.name]++
	q.subscribers.add(s)
	q.library = nil
}

// remove forgets a cancelled subscriber, and drops the messages that no other one is waiting for.
func (q *outQueue) remove(s *subscriber) {
	if q.subscribers.noteCancelled() {
		q.library = nil
	}
	if q.perName[s.name]--; q.perName[s.name] == 0 {
		q.messages = slices.DeleteFunc(q.messages, func(m *message) bool { return m.name == s.name })
	}
}

// drain is a queue's goroutine. It passes each message to the subscribers, until the queue is empty.
//
// A subscriber may end the goroutine with runtime.Goexit, as t.Fatal does. A new goroutine then
// starts with the unfinished message, which the subscribers that have had it ignore.
func (o *outbox) drain(q *outQueue) {
	m, library := o.next(q, false)
	defer func() {
		if m != nil {
			go o.drain(q)
		}
	}()
	for ; m != nil; m, library = o.next(q, true) {
		library.Publish(m.name, m)
	}
}

// next returns the message to publish, and the library bus to publish it on. That is q.current again if there is one and
// it is not finished. If no message is left, next marks the queue as having no goroutine and returns nil.
func (o *outbox) next(q *outQueue, finished bool) (*message, EventBus.Bus) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.changed.Broadcast()
	if finished || q.current == nil {
		if len(q.messages) == 0 {
			q.current = nil
			delete(o.running, q)
			return nil, nil
		}
		q.current = popFront(&q.messages)
	}
	if q.library == nil {
		q.library = EventBus.New()
		for _, s := range q.subscribers.all {
			_ = q.library.Subscribe(s.name, s.receive) // it refuses only what is not a function
		}
	}
	return q.current, q.library
}
