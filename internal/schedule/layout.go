package schedule

import (
	"cmp"
	"slices"
)

// Status is the state of a scene.
type Status uint8

// The states of a scene.
const (
	Inactive Status = iota
	Paused
	Running
)

// Layout says which scenes are active. Each push adds a level, and only the scenes on the top one run.
type Layout struct {
	seats []seat // in the order in which their scenes were added
	top   int
}

type seat struct {
	scene  *Scene
	level  int
	pushed bool // its push made the level
}

// CopyFrom makes l the same as another layout.
func (l *Layout) CopyFrom(o *Layout) { l.seats, l.top = append(l.seats[:0], o.seats...), o.top }

func (l *Layout) find(s *Scene) (int, bool) {
	return slices.BinarySearchFunc(l.seats, s.seq, func(at seat, seq uint64) int { return cmp.Compare(at.scene.seq, seq) })
}

// Status returns the state that the layout gives a scene.
func (l *Layout) Status(s *Scene) Status {
	switch i, ok := l.find(s); {
	case !ok:
		return Inactive
	case l.seats[i].level < l.top:
		return Paused
	}
	return Running
}

// Level returns the level that a scene is on, or 0 if it is inactive.
func (l *Layout) Level(s *Scene) int {
	if i, ok := l.find(s); ok {
		return l.seats[i].level
	}
	return 0
}

// Levels is the number of pushes in force.
func (l *Layout) Levels() int { return l.top }

// Len is the number of active scenes.
func (l *Layout) Len() int { return len(l.seats) }

// At returns the i-th active scene.
func (l *Layout) At(i int) *Scene { return l.seats[i].scene }

// Pushed returns the scene that a pop would end, or nil.
func (l *Layout) Pushed() *Scene {
	for _, at := range l.seats {
		if at.pushed && at.level == l.top {
			return at.scene
		}
	}
	return nil
}

// Change takes one scene out and puts another in; either may be nil. With both,
// the new one takes the old one's place, pushed or paused as that was. Taking
// out a pushed scene alone resumes what it paused.
func (l *Layout) Change(out, in *Scene, push bool) {
	if push {
		l.top++
	}
	place := seat{level: l.top, pushed: push}
	if out != nil {
		i, _ := l.find(out)
		place = l.seats[i]
		l.seats = slices.Delete(l.seats, i, i+1)
	}
	if in != nil {
		place.scene = in
		i, _ := l.find(in)
		l.seats = slices.Insert(l.seats, i, place)
	} else if place.pushed {
		l.top--
		for i := range l.seats {
			if l.seats[i].level >= place.level {
				l.seats[i].level--
			}
		}
	}
}
