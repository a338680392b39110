package schedule

import (
	"iter"
	"slices"
)

// Status is the state of a scene.
type Status uint8

// The states of a scene. Paused and running scenes are both called active.
const (
	Inactive Status = iota
	Paused
	Running
)

// SceneStack holds the active scenes. Each element of the stack is a group of scenes, called a stack level (the public
// name is scene.Stage.Level). "Level" in this file never means a level of a game. Activating a scene adds it to
// the top level, and pushing one starts a new level. The scenes of the top level run, and all others are paused.
//
// It is a circular doubly linked list from the bottom level to the top, in which each pushed scene is the
// first of its level. A change therefore takes time only for the scenes that it pauses or resumes.
// The nodes are fields of the stack and of the scenes, so a SceneStack must not be copied.
type SceneStack struct {
	nodeIndex    int        // which of Scene.stackNodes this stack uses
	root         stackNode  // the sentinel: it has no scene, and counts as the pushed node that starts level 0
	lastPushed   *stackNode // the first node of the top level, which is root if no scene is pushed
	lastOrderKey uint64     // the highest stackNode.orderKey given out

	entries []StackEntry // the cached result of Entries
	dirty   bool         // entries and the nodes' levels are out of date
}

// A runtime has two stacks, so each scene has two nodes.
const (
	currentNode = iota // in Runtime.Stack, the stack as it is now
	futureNode         // in ChangeQueue.futureStack, the stack as it will be once the queued scene changes are applied
	nodesPerScene
)

// stackNode is a scene's node in a stack. It is zero while the scene is inactive.
type stackNode struct {
	scene      *Scene
	prev, next *stackNode
	orderKey   uint64 // rises along the list, with gaps, so that comparing keys tells which of two nodes comes first
	pushed     bool
	level      int // computed by Entries
}

// StackEntry is an active scene's place in a stack, in the form that snapshots and saves hold.
type StackEntry struct {
	Scene  *Scene
	Level  int
	Pushed bool // pushing this scene started the level
}

func (st *SceneStack) init(nodeIndex int) {
	st.nodeIndex, st.lastPushed = nodeIndex, &st.root
	st.root = stackNode{prev: &st.root, next: &st.root, pushed: true}
}

func (st *SceneStack) node(s *Scene) *stackNode { return &s.stackNodes[st.nodeIndex] }

// Status returns the status that the stack gives a scene.
func (st *SceneStack) Status(s *Scene) Status {
	switch n := st.node(s); {
	case n.scene == nil:
		return Inactive
	case n.orderKey < st.lastPushed.orderKey:
		return Paused
	}
	return Running
}

// Level returns the level that a scene is on, counting from 0. It is 0 for an inactive scene.
func (st *SceneStack) Level(s *Scene) int {
	st.Entries() // brings the levels up to date
	return st.node(s).level
}

// running yields the scenes of the top level, in no fixed order.
func (st *SceneStack) running() iter.Seq[*Scene] { return backToPushed(st.root.prev) }

// backToPushed walks down the list from a node, and yields each scene up to and
// including the first pushed one. Given the last node of a level, it yields that whole level.
func backToPushed(last *stackNode) iter.Seq[*Scene] {
	return func(yield func(*Scene) bool) {
		for n := last; n.scene != nil && yield(n.scene) && !n.pushed; {
			n = n.prev
		}
	}
}

// levelBelowTop lists the scenes that the last push paused and a pop would resume, in the order in which
// they were added to the game. It overwrites buf and returns it. The stack must have a pushed scene.
func (st *SceneStack) levelBelowTop(buf []*Scene) []*Scene {
	buf = slices.AppendSeq(buf[:0], backToPushed(st.lastPushed.prev))
	slices.SortFunc(buf, compareScenes)
	return buf
}

// add puts an inactive scene on the top level or, with push, on a new level above it.
func (st *SceneStack) add(s *Scene, push bool) {
	st.lastOrderKey++
	st.link(stackNode{scene: s, prev: st.root.prev, next: &st.root, orderKey: st.lastOrderKey, pushed: push})
}

// replace takes the active scene s out. A replacement that is not nil takes its place, and is pushed or paused
// if s was. Taking out a pushed scene with no replacement merges its level into the one below.
func (st *SceneStack) replace(s, replacement *Scene) {
	old := st.node(s)
	if replacement != nil {
		st.link(stackNode{scene: replacement, prev: old, next: old.next, orderKey: old.orderKey, pushed: old.pushed})
	}
	st.unlink(old)
}

// link stores a node in its scene, and inserts it between the neighbours that it names.
func (st *SceneStack) link(value stackNode) {
	st.dirty = true
	n := st.node(value.scene)
	*n = value
	n.prev.next, n.next.prev = n, n
	if n.pushed && n.orderKey >= st.lastPushed.orderKey {
		st.lastPushed = n
	}
}

func (st *SceneStack) unlink(n *stackNode) {
	st.dirty = true
	n.prev.next, n.next.prev = n.next, n.prev
	if st.lastPushed == n {
		for st.lastPushed = n.prev; !st.lastPushed.pushed; {
			st.lastPushed = st.lastPushed.prev
		}
	}
	*n = stackNode{}
}

// Entries lists the active scenes, in the order in which they were added to the game. The slice is valid until the next change.
func (st *SceneStack) Entries() []StackEntry {
	if !st.dirty {
		return st.entries
	}
	clear(st.entries)
	st.entries, st.dirty = st.entries[:0], false
	for n, level := st.root.next, 0; n != &st.root; n = n.next {
		if n.pushed {
			level++
		}
		n.level = level
		st.entries = append(st.entries, StackEntry{n.scene, level, n.pushed})
	}
	slices.SortFunc(st.entries, func(a, b StackEntry) int { return compareScenes(a.Scene, b.Scene) })
	return st.entries
}

// set replaces the whole stack. Each level above 0 must have one pushed scene, and entries must not be this stack's own slice.
func (st *SceneStack) set(entries []StackEntry) {
	for st.lastPushed = &st.root; st.root.prev != &st.root; {
		st.unlink(st.root.prev)
	}
	clear(st.entries)
	st.entries = append(st.entries[:0], entries...) // only as a buffer to sort in: add marks it dirty
	slices.SortFunc(st.entries, func(a, b StackEntry) int { return a.listOrder() - b.listOrder() })
	for _, e := range st.entries {
		st.add(e.Scene, e.Pushed)
	}
}

// listOrder sorts entries as the linked list has them: by level, with the pushed scene first in each.
func (e StackEntry) listOrder() int {
	if e.Pushed {
		return 2*e.Level - 1
	}
	return 2 * e.Level
}
