package schedule

import (
	"cmp"
	"iter"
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
//
// It is a linked list from the bottom level to the top, in which each pushed scene is the first
// of its level. A change therefore takes time only for the scenes that it pauses or resumes.
// The nodes are fields of the scenes, so a Layout must not be copied.
type Layout struct {
	index  int         // which of a scene's nodes it uses
	last   *layoutNode // nil if no scene is active
	top    *layoutNode // the latest pushed scene, or nil
	stamps uint64      // the last one given

	placements []Placement // the result of Placements, unless dirty
	dirty      bool
}

// The indexes of a host's two layouts.
const (
	currentLayout = iota
	plannedLayout
	layouts
)

// layoutNode is a scene's place in a layout. It is zero while the scene is inactive.
type layoutNode struct {
	scene      *Scene
	prev, next *layoutNode
	stamp      uint64 // grows along the list
	pushed     bool
	level      int // unless the layout is dirty
}

// Placement is an active scene's part of a layout, as snapshots and saves hold it.
type Placement struct {
	Scene  *Scene
	Level  int
	Pushed bool // its push made the level
}

func (l *Layout) node(s *Scene) *layoutNode { return &s.layoutNodes[l.index] }

// Status returns the state that the layout gives a scene.
func (l *Layout) Status(s *Scene) Status {
	switch n := l.node(s); {
	case n.scene == nil:
		return Inactive
	case l.top != nil && n.stamp < l.top.stamp:
		return Paused
	}
	return Running
}

// Pushed returns the scene that a pop would end, or nil.
func (l *Layout) Pushed() *Scene {
	if l.top == nil {
		return nil
	}
	return l.top.scene
}

// levelUpTo yields the nodes of a level, from the given one back to the first.
func levelUpTo(last *layoutNode) iter.Seq[*layoutNode] {
	return func(yield func(*layoutNode) bool) {
		for n := last; n != nil && yield(n) && !n.pushed; {
			n = n.prev
		}
	}
}

// AppendCovered appends, in the order added, the scenes that a pop would resume. Some scene must be pushed.
func (l *Layout) AppendCovered(scenes []*Scene) []*Scene {
	start := len(scenes)
	for n := range levelUpTo(l.top.prev) {
		scenes = append(scenes, n.scene)
	}
	slices.SortFunc(scenes[start:], (*Scene).compare)
	return scenes
}

// compare orders scenes as they were added.
func (s *Scene) compare(o *Scene) int { return cmp.Compare(s.seq, o.seq) }

// Change takes one scene out and puts another in; either may be nil. With both,
// the new one takes the old one's place, pushed or paused as that was. Taking
// out a pushed scene alone resumes what it paused.
func (l *Layout) Change(out, in *Scene, push bool) {
	l.dirty = true
	if out == nil {
		l.stamps++
		l.link(layoutNode{scene: in, prev: l.last, stamp: l.stamps, pushed: push})
		return
	}
	old := l.node(out)
	if in != nil {
		l.link(layoutNode{scene: in, prev: old, next: old.next, stamp: old.stamp, pushed: old.pushed})
	}
	l.unlink(old)
}

// link puts a scene between the neighbours that its node names.
func (l *Layout) link(place layoutNode) {
	n := l.node(place.scene)
	if *n = place; n.prev != nil {
		n.prev.next = n
	}
	if n.next != nil {
		n.next.prev = n
	} else {
		l.last = n
	}
	if n.pushed && (l.top == nil || n.stamp >= l.top.stamp) {
		l.top = n
	}
}

func (l *Layout) unlink(n *layoutNode) {
	if n.prev != nil {
		n.prev.next = n.next
	}
	if n.next != nil {
		n.next.prev = n.prev
	} else {
		l.last = n.prev
	}
	if l.top == n {
		for l.top = n.prev; l.top != nil && !l.top.pushed; {
			l.top = l.top.prev
		}
	}
	*n = layoutNode{}
}

// Placements lists the active scenes, in the order added. The slice is valid until the next change.
func (l *Layout) Placements() []Placement {
	if !l.dirty {
		return l.placements
	}
	clear(l.placements)
	l.placements, l.dirty = l.placements[:0], false
	first := l.last
	for first != nil && first.prev != nil {
		first = first.prev
	}
	for n, level := first, 0; n != nil; n = n.next {
		if n.pushed {
			level++
		}
		n.level, l.placements = level, append(l.placements, Placement{n.scene, level, n.pushed})
	}
	slices.SortFunc(l.placements, func(a, b Placement) int { return a.Scene.compare(b.Scene) })
	return l.placements
}

// Level returns the level that a scene is on, or 0 if it is inactive.
func (l *Layout) Level(s *Scene) int {
	l.Placements()
	return l.node(s).level
}

// Set replaces the layout. Each level above 0 must have one pushed scene. The slice must not be the layout's own.
func (l *Layout) Set(placements []Placement) {
	for l.top = nil; l.last != nil; {
		l.unlink(l.last)
	}
	clear(l.placements)
	l.placements, l.dirty = append(l.placements[:0], placements...), true
	slices.SortFunc(l.placements, func(a, b Placement) int { return a.height() - b.height() })
	for _, p := range l.placements {
		l.Change(nil, p.Scene, p.Pushed)
	}
}

// height orders placements by level, with each pushed scene first on its own.
func (p Placement) height() int {
	if p.Pushed {
		return 2*p.Level - 1
	}
	return 2 * p.Level
}
