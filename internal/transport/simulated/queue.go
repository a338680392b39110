package simulated

import (
	"container/heap"
	"time"
)

// eventKind says what an event does when it is due.
type eventKind uint8

const (
	timerEvent eventKind = iota
	openPacket
	messagePacket
	datagramPacket
	closePacket
)

// event is a timer, or a packet in flight.
type event struct {
	due      time.Duration
	sequence uint64 // breaks ties, so that events of one instant keep their order
	kind     eventKind

	call func() // a timer's function, or nil once it is stopped

	from     *conn
	data     []byte
	err      error  // why the connection closed, in a closePacket
	reliable bool   // the packet is in its sender's unacknowledged list
	lost     bool   // the event is the retransmission of a reliable packet, not its arrival
	arrived  bool   // the reliable packet waits only for earlier ones
	next     *event // in the unacknowledged list, or the free list
}

// eventHeap implements [heap.Interface], with the earliest event first.
type eventHeap []*event

func (h eventHeap) Len() int      { return len(h) }
func (h eventHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h eventHeap) Less(i, j int) bool {
	return h[i].due < h[j].due || h[i].due == h[j].due && h[i].sequence < h[j].sequence
}

func (h *eventHeap) Push(e any) { *h = append(*h, e.(*event)) }

func (h *eventHeap) Pop() any {
	last := len(*h) - 1
	e := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	return e
}

// eventQueue orders events by time, and recycles packets so that steady traffic allocates nothing.
type eventQueue struct {
	events   eventHeap
	sequence uint64
	free     *event
}

func (q *eventQueue) push(e *event, due time.Duration) {
	q.sequence++
	e.due, e.sequence = due, q.sequence
	heap.Push(&q.events, e)
}

// popDue removes the earliest event if it is due by a time, and otherwise returns nil.
func (q *eventQueue) popDue(by time.Duration) *event {
	if len(q.events) == 0 || q.events[0].due > by {
		return nil
	}
	return heap.Pop(&q.events).(*event)
}

func (q *eventQueue) newPacket(kind eventKind, from *conn, data []byte) *event {
	e := q.free
	if e == nil {
		e = new(event)
	}
	q.free = e.next
	*e = event{kind: kind, from: from, data: append(e.data[:0], data...)}
	return e
}

func (q *eventQueue) recycle(e *event) { e.from, e.next, q.free = nil, q.free, e }
