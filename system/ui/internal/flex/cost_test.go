package flex

import (
	"fmt"
	"testing"

	"github.com/diorama/diorama/internal/testing/must"
)

// table is a column of rows of ten labels, which counts the calls of their Measure.
type table struct {
	root, label *Node // label is the last
	labelWidth  float32
	measures    int
}

func newTable(t testing.TB, rows int) *table {
	t.Helper()
	b := &table{root: box(t, Style{Direction: Column, Width: Percent(100)}), labelWidth: 20}
	for range rows {
		row := box(t, Style{GapX: 2})
		for range 10 {
			label := box(t, Style{Shrink: 1})
			label.SetMeasure(func(float32) Size {
				if b.measures++; label == b.label {
					return Size{b.labelWidth, 10}
				}
				return Size{20, 10}
			})
			row.Append(label)
			b.label = label
		}
		b.root.Append(row)
	}
	b.root.Layout(viewport, nil)
	return b
}

func (b *table) editLabel() {
	b.labelWidth = 45 - b.labelWidth
	b.label.MarkDirty()
}

func TestOnlyWhatChangedIsLaidOutAgain(t *testing.T) {
	for name, c := range map[string]struct {
		change                      func(*table)
		visited, measures, reported int
	}{
		"nothing":        {func(*table) {}, 0, 0, 0},
		"an equal style": {func(b *table) { must.OK(t, b.label.SetStyle(b.label.Style())) }, 0, 0, 0},
		"one label":      {(*table).editLabel, 3, 3, 1},
		"the rows' order": {func(b *table) {
			if b.root.Insert(0, b.root.children[1]); b.root.children[0].rect.Y == 0 {
				t.Error("the rows were not swapped")
			}
		}, 1, 0, 2},
	} {
		b, reported := newTable(t, 100), 0
		b.measures = 0
		c.change(b)
		visited := b.root.Layout(viewport, func(*Node) { reported++ })
		if visited != c.visited || b.measures != c.measures || reported != c.reported {
			t.Errorf("%s: %d visits, %d measurements and %d reports, want %d, %d and %d", name, visited, b.measures, reported, c.visited, c.measures, c.reported)
		}
		if allocs := testing.AllocsPerRun(4, func() { b.editLabel(); b.root.Layout(viewport, nil); b.root.Layout(viewport, nil) }); allocs != 0 {
			t.Errorf("%s: later layouts allocate %v times", name, allocs)
		}
	}
}

func TestDeepNestingIsNotExponential(t *testing.T) {
	const depth = 200
	for seed := range 100 {
		g, computed := newGenerator(t, seed), 0
		root := text(t, Style{}, 10, 20, 30)
		for range depth {
			style := g.style()
			style.Hidden = false
			if seed%2 == 0 { // the case that is measured most often
				style.Direction, style.Wrap, style.Width = Column, true, Length{}
			}
			root = box(t, style, text(t, g.style(), 15, 25), root)
		}
		root.Layout(viewport, nil)
		for _, n := range shown(root) {
			computed += n.cache.sizes.stored + n.cache.widths.stored
		}
		if computed > 40*depth {
			t.Errorf("seed %d: %d sizes were computed for %d levels", seed, computed, depth)
		}
	}
}

func BenchmarkLayout(b *testing.B) {
	for _, rows := range []int{100, 1000} {
		table := newTable(b, rows)
		nodes := everyNode(table.root)
		for _, c := range []struct {
			name   string
			change func()
		}{
			{"at rest", func() {}},
			{"one label", table.editLabel},
			{"all", func() {
				for _, n := range nodes {
					n.MarkDirty()
				}
			}},
		} {
			b.Run(fmt.Sprint(len(nodes), " nodes/", c.name), func(b *testing.B) {
				for b.Loop() {
					c.change()
					table.root.Layout(viewport, nil)
				}
			})
		}
	}
}
