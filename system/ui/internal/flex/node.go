package flex

import "slices"

// Size is a width and a height in pixels.
type Size struct{ Width, Height float32 }

// Rect is a box whose top left corner is at X, Y.
type Rect struct{ X, Y, Width, Height float32 }

// Measure returns the size of a leaf's content, without padding, when it is wrapped to the given width.
// For a width of 0 it returns the narrowest that the content can be, such as the longest word,
// and for [Unbounded] the size with no wrapping. The result must be finite and not negative.
// The function must not change the tree. Call [Node.MarkDirty] when it would return something else.
type Measure func(width float32) Size

// Node is a box in a tree. The zero value is an empty row with no parent. A node in a tree must not be copied.
type Node struct {
	// Key is the caller's own, for finding what a node belongs to.
	Key uint64

	style    Style
	measure  Measure
	parent   *Node
	children []*Node

	rect    Rect
	content Size

	// clean is false for a dirty node. Between layouts, a dirty node's cache is empty and its parent
	// is dirty too, unless the node is hidden.
	clean bool
	cache cache
	flow  flow
}

// Style returns the node's style.
func (n *Node) Style() Style { return n.style }

// SetStyle replaces the style. Setting an equal style dirties nothing. If a number is NaN, negative
// or above [MaxValue], the error names its field, and the node keeps the style that it had.
func (n *Node) SetStyle(style Style) error {
	if style == n.style {
		return nil
	}
	if err := style.check(); err != nil {
		return err
	}
	if n.parent != nil && style.Hidden != n.style.Hidden {
		n.parent.MarkDirty()
	}
	n.style = style
	n.MarkDirty()
	return nil
}

// SetMeasure gives the node content, such as text, or with nil takes it away.
// The function is used only while the node has no children.
func (n *Node) SetMeasure(measure Measure) {
	n.measure = measure
	n.MarkDirty()
}

// MarkDirty has the next layout measure the node again.
func (n *Node) MarkDirty() {
	for ; n != nil && n.clean; n = n.parent {
		n.clean, n.cache = false, cache{}
		if n.style.Hidden {
			return
		}
	}
}

// Parent returns the node's parent, or nil for a root.
func (n *Node) Parent() *Node { return n.parent }

// Children returns the children in order. The slice is the node's own, and is valid until they change.
func (n *Node) Children() []*Node { return n.children }

// Append makes child the last child, as [Node.Insert] does.
func (n *Node) Append(child *Node) {
	child.Remove()
	n.Insert(len(n.children), child)
}

// Insert takes child from its parent, if it has one, and makes it the child at index. So it also reorders.
// It panics if child is n or an ancestor of n.
func (n *Node) Insert(index int, child *Node) {
	if index < len(n.children) && n.children[index] == child {
		return
	}
	// Only a node with children can be an ancestor, so building a tree from the top needs no walk.
	if child == n || len(child.children) > 0 && n.descendsFrom(child) {
		panic("flex: a node cannot be inserted into itself or its descendant")
	}
	child.Remove()
	n.children = slices.Insert(n.children, index, child)
	child.parent = n
	n.MarkDirty()
}

func (n *Node) descendsFrom(ancestor *Node) bool {
	for n != nil && n != ancestor {
		n = n.parent
	}
	return n != nil
}

// Remove takes the node from its parent, if it has one, in time proportional to its siblings.
// The node keeps its children, and becomes a root.
func (n *Node) Remove() {
	parent := n.parent
	if parent == nil {
		return
	}
	index := slices.Index(parent.children, n)
	parent.children = slices.Delete(parent.children, index, index+1)
	n.parent = nil
	parent.MarkDirty()
}

// SetChildren replaces all the children, in linear time. Former children become roots.
// Setting the same children in the same order dirties nothing. The slice is not kept.
func (n *Node) SetChildren(children []*Node) {
	if slices.Equal(n.children, children) {
		return
	}
	former := n.children
	for _, child := range former {
		child.parent = nil
	}
	n.children = former[:0]
	for _, child := range children {
		n.Append(child)
	}
	clear(former[min(len(n.children), len(former)):])
	n.MarkDirty()
}

// Rect returns the node's box as of the last layout, relative to the top left corner of its parent's box.
// A hidden node's is zero, and its descendants keep what they had.
func (n *Node) Rect() Rect { return n.rect }

// ContentSize returns the size that would hold the node's children or measured content, and its padding,
// as of the last layout. It is at least the node's own size, and the excess is how far the node can scroll.
// What overflows a child is not counted.
func (n *Node) ContentSize() Size { return n.content }
