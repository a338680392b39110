package ui

import (
	"slices"

	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui/internal/flex"
)

// The passes in which a root is drawn.
const (
	shapesPass = iota
	textPass
	passes
)

// chunkSize is the most widgets in a chunk. A frame costs a little for each chunk, and a widget that changes has its chunk's quads copied again.
const chunkSize = 32

// chunk is a run of widgets that show, in drawing order, whose retained drawings are kept joined together.
type chunk struct {
	nodes   []*node
	drawing [passes]render.Retained
}

// highlight is the set of ways in which the player is pointing at a widget.
type highlight uint8

const (
	focused highlight = 1 << iota
	hovered
	pressed
)

// draw adds the scene's widgets to a frame.
func (p *painter) draw(pen *render.Pen) {
	t := p.tree
	t.update()
	for _, n := range t.lists {
		n.readRows()
	}
	p.updatePaused()
	p.updateHighlights()
	p.begin(pen)
	if p.pixelsPerUnit == 0 {
		return
	}
	replaced := p.router.menusReplaced(t)
	for _, r := range t.roots {
		if replaced && !r.widget.HUD {
			continue
		}
		if r.modal() {
			pen.Fill(t.settings.theme.Backdrop)
		}
		chunks := p.chunksOf(r)
		for pass := range passes {
			for _, c := range chunks {
				pen.Retain(&c.drawing[pass], func() { p.drawChunk(c, pass) })
			}
		}
	}
}

// drawChunk draws each widget within its clip.
func (p *painter) drawChunk(c *chunk, pass int) {
	screen := p.tree.settings.screenBox()
	for _, n := range c.nodes {
		draw := func() { p.pen.Retain(&n.drawing[pass], func() { p.drawNode(n, pass) }) }
		if n.clip == screen {
			draw()
		} else {
			p.clipped(n.clip, draw)
		}
	}
}

// updatePaused has every widget drawn again if the scene has been paused or resumed since the last frame.
func (p *painter) updatePaused() {
	c := p.tree.c
	paused, _ := scene.StageOf(c).IsPaused(c.Scene()) // a system's own scene exists
	if paused != p.paused {
		p.paused = paused
		for _, n := range p.tree.all {
			n.redraw()
		}
	}
}

// looksDisabled reports whether a widget is disabled, or is part of one that would take input if its scene were not paused.
func (p *painter) looksDisabled(n *node) bool {
	return n.disabled || p.paused && n.pressTarget() != nil
}

const disabledOpacity = 0.4

func (p *painter) drawNode(n *node, pass int) {
	if p.paused && n.traits&touchOnly != 0 {
		return
	}
	if p.looksDisabled(n) {
		p.pen.Opacity *= disabledOpacity
	}
	if pass == textPass {
		n.kind.drawText(p, n)
		return
	}
	n.kind.drawShapes(p, n)
	if n.scrollRange > 0 {
		_, thumb := n.scrollbar()
		p.rounded(thumb.inset(flex.Edges{Left: 3, Right: 3}), scrollbarWidth, n.theme().Text.WithAlpha(110))
	}
	if n.highlight&focused != 0 {
		p.focusOutline(n.box)
	}
}

// chunksOf returns a root's chunks. If other widgets now show, it drops the drawings of the chunks that differ.
func (p *painter) chunksOf(r *root) []*chunk {
	if r.chunksValid {
		return r.chunks
	}
	p.showing = appendShowing(p.showing[:0], r.node)
	count := 0
	for nodes := range slices.Chunk(p.showing, chunkSize) {
		if count == len(r.chunks) {
			r.chunks = append(r.chunks, new(chunk))
		}
		c := r.chunks[count]
		changed := !slices.Equal(c.nodes, nodes)
		c.nodes = append(c.nodes[:0], nodes...)
		for _, n := range nodes {
			changed, n.chunk = changed || n.chunk != c, c
		}
		count++
		if changed {
			c.drawing[shapesPass].Invalidate()
			c.drawing[textPass].Invalidate()
		}
	}
	r.chunks, r.chunksValid = slices.Delete(r.chunks, count, len(r.chunks)), true
	clear(p.showing)
	return r.chunks
}

func appendShowing(nodes []*node, n *node) []*node {
	if n.shows() {
		nodes = append(nodes, n)
	}
	if !n.hidden {
		for _, child := range n.children {
			nodes = appendShowing(nodes, child)
		}
	}
	return nodes
}

// highlightedNode is a widget with one of its highlights.
type highlightedNode struct {
	*node
	highlight highlight
}

// updateHighlights gives each widget its highlight, and has it drawn again if that has changed.
func (p *painter) updateHighlights() {
	t, pointers := p.tree, p.router.pointers
	p.highlighted, p.highlightedBefore = p.highlightedBefore[:0], p.highlighted
	light := func(n *node, h highlight) {
		if n != nil && !n.disabled && !p.paused {
			p.highlighted = append(p.highlighted, highlightedNode{n, h})
		}
	}
	light(t.topScope().focus(), focused)
	light(t.nodes[pointers.Hovered], hovered)
	for i := range pointers.Presses {
		if press := &pointers.Presses[i]; press.Inside {
			light(t.nodes[press.Widget], pressed)
		}
	}
	if slices.Equal(p.highlighted, p.highlightedBefore) {
		return
	}
	for _, l := range p.highlightedBefore {
		l.node.highlight = 0
		l.redraw()
	}
	for _, l := range p.highlighted {
		l.node.highlight |= l.highlight
		l.redraw()
	}
}
