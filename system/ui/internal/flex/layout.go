package flex

// Layout brings the tree under a root up to date. It panics if n has a parent.
//
// The root's percentages refer to the available size, whose sides may be [Unbounded]. A root whose size is
// auto is as large as its content, which wraps at the available width. The root is at 0, 0.
//
// Unless it is nil, changed is called once for each node whose Rect or ContentSize changed, parents first.
// A node that only moves with its parent is not reported. The function must not change the tree.
//
// Layout returns the number of nodes whose children or content it placed again.
func (n *Node) Layout(available Size, changed func(*Node)) (visited int) {
	if n.parent != nil {
		panic("flex: Layout needs a root, and this node has a parent")
	}
	p := pass{changed: changed}
	if n.style.Hidden {
		p.report(n, Rect{}, Size{})
		return 0
	}
	heights := n.style.heightLimits(available.Height)
	width := n.fitWidth(n.style.widthLimits(available.Width), heights, available.Width)
	p.arrange(n, Rect{Width: width, Height: n.fitHeight(constraint{width, heights})}, heights.size != Unbounded)
	return p.visited
}

// pass is one call of Layout.
type pass struct {
	changed func(*Node)
	visited int
}

// arrange gives a node its final box, and lays out its children unless the node is clean and has the same size.
// definite says whether the children's percentages may refer to the height.
func (p *pass) arrange(n *Node, rect Rect, definite bool) {
	size := Size{rect.Width, rect.Height}
	if n.clean && n.cache.arranged == (arrangement{size: size, definite: definite, content: n.cache.arranged.content}) {
		p.report(n, rect, n.cache.arranged.content)
		return
	}
	p.visited++
	content := n.placeContent(size, definite)
	n.clean, n.cache.arranged = true, arrangement{size, definite, content}
	p.report(n, rect, content)
	for i := range n.flow.items {
		it := &n.flow.items[i]
		p.arrange(it.node, n.flow.rect(it), it.definiteHeight)
	}
	for _, child := range n.children {
		if child.style.Hidden {
			p.report(child, Rect{}, Size{})
		}
	}
}

func (p *pass) report(n *Node, rect Rect, content Size) {
	if n.rect == rect && n.content == content {
		return
	}
	n.rect, n.content = rect, content
	if p.changed != nil {
		p.changed(n)
	}
}

// placeContent places the children in n.flow, and returns the node's content size.
func (n *Node) placeContent(size Size, definite bool) Size {
	heights := exactly(Unbounded)
	if definite {
		heights = exactly(size.Height)
	}
	f := &n.flow
	f.collect(n, constraint{size.Width, heights})
	f.breakLines(f.mainOf(f.inside(size)))
	f.place(f.inside(size))

	content := size
	if n.isLeaf() {
		measured := n.measured(size.Width)
		return Size{max(size.Width, measured.Width), max(size.Height, measured.Height)}
	}
	for i := range f.items {
		rect := f.rect(&f.items[i])
		content.Width = max(content.Width, rect.X+rect.Width+n.style.Padding.Right)
		content.Height = max(content.Height, rect.Y+rect.Height+n.style.Padding.Bottom)
	}
	return content
}
