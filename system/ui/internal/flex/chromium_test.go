//go:build e2e

package flex

import (
	"context"
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/diorama/diorama/internal/testing/chromium"
	"github.com/diorama/diorama/internal/testing/must"
)

// Three of the first 20,000 trees meet the exception that the package comment gives. The first is 2794.
var trees = flag.Int("trees", 2000, "how many random trees to compare with Chromium")

func (l Length) css(property string) string {
	if l.unit == auto {
		return ""
	}
	return fmt.Sprint(property, ":", l.value, [...]string{pixels: "px;", percent: "%;"}[l.unit])
}

func (a Align) css(property string) string {
	if a == Auto {
		return ""
	}
	return property + ":" + strings.Fields("- flex-start center flex-end stretch space-between space-around space-evenly")[a] + ";"
}

func (s *Style) css(leaf bool) string {
	css := s.Basis.css("flex-basis") + s.Width.css("width") + s.Height.css("height") +
		s.MinWidth.css("min-width") + s.MinHeight.css("min-height") + s.MaxWidth.css("max-width") + s.MaxHeight.css("max-height") +
		s.Justify.css("justify-content") + s.AlignItems.css("align-items") + s.AlignSelf.css("align-self")
	for _, rule := range []struct {
		applies bool
		css     string
	}{
		{s.Grow != 0, fmt.Sprintf("flex-grow:%v;", s.Grow)},
		{s.Shrink != 0, fmt.Sprintf("flex-shrink:%v;", s.Shrink)},
		{s.GapX+s.GapY != 0, fmt.Sprintf("gap:%vpx %vpx;", s.GapY, s.GapX)},
		{s.Padding != Edges{}, fmt.Sprintf("padding:%vpx %vpx %vpx %vpx;", s.Padding.Top, s.Padding.Right, s.Padding.Bottom, s.Padding.Left)},
		{s.Direction == Column, "flex-direction:column;"},
		{s.Wrap, "flex-wrap:wrap;"},
		{s.Scroll, "overflow:hidden;"},
		{!leaf, s.AlignContent.css("align-content")},
		{leaf, "display:block;"},
	} {
		if rule.applies {
			css += rule.css
		}
	}
	return css
}

// html has a div for each node, and an inline block for each word.
func (g *generator) html(n *Node) string {
	if n.style.Hidden {
		return `<div style="display:none"></div>`
	}
	var inside strings.Builder
	for _, child := range n.children {
		inside.WriteString(g.html(child))
	}
	if n.isLeaf() {
		for _, word := range g.texts[n] {
			fmt.Fprintf(&inside, `<i style="width:%vpx"></i>`, word)
		}
	}
	return fmt.Sprintf(`<div style="%s">%s</div>`, n.style.css(n.isLeaf()), &inside)
}

// script lays out some HTML, and returns the box of each div that is displayed.
const script = `document.body.innerHTML = %q;
[...document.querySelectorAll("div")].filter(e => e.checkVisibility()).map(e => {
	const box = e.getBoundingClientRect(), parent = e.parentNode.getBoundingClientRect();
	return {X: box.x - parent.x, Y: box.y - parent.y, Width: box.width, Height: box.height};
})`

// disagreement describes the first node that Chromium puts more than a pixel away, or returns "".
func (g *generator) disagreement(browser context.Context, root *Node) string {
	page := fmt.Sprintf(`<style>
		main { position: relative; width: %vpx; height: %vpx }
		main > div { position: absolute; left: 0; top: 0; align-self: auto !important }
		div { display: flex; box-sizing: border-box; flex-shrink: 0; font-size: 0; line-height: 0 }
		i { display: inline-block; vertical-align: top; height: %vpx }
		</style><main>%s</main>`, viewport.Width, viewport.Height, lineHeight, g.html(root))
	want, err := chromedp.Run(browser, chromedp.Evaluate[[]Rect](fmt.Sprintf(script, page)))
	must.OK(g.t, err)
	root.Layout(viewport, nil)
	nodes := shown(root)
	if len(nodes) != len(want) {
		g.t.Fatalf("Chromium displays %d nodes, not %d", len(want), len(nodes))
	}
	for i, n := range nodes {
		a, b := n.rect, want[i]
		for _, d := range []float32{a.X - b.X, a.Y - b.Y, a.Width - b.Width, a.Height - b.Height} {
			if !(max(d, -d) <= 1) {
				return fmt.Sprintf("node %d is at %v, and in Chromium at %v", i, a, b)
			}
		}
	}
	return ""
}

// simplify removes the nodes and style fields that a failure does not need.
func (g *generator) simplify(root *Node, fails func() bool) {
	for before := ""; before != g.html(root); {
		before = g.html(root)
		for _, n := range shown(root)[1:] {
			if parent := n.parent; n.descendsFrom(root) {
				siblings := slices.Clone(parent.children)
				if n.Remove(); !fails() {
					parent.SetChildren(siblings)
				}
			}
		}
		for _, n := range shown(root) {
			for _, field := range reflect.ValueOf(&n.style).Elem().Fields() {
				if style := n.style; !field.IsZero() {
					field.SetZero()
					if n.MarkDirty(); !fails() {
						must.OK(g.t, n.SetStyle(style))
					}
				}
			}
		}
	}
}

func TestRandomLayoutsAgreeWithChromium(t *testing.T) {
	browser, err := chromium.Start(t.TempDir(), 1)
	must.OK(t, err)
	defer func() { must.OK(t, chromedp.Cancel(browser)) }()
	must.OK(t, chromedp.Do(browser, chromedp.Navigate("data:text/html,<!doctype html><body>")))

	var nodes, failures int
	for seed := range *trees {
		g := newGenerator(t, seed)
		root := g.tree(1 + seed%4)
		nodes += len(shown(root))
		if g.disagreement(browser, root) == "" {
			continue
		}
		if failures++; failures <= 10 {
			g.simplify(root, func() bool { return g.disagreement(browser, root) != "" })
			t.Errorf("seed %d: %s\n%s", seed, g.disagreement(browser, root), g.html(root))
		}
	}
	t.Logf("%d of %d trees disagree; they have %d nodes", failures, *trees, nodes)
}
