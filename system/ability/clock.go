package ability

import (
	"slices"

	"github.com/diorama/diorama/entity"
)

// clock counts for the entities that are in exactly one set of scenes.
type clock struct {
	Scenes  []string // sorted
	Members int
	Now     uint64 // the ticks that it has counted
	Tick    uint64 // the game's tick when it last counted
	Queue   []entry
}

// stopped is the index of the clock of no scenes, which never counts.
const stopped = 0

// timed is the component of every entity that has, or may have, countdowns.
type timed struct {
	_      entity.Private
	Entity entity.ID // its holder; zero until it is enrolled
	Clock  int32
	First  int32 // the slot of its latest countdown, or none
}

// clockOf returns the index of the clock for a sorted set of scenes.
func (s *schedule) clockOf(scenes []string) int32 {
	free := len(s.Clocks)
	for i := range s.Clocks {
		if k := &s.Clocks[i]; slices.Equal(k.Scenes, scenes) {
			return int32(i)
		} else if k.Members == 0 && i != stopped {
			free = i
		}
	}
	if free == len(s.Clocks) {
		s.Clocks = append(s.Clocks, clock{})
	}
	s.Clocks[free] = clock{Scenes: slices.Clone(scenes)}
	s.Layout++
	return int32(free)
}

// join adds a scene to an entity's set, or takes it away. Its countdowns keep what remains of them.
func (s *schedule) join(t *timed, scene string, in bool) {
	var room [4]string
	scenes := append(room[:0], s.Clocks[t.Clock].Scenes...)
	switch i, has := slices.BinarySearch(scenes, scene); {
	case has == in:
		return
	case in:
		scenes = slices.Insert(scenes, i, scene)
	default:
		scenes = slices.Delete(scenes, i, i+1)
	}
	delete(s.Asked, t.Entity)
	index := s.clockOf(scenes)
	from, to := &s.Clocks[t.Clock], &s.Clocks[index]
	from.Members--
	to.Members++
	for slot := t.First; slot != none; slot = s.Slots[slot].Next {
		d := &s.Slots[slot]
		left := s.remaining(d)
		s.dequeue(from, d.Place)
		d.Clock = index
		s.enqueue(to, entry{to.Now + left, d.Serial, slot})
	}
	t.Clock = index
}

func (s *schedule) remaining(d *countdown) uint64 {
	k := &s.Clocks[d.Clock]
	return max(k.Queue[d.Place].Due, k.Now) - k.Now
}
