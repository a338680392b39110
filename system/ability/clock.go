package ability

import "slices"

// clock counts ticks for all the entities that are in exactly one set of scenes. It advances on
// each tick in which any of those scenes runs the system. Countdowns end at a reading of their
// clock, so pausing a scene stops all of them without touching any.
type clock struct {
	Scenes   []string    // sorted
	Members  int         // the number of entities on the clock; at 0 the clock may be reused for other scenes
	Now      uint64      // the ticks that it has counted
	LastTick uint64      `save:"Tick"` // the game's tick when it last counted, so that two scenes do not count one tick twice
	Heap     []heapEntry `save:"Queue"`
}

// stoppedClock is the index of the clock for the empty set of scenes, which never advances.
const stoppedClock = 0

// ensureClock returns the index of the clock for a sorted set of scenes. If the set has no clock,
// it takes over one with no members, or adds one.
func (s *timerState) ensureClock(scenes []string) int32 {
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
	if *scratch = append((*scratch)[:0], old[:i]...); inScene { // insert the scene at i
		*scratch = append(append(*scratch, scene), old[i:]...)
	} else { // leave out the scene, which is at i
		*scratch = append(*scratch, old[i+1:]...)
	}
	delete(s.Requests, owner.Entity) // the scene that claimed a request may be the one that the entity has left
	index := s.ensureClock(*scratch)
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

// ticksLeft returns the ticks until a countdown ends. It is 0 for one that is due in this tick and has yet to be finished.
func (s *timerState) ticksLeft(d *countdown) uint64 {
	c := &s.Clocks[d.Clock]
	return max(c.Heap[d.HeapIndex].Due, c.Now) - c.Now
}

// clockIndex maps each scene to the clocks whose sets include it. A game's scenes share one index, so that after
// a change the clocks are walked once, and not once for each scene. It is derived from [timerState], and not saved.
type clockIndex struct {
	byScene map[string][]int32 // indexes into Clocks, in ascending order
	version uint64             // the ClocksVersion that byScene was built from, or unbuilt
	scratch []string           // lent to setInScene
}

// unbuilt is a version that ClocksVersion never reaches. A restore sets it, since ClocksVersion may then repeat with other clocks.
const unbuilt = 1<<64 - 1

// refresh rebuilds the index if it is stale. It reuses each scene's list, so a rollback does not allocate.
func (x *clockIndex) refresh(s *timerState) {
	if x.version == s.ClocksVersion {
		return
	}
	x.version = s.ClocksVersion
	for scene, clocks := range x.byScene {
		if x.byScene[scene] = clocks[:0]; len(clocks) == 0 { // the scene has had no clock since the last rebuild, and may be gone
			delete(x.byScene, scene)
		}
	}
	for i := range s.Clocks {
		for _, scene := range s.Clocks[i].Scenes {
			x.byScene[scene] = append(x.byScene[scene], int32(i))
		}
	}
}
