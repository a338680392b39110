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
	s.Clocks[free] = clock{Scenes: append(s.Clocks[free].Scenes[:0], scenes...)}
	s.Layout++
	return int32(free)
}

// join adds a scene to an entity's set, or takes it away. Its countdowns keep what remains of them.
// It builds the new set in scratch.
func (s *schedule) join(t *timed, scene string, in bool, scratch *[]string) {
	old := s.Clocks[t.Clock].Scenes
	i, has := slices.BinarySearch(old, scene)
	if has == in {
		return
	}
	scenes := (*scratch)[:0]
	scenes = append(scenes, old[:i]...)
	if in {
		scenes = append(append(scenes, scene), old[i:]...)
	} else {
		scenes = append(scenes, old[i+1:]...)
	}
	*scratch = scenes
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

// clockIndex finds the clocks of a scene. All of a game's scenes share one, so that
// the clocks are walked once after a change, and not once for each scene. It is not state.
type clockIndex struct {
	layout  uint64           // the schedule's Layout when it was built
	first   map[string]int32 // one more than the index of each scene's first link
	links   []clockLink
	scratch []string // for join
}

// maxSearchedClocks is the number of clocks up to which searching each is quicker than building the index.
const maxSearchedClocks = 8

// clockLink is an entry in a scene's linked list of clocks.
type clockLink struct{ clock, next int32 }

// reset makes the index that of a schedule with no clocks.
func (x *clockIndex) reset() {
	clear(x.first)
	x.layout, x.links = 0, x.links[:0]
}

// appendClocks appends, in order, the indexes of the clocks whose sets include a scene.
func (x *clockIndex) appendClocks(clocks []int32, s *schedule, scene string) []int32 {
	if len(s.Clocks) <= maxSearchedClocks {
		for i := range s.Clocks {
			if _, has := slices.BinarySearch(s.Clocks[i].Scenes, scene); has {
				clocks = append(clocks, int32(i))
			}
		}
		return clocks
	}
	if x.layout != s.Layout {
		x.build(s)
	}
	for i := x.first[scene]; i != 0; i = x.links[i-1].next {
		clocks = append(clocks, x.links[i-1].clock)
	}
	return clocks
}

func (x *clockIndex) build(s *schedule) {
	if x.reset(); x.first == nil {
		x.first = map[string]int32{}
	}
	x.layout = s.Layout
	for i := len(s.Clocks) - 1; i >= 0; i-- {
		for _, scene := range s.Clocks[i].Scenes {
			x.links = append(x.links, clockLink{int32(i), x.first[scene]})
			x.first[scene] = int32(len(x.links))
		}
	}
}
