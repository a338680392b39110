package gamestate

import (
	"sync"
	"sync/atomic"
)

// CallQueue holds the functions given to Game.Do, which wait to be called between ticks. Any goroutine may use it.
type CallQueue struct {
	nonEmpty atomic.Bool // lets the game loop check the queue after every tick without taking the lock
	mu       sync.Mutex
	calls    []func()
	refused  int // how many functions Add has refused since the last Take
}

// Add queues a function or, if the queue holds limit functions already, counts it as refused.
func (q *CallQueue) Add(f func(), limit int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.calls) < limit {
		q.calls = append(q.calls, f)
	} else {
		q.refused++
	}
	q.nonEmpty.Store(true)
}

// Pending reports whether Take would return anything. It takes no lock.
func (q *CallQueue) Pending() bool { return q.nonEmpty.Load() }

// Take empties the queue. It returns the functions in the order added, and how many were refused.
func (q *CallQueue) Take() (calls []func(), refused int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	calls, refused = q.calls, q.refused
	q.calls, q.refused = nil, 0
	q.nonEmpty.Store(false)
	return calls, refused
}
