package named

import (
	"slices"

	"github.com/asaskevich/EventBus"
)

// outQueue is a queue of messages in the outbox, with the subscribers that receive them. It has a
// goroutine for as long as it holds messages, so a bus needs no closing. The outbox's lock guards it.
type outQueue struct {
	lossy       bool // when it is full it drops its oldest message, instead of making the game wait
	messages    []*message
	current     *message // the message that the subscribers are receiving
	subscribers subscriberList
	perName     map[string]int // how many live subscribers each name has
	// library calls the subscribers. When their list changes it is set to nil and built anew, because its
	// Unsubscribe cannot tell two subscribers apart, and needs the lock that it holds while one runs.
	library EventBus.Bus
}

func (q *outQueue) add(s *subscriber) {
	if q.perName == nil {
		q.perName = map[string]int{}
	}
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

// start gives a queue a goroutine, unless it has one. The lock must be held.
func (o *outbox) start(q *outQueue) {
	if _, running := o.running[q]; running {
		return
	}
	if o.running == nil {
		o.running = map[*outQueue]struct{}{}
	}
	o.running[q] = struct{}{}
	go o.drain(q, nil)
}

// drain is a queue's goroutine. It passes each message to the subscribers, until the queue is empty.
//
// A subscriber may end the goroutine with runtime.Goexit, as t.Fatal does. A new goroutine then
// starts with the unfinished message, which the subscribers that have had it ignore.
func (o *outbox) drain(q *outQueue, unfinished *message) {
	defer func() {
		if unfinished != nil {
			go o.drain(q, unfinished)
		}
	}()
	for {
		var library EventBus.Bus
		if unfinished, library = o.next(q, unfinished); unfinished == nil {
			return
		}
		library.Publish(unfinished.name, unfinished)
		unfinished = nil
	}
}

// next returns the unfinished message, or else the queue's first, and the library bus to publish it on.
// If there is neither, it marks the queue as having no goroutine and returns nil.
func (o *outbox) next(q *outQueue, unfinished *message) (*message, EventBus.Bus) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.changed.Broadcast()
	q.current = unfinished
	if q.current == nil {
		if len(q.messages) == 0 {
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
