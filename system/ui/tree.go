package ui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui/internal/flex"
)

// tree is the retained copy of one scene's widgets. update brings it up to date with the world, doing work only for what changed.
// The result depends only on the world, so ticks, frames and tests may each call update whenever they like.
type tree struct {
	c       *system.Context
	world   *entity.World
	display *render.Display
	widgets entity.Access[Widget]
	cache   *system.Cache[widgetBatch]
	state   *sceneState

	nodes map[entity.ID]*node
	all   []*node // each root's nodes in turn, parents first
	lists []*node // the virtual lists
	roots []*root // from the bottom up

	bindings bindings
	sources  settingSources
	settings layoutSettings

	restored       bool    // any widget may differ from its node
	relink         bool    // widgets have been added, removed or reparented
	relinked       bool    // the links have changed since the last layout
	restack        bool    // the order of the roots may have changed
	allPassive     bool    // checkPassive has passed since a widget last changed
	hierarchyEdits uint64  // as of the last update
	restyled       []*node // dirty: the next layout must compute their styles again
	moved          []*node // dirty: the next layout must compute their placements again
	unchecked      []*node // dirty: the next tick must check their actions

	// Scratch.
	childBoxes []*flex.Node
}

type widgetBatch struct {
	ID     []entity.ID
	Widget []Widget `cache:"read"`
}

// root is a widget with no parent, and what the tree keeps about its descendants.
type root struct {
	*node
	rank int // its index in [sceneState.Stack], or the stack's length if it is not on it

	focusable      []*node // parents first; see focusables
	focusableValid bool
	chunks         []*chunk // the widgets that show; see chunksOf
	chunksValid    bool
}

func (t *tree) init(c *system.Context) {
	w := c.World()
	*t = tree{
		c: c, world: w, display: render.DisplayOf(w), widgets: entity.Of[Widget](w), cache: system.NewCache[widgetBatch](c),
		state: system.State[sceneState](c), nodes: map[entity.ID]*node{}, sources: settingSourcesOf(w),
	}
	t.cache.OnLeave(func(id entity.ID) {
		delete(t.nodes, id)
		t.relink = true
	})
	system.On(c, func(system.Restored) { t.restored = true })
}

func (t *tree) update() {
	t.copyWidgets()
	t.layOut()
}

// copyWidgets is the half of update that needs no assets. It copies the widgets and their hierarchy.
func (t *tree) copyWidgets() {
	if t.restored {
		t.restored, t.relink = false, true
		maps.DeleteFunc(t.nodes, func(id entity.ID, _ *node) bool { return !t.cache.Has(id) })
		for batch := range t.cache.Batches() {
			t.copyBatch(batch)
		}
	}
	for batch := range t.cache.Changed() {
		t.copyBatch(batch)
	}
	if edits := intrinsic.HierarchyEdits(t.world); edits != t.hierarchyEdits {
		t.hierarchyEdits, t.relink = edits, t.relink || slices.ContainsFunc(t.all, t.childrenDiffer)
	}
	if t.relink {
		t.linkAll()
	}
	if t.restack {
		t.sortRoots()
	}
}

func (t *tree) copyBatch(batch widgetBatch) {
	for i, id := range batch.ID {
		n := t.nodes[id]
		if n == nil {
			n = &node{id: id, tree: t}
			n.flex.Key = uint64(id)
			n.flex.SetMeasure(n.measure)
			t.nodes[id], t.relink = n, true
		}
		t.copyWidget(n, &batch.Widget[i])
	}
}

// copyWidget gives a node its widget's value, and marks what must be done again.
func (t *tree) copyWidget(n *node, w *Widget) {
	resized := n.kind == nil || !n.widget.sameSize(w)
	if !resized && n.widget.sameApartFromSize(w) {
		return
	}
	if err := w.Validate(); err != nil {
		n.fail(err)
		w = &Widget{}
	}
	if n.widget.Kind != w.Kind {
		t.relink = true
	}
	t.allPassive = t.allPassive && !w.takesInput()
	if actions := w.actions(); len(actions) > 0 && !slices.Equal(actions, n.widget.actions()) {
		t.unchecked = append(t.unchecked, n)
	}
	options := n.widget.Options
	if !slices.Equal(options, w.Options) {
		options = slices.Clone(w.Options) // so that a write to an element shows as a difference
	}
	n.widget, n.kind = *w, kinds[w.Kind]
	n.widget.Options, n.traits = options, n.kind.traits()
	n.redraw()
	if resized {
		t.restyled = append(t.restyled, n)
	}
	t.moved = append(t.moved, n)
}

// childrenDiffer reports whether a node's children are no longer the widgets among its entity's children.
func (t *tree) childrenDiffer(n *node) bool {
	rest := n.children
	for id := t.world.FirstChild(n.id); id != 0; id = t.world.NextSibling(id) {
		if len(rest) > 0 && rest[0].id == id {
			rest = rest[1:]
		} else if t.nodes[id] != nil {
			return true
		}
	}
	return len(rest) > 0
}

// linkAll finds the roots, and links every node to its parent and children. Links that are right already dirty no layout.
func (t *tree) linkAll() {
	t.relink, t.relinked, t.restack = false, true, true
	clear(t.all)
	clear(t.roots)
	clear(t.lists)
	t.all, t.roots, t.lists = t.all[:0], t.roots[:0], t.lists[:0]
	for id, n := range t.nodes {
		if t.nodes[t.world.Parent(id)] != nil {
			continue
		}
		if n.root == nil || n.root.node != n {
			n.root = &root{node: n}
			t.restyled = append(t.restyled, n)
		}
		n.root.focusableValid, n.root.chunksValid = false, false
		t.roots = append(t.roots, n.root)
	}
	slices.SortFunc(t.roots, func(a, b *root) int { return cmp.Compare(a.id.Index(), b.id.Index()) })
	for _, r := range t.roots {
		r.parent = nil
		r.flex.Remove()
		t.link(r.node, 1)
	}
	t.bindings.resolve(t.all)
}

func (t *tree) link(n *node, depth int) {
	hadChildren := len(n.children) > 0
	t.all, n.children, t.childBoxes = append(t.all, n), n.children[:0], t.childBoxes[:0]
	if n.widget.Kind == KindVirtualList {
		t.lists = append(t.lists, n)
	}
	switch {
	case depth > 1 && n.widget.Kind == KindDialog:
		n.fail(fmt.Errorf("%w: a dialog cannot be inside another widget", ErrInvalid))
	case depth > 1 && n.widget.Cancellable:
		n.fail(fmt.Errorf("%w: OnCancel and Cancellable work only on a root", ErrInvalid))
	}
	for id := t.world.FirstChild(n.id); id != 0; id = t.world.NextSibling(id) {
		child := t.nodes[id]
		if child == nil {
			continue
		}
		if depth == MaxDepth {
			child.fail(fmt.Errorf("%w: widgets may nest only %d deep", ErrInvalid, MaxDepth))
			child.root = nil
			continue
		}
		if child.parent != n { // if it was a root, it had a root's limits on its size
			t.restyled = append(t.restyled, child)
		}
		child.parent, child.root = n, n.root
		n.children, t.childBoxes = append(n.children, child), append(t.childBoxes, &child.flex)
	}
	if hadChildren != (len(n.children) > 0) { // a button shows its text only while it has no children
		n.redraw()
	}
	n.flex.SetChildren(t.childBoxes)
	for _, child := range n.children {
		t.link(child, depth+1)
	}
}
