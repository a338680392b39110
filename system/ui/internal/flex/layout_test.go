package flex

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/internal/testing/must"
)

var viewport = Size{400, 300}

func box(t testing.TB, style Style, children ...*Node) *Node {
	t.Helper()
	n := new(Node)
	must.OK(t, n.SetStyle(style))
	n.SetChildren(children)
	return n
}

func text(t testing.TB, style Style, words ...float32) *Node {
	t.Helper()
	n := box(t, style)
	n.SetMeasure(paragraph(words).measure)
	return n
}

func TestChildrenArePlacedAsInCSS(t *testing.T) {
	square := Style{Width: Px(40), Height: Px(40)}
	for name, c := range map[string]struct {
		root    *Node
		want    []Rect
		content Size
	}{
		"free space is shared by Grow, up to a maximum": {
			box(t, Style{Width: Px(100), Height: Px(10)}, box(t, Style{Grow: 3, MaxWidth: Px(20)}), box(t, Style{Grow: 1}), box(t, Style{Grow: 3})),
			[]Rect{{0, 0, 20, 10}, {20, 0, 20, 10}, {40, 0, 60, 10}}, Size{100, 10}},
		"text shrinks to its longest word, and wraps": {
			box(t, Style{Width: Px(50)}, text(t, Style{Shrink: 1}, 30, 20, 10), box(t, Style{Width: Px(40)})),
			[]Rect{{0, 0, 30, 20}, {30, 0, 40, 20}}, Size{70, 20}},
		"lines wrap, with gaps and padding": {
			box(t, Style{Width: Px(100), Wrap: true, GapX: 5, GapY: 2, Padding: Edges{1, 1, 1, 1}}, box(t, square), box(t, square), box(t, square)),
			[]Rect{{1, 1, 40, 40}, {46, 1, 40, 40}, {1, 43, 40, 40}}, Size{100, 84}},
		"a scroll container shrinks below its content": {
			box(t, Style{Direction: Column, Height: Px(50)}, box(t, Style{Direction: Column, Shrink: 1, Scroll: true}, box(t, square), box(t, square))),
			[]Rect{{0, 0, 40, 50}}, Size{40, 50}},
		"the content of a scroll container ends with its padding": {
			box(t, Style{Direction: Column, Height: Px(50), Scroll: true, Padding: Edges{Bottom: 3}}, box(t, square), box(t, square)),
			[]Rect{{0, 0, 40, 40}, {0, 40, 40, 40}}, Size{40, 83}},
		"a hidden child takes no room and no gap": {
			box(t, Style{GapX: 5}, box(t, Style{Width: Px(9), Hidden: true}), box(t, square)),
			[]Rect{{}, {0, 0, 40, 40}}, Size{40, 40}},
		"a root fills the viewport with percentages": {
			box(t, Style{Width: Percent(100), Height: Percent(100), Justify: Center, AlignItems: End}, box(t, square)),
			[]Rect{{180, 260, 40, 40}}, viewport},
	} {
		c.root.Layout(viewport, nil)
		var got []Rect
		for _, child := range c.root.Children() {
			got = append(got, child.Rect())
		}
		if !slices.Equal(got, c.want) || c.root.ContentSize() != c.content {
			t.Errorf("%s: got %v in %v, want %v in %v", name, got, c.root.ContentSize(), c.want, c.content)
		}
	}
}

func TestABadStyleIsRefusedByItsField(t *testing.T) {
	for field, style := range map[string]Style{
		"Grow": {Grow: float32(math.NaN())}, "Padding.Top": {Padding: Edges{Top: -1}},
		"MaxWidth": {MaxWidth: Px(Unbounded)}, "AlignSelf": {AlignSelf: SpaceAround},
	} {
		var n Node
		if err := n.SetStyle(style); err == nil || !strings.HasPrefix(err.Error(), field+" is") || n.Style() != (Style{}) {
			t.Errorf("%s: got %v, and the style %v", field, err, n.Style())
		}
	}
}

// clone copies a tree without its caches.
func clone(n *Node) *Node {
	fresh := &Node{style: n.style, measure: n.measure}
	for _, child := range n.children {
		fresh.Append(clone(child))
	}
	return fresh
}

func everyNode(n *Node) []*Node {
	nodes := []*Node{n}
	for _, child := range n.children {
		nodes = append(nodes, everyNode(child)...)
	}
	return nodes
}

// edit makes one random change to a tree.
func (g *generator) edit(root *Node) {
	nodes := everyNode(root)
	n, other := nodes[g.IntN(len(nodes))], nodes[g.IntN(len(nodes))]
	style := n.Style()
	switch g.IntN(8) {
	case 0:
		style = g.style()
	case 1:
		style.Hidden = !style.Hidden
	case 2:
		g.setText(n)
	case 3:
		n.Remove()
	case 4, 5:
		n.Insert(g.IntN(len(n.children)+1), g.tree(1))
	case 6:
		if !n.descendsFrom(other) {
			n.Insert(0, other)
		}
	case 7:
		children := slices.Clone(n.children)
		g.Shuffle(len(children), func(i, j int) { children[i], children[j] = children[j], children[i] })
		n.SetChildren(children[min(len(children), g.IntN(2)):])
	}
	must.OK(g.t, n.SetStyle(style))
}

func TestIncrementalLayoutEqualsAFreshOneAndReportsEveryChange(t *testing.T) {
	type result struct {
		rect    Rect
		content Size
	}
	for seed := range 200 {
		g := newGenerator(t, seed)
		root, available, reported := g.tree(3), viewport, map[*Node]result{}
		for step := range 30 {
			for range g.IntN(3) {
				g.edit(root)
			}
			available.Width += sometimes(g, 5, float32(-7), 13)
			before := maps.Clone(reported)
			root.Layout(available, func(n *Node) {
				if now := (result{n.Rect(), n.ContentSize()}); now == before[n] || reported[n] != before[n] {
					t.Fatalf("seed %d, step %d: a node is reported twice, or with no change", seed, step)
				}
				reported[n] = result{n.Rect(), n.ContentSize()}
			})
			fresh := clone(root)
			fresh.Layout(available, nil)
			want := shown(fresh)
			for i, n := range shown(root) {
				if w := (result{want[i].rect, want[i].content}); reported[n] != w {
					t.Fatalf("seed %d, step %d: node %d is reported as %v, and is %v in a fresh tree", seed, step, i, reported[n], w)
				}
			}
		}
	}
}

// The sum is the same on every platform, whether or not it fuses multiplications and additions.
func TestLayoutsHaveTheSameBitsEverywhere(t *testing.T) {
	var sum uint32
	for seed := range 500 {
		root := newGenerator(t, seed).tree(3)
		root.Layout(viewport, func(n *Node) {
			for _, v := range []float32{n.rect.X, n.rect.Y, n.rect.Width, n.rect.Height} {
				sum = sum*16777619 ^ math.Float32bits(v)
			}
		})
	}
	if sum != 0x3c235472 {
		t.Errorf("the sum is %#x", sum)
	}
}
