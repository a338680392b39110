package journal

import "slices"

// deque is a queue whose newest item can also be removed. It reuses its memory, and each operation takes amortised constant time.
type deque[T any] struct {
	items []T // items[head:] are in the queue
	head  int
}

func (q *deque[T]) all() []T { return q.items[q.head:] }

func (q *deque[T]) push(item T) { q.items = append(q.items, item) }

func (q *deque[T]) popFirst() T {
	first := q.items[q.head]
	if q.head++; 2*q.head >= len(q.items) {
		q.items, q.head = slices.Delete(q.items, 0, q.head), 0
	}
	return first
}

func (q *deque[T]) dropLast() { q.items = slices.Delete(q.items, len(q.items)-1, len(q.items)) }
