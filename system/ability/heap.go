package ability

// Each clock keeps its countdowns in a min-heap, ordered by when they end and then by when they started.
// Every move of an entry updates its countdown's HeapIndex, so that cancelling needs no search.

// heapArity is the number of children of a node. Four makes the heap half as deep as a binary one.
const heapArity = 4

// heapEntry stands for a countdown in a clock's heap. It holds the whole sort key, so comparing reads no slots.
type heapEntry struct {
	Due    uint64 // the clock's Now at which the countdown ends
	Serial uint64
	Slot   int32
}

func (e *heapEntry) before(other *heapEntry) bool {
	return e.Due < other.Due || e.Due == other.Due && e.Serial < other.Serial
}

func (s *timerState) heapPush(c *clock, e heapEntry) {
	c.Heap = append(c.Heap, e)
	s.heapReplace(c.Heap, len(c.Heap)-1, e)
}

func (s *timerState) heapRemove(c *clock, index int32) {
	last := len(c.Heap) - 1
	e := c.Heap[last]
	if c.Heap = c.Heap[:last]; int(index) < last {
		s.heapReplace(c.Heap, int(index), e)
	}
}

// heapReplace discards the entry at hole, and sifts e up or down from there to where it belongs.
func (s *timerState) heapReplace(heap []heapEntry, hole int, e heapEntry) {
	fillHoleFrom := func(from int) {
		heap[hole] = heap[from]
		s.Slots[heap[hole].Slot].HeapIndex, hole = int32(hole), from
	}
	for hole > 0 && e.before(&heap[(hole-1)/heapArity]) {
		fillHoleFrom((hole - 1) / heapArity)
	}
	for firstChild := hole*heapArity + 1; firstChild < len(heap); firstChild = hole*heapArity + 1 {
		least := firstChild
		for i := firstChild + 1; i < min(firstChild+heapArity, len(heap)); i++ {
			if heap[i].before(&heap[least]) {
				least = i
			}
		}
		if !heap[least].before(&e) {
			break
		}
		fillHoleFrom(least)
	}
	heap[hole], s.Slots[e.Slot].HeapIndex = e, int32(hole)
}
