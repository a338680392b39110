package ability

// entry is a countdown's place in a clock's queue.
type entry struct {
	Due    uint64 // on that clock
	Serial uint64
	Slot   int32
}

func (e *entry) before(other *entry) bool {
	return e.Due < other.Due || e.Due == other.Due && e.Serial < other.Serial
}

// A queue is a heap with this many children to a node, in which no entry is before its
// parent. Each countdown knows its entry's place, so that it can be taken out directly.
const children = 4

func (s *schedule) enqueue(k *clock, e entry) {
	k.Queue = append(k.Queue, e)
	s.place(k.Queue, len(k.Queue)-1, e)
}

func (s *schedule) dequeue(k *clock, at int32) {
	last := len(k.Queue) - 1
	e := k.Queue[last]
	if k.Queue = k.Queue[:last]; int(at) < last {
		s.place(k.Queue, int(at), e)
	}
}

// place puts e in the queue, of which the entry at hole is no longer wanted.
func (s *schedule) place(queue []entry, hole int, e entry) {
	fill := func(from int) {
		queue[hole] = queue[from]
		s.Slots[queue[hole].Slot].Place, hole = int32(hole), from
	}
	for hole > 0 && e.before(&queue[(hole-1)/children]) {
		fill((hole - 1) / children)
	}
	for first := hole*children + 1; first < len(queue); first = hole*children + 1 {
		least := first
		for i := first + 1; i < min(first+children, len(queue)); i++ {
			if queue[i].before(&queue[least]) {
				least = i
			}
		}
		if !queue[least].before(&e) {
			break
		}
		fill(least)
	}
	queue[hole], s.Slots[e.Slot].Place = e, int32(hole)
}
