package flex

import (
	"math/rand/v2"
	"testing"

	"github.com/diorama/diorama/internal/testing/must"
)

// paragraph is content that wraps like text: the widths of its words, in lines that are lineHeight high.
type paragraph []float32

const lineHeight = 10

func (p paragraph) measure(width float32) Size {
	size, used := Size{Height: lineHeight}, float32(0)
	for _, word := range p {
		if used > 0 && used+word > width {
			size.Height, used = size.Height+lineHeight, 0
		}
		used += word
		size.Width = max(size.Width, used)
	}
	return size
}

// generator makes random trees.
type generator struct {
	*rand.Rand
	t     *testing.T
	texts map[*Node]paragraph
}

func newGenerator(t *testing.T, seed int) *generator {
	return &generator{rand.New(rand.NewPCG(uint64(seed), 1)), t, map[*Node]paragraph{}}
}

// sometimes returns one of the values once in n times, and otherwise the zero value.
func sometimes[T any](g *generator, n int, values ...T) (value T) {
	if g.IntN(n) == 0 {
		return values[g.IntN(len(values))]
	}
	return value
}

func (g *generator) upTo(n int) float32 { return float32(g.IntN(n + 1)) }

func (g *generator) length(rarity int) Length {
	return sometimes(g, rarity, Px(g.upTo(60)), Px(g.upTo(300)), Percent(g.upTo(110)))
}

func (g *generator) style() Style {
	return Style{
		Direction: sometimes(g, 2, Column), Wrap: sometimes(g, 3, true),
		Justify: Align(sometimes(g, 2, g.IntN(8))), AlignContent: Align(sometimes(g, 2, g.IntN(8))),
		AlignItems: Align(sometimes(g, 2, g.IntN(5))), AlignSelf: Align(sometimes(g, 4, g.IntN(5))),
		GapX: sometimes(g, 2, g.upTo(12)), GapY: sometimes(g, 2, g.upTo(12)),
		Padding: sometimes(g, 2, Edges{g.upTo(9), g.upTo(9), g.upTo(9), g.upTo(9)}),
		Grow:    sometimes[float32](g, 2, 0.25, 1, 1, 3), Shrink: sometimes[float32](g, 1, 0, 0.25, 1, 1, 3),
		Basis: g.length(5), Width: g.length(3), Height: g.length(3),
		MinWidth: g.length(8), MinHeight: g.length(8), MaxWidth: g.length(8), MaxHeight: g.length(8),
		Scroll: sometimes(g, 6, true), Hidden: sometimes(g, 20, true),
	}
}

func (g *generator) setText(n *Node) {
	text := make(paragraph, 1+g.IntN(6))
	for i := range text {
		text[i] = 5 + g.upTo(40)
	}
	g.texts[n] = text
	n.SetMeasure(text.measure)
}

func (g *generator) tree(depth int) *Node {
	n := new(Node)
	must.OK(g.t, n.SetStyle(g.style()))
	if depth == 0 || g.IntN(6) == 0 {
		if g.IntN(4) > 0 {
			g.setText(n)
		}
		return n
	}
	for range 1 + g.IntN(4) {
		n.Append(g.tree(depth - 1))
	}
	return n
}

// shown lists the nodes that are laid out, parents first.
func shown(n *Node) []*Node {
	if n.style.Hidden {
		return nil
	}
	nodes := []*Node{n}
	for _, child := range n.children {
		nodes = append(nodes, shown(child)...)
	}
	return nodes
}
