package ability

import "slices"

// clock counts ticks for all the entities that are in exactly one set of scenes. It advances on
// each tick in which any of those scenes runs the system. Countdowns end at a reading of their
// clock, so pausing a scene stops all of them without touching any.
type clock struct {
	Scenes   []string    // sorted
	Members  int         // the entities on the clock; at 0 it may be reused for other scenes
	Now      uint64      // the ticks that it has counted
	LastTick uint64      `save:"Tick"` // the game's tick when it last counted, so that two scenes do not count one tick twice
	Heap     []heapEntry `save:"Queue"`
}

// stoppedClock is the index of the clock for the empty set of scenes, which never advances.
const stoppedClock = 0

// clockForScenes returns the index of the clock for a sorted set of scenes. If there is none, it reuses or adds one.
func (s *timerState) clockForScenes(scenes []string) int32 {
	free := len(s.Clocks)
	for i := range s.Clocks {
		if c := &s.Clocks[i]; slices.Equal(c.Scenes, scenes) {
			return int32(i)
		} else if c.Members == 0 && i != stoppedClock {
			free = i
		}
	}
	if free == len(s.Clocks) {
		s.Clocks = append(s.Clocks, clock{})
	}
	s.Clocks[free] = clock{Scenes: append(s.Clocks[free].Scenes[:0], scenes...)}
	s.ClocksVersion++
	return int32(free)
}

// setInScene records that an entity has entered or left a scene's system, by moving the entity to the clock for
// its new set of scenes. Its countdowns keep the ticks that they have left. The new set is built in scratch.
func (s *timerState) setInScene(owner *timerOwner, scene string, inScene bool, scratch *[]string) {
	old := s.Clocks[owner.Clock].Scenes
	i, wasInScene := slices.BinarySearch(old, scene)
	if wasInScene == inScene {
		return
	}
	if *scratch = append((*scratch)[:0], old[:i]...); inScene {
		*scratch = append(append(*scratch, scene), old[i:]...)
	} else {
		*scratch = append(*scratch, old[i+1:]...)
	}
	delete(s.Requests, owner.Entity)
	index := s.clockForScenes(*scratch)
	from, to := &s.Clocks[owner.Clock], &s.Clocks[index]
	from.Members--
	to.Members++
	for slot := owner.First; slot != noSlot; slot = s.Slots[slot].Next {
		d := &s.Slots[slot]
		left := s.ticksLeft(d)
		s.heapRemove(from, d.HeapIndex)
		d.Clock = index
		s.heapPush(to, heapEntry{to.Now + left, d.Serial, slot})
	}
	owner.Clock = index
}

func (s *timerState) ticksLeft(d *countdown) uint64 {
	c := &s.Clocks[d.Clock]
	return max(c.Heap[d.HeapIndex].Due, c.Now) - c.Now
}

// clockIndex maps each scene to the clocks whose sets include it. A game's scenes share one index, so that after
// a change the clocks are walked once, and not once for each scene. It is derived from [timerState], and not saved.
//
// Each scene's clocks are a linked list in one shared slice, so that rebuilding allocates nothing.
type clockIndex struct {
	version uint64           // the ClocksVersion that it was built from
	heads   map[string]int32 // each scene's first link
	links   []clockLink
	scratch []string // lent to setInScene
}

// clockLink is a node in a scene's list. Links are numbered from 1, and 0 ends a list.
type clockLink struct{ clock, next int32 }

// reset empties the index. A restore needs it, since ClocksVersion may then repeat with other clocks.
func (x *clockIndex) reset() {
	clear(x.heads)
	x.version, x.links = 0, x.links[:0]
}

// appendClocks appends the indexes of a scene's clocks in ascending order, after rebuilding the index if it is stale.
func (x *clockIndex) appendClocks(clocks []int32, s *timerState, scene string) []int32 {
	if x.version != s.ClocksVersion {
		x.rebuild(s)
	}
	for link := x.heads[scene]; link != 0; link = x.links[link-1].next {
		clocks = append(clocks, x.links[link-1].clock)
	}
	return clocks
}

func (x *clockIndex) rebuild(s *timerState) {
	if x.reset(); x.heads == nil {
		x.heads = map[string]int32{}
	}
	x.version = s.ClocksVersion
	for i := len(s.Clocks) - 1; i >= 0; i-- {
		for _, scene := range s.Clocks[i].Scenes {
			x.links = append(x.links, clockLink{int32(i), x.heads[scene]})
			x.heads[scene] = int32(len(x.links))
		}
	}
}
