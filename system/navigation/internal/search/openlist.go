package search

// openList is a binary min-heap of the records that wait to be expanded.
// A record whose cost falls is pushed again, and its older entry is skipped when it comes up.
type openList []entry

type entry struct {
	key    uint64
	record int32
}

func (h *openList) push(key uint64, record int32) {
	*h = append(*h, entry{})
	h.siftUp(len(*h)-1, entry{key, record})
}

// siftUp puts e in the hole at index i, or above it.
func (h *openList) siftUp(i int, e entry) {
	heap := *h
	for ; i > 0 && heap[(i-1)>>1].key > e.key; i = (i - 1) >> 1 {
		heap[i] = heap[(i-1)>>1]
	}
	heap[i] = e
}

// pop removes the entry with the lowest key. It moves the hole down to a leaf before it places the last entry,
// which takes one comparison a level, and that one needs no branch.
func (h *openList) pop() int32 {
	heap := *h
	top, last := heap[0].record, len(heap)-1
	i := 0
	for child := 1; child < last; child = 2*i + 1 {
		child += int((heap[child+1].key - heap[child].key) >> 63)
		heap[i], i = heap[child], child
	}
	h.siftUp(i, heap[last])
	*h = heap[:last]
	return top
}
