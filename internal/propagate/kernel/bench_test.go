package kernel

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

const benchNodes = 100_000

func benchWorld(kind PageKind) *world {
	return newWorld(pageRows, slices.Repeat([]PageKind{kind}, benchNodes/pageRows+1)...)
}

// forest divides benchNodes rows among trees of one size, in order or at random.
// parent gives the index of a node's parent within its tree.
func forest(size int, scattered bool, parent func(i int) int) [][]Node {
	rows := make([]uint32, benchNodes)
	for i := range rows {
		rows[i] = uint32(pageRows + i)
	}
	if scattered {
		rand.New(rand.NewPCG(3, 4)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
	var trees [][]Node
	for members := range slices.Chunk(rows, size) {
		nodes := make([]Node, len(members))
		for i, at := range members {
			nodes[i].Loc = at
			if i > 0 {
				nodes[i].Parent = members[parent(i)]
			}
		}
		trees = append(trees, nodes)
	}
	return trees
}

func perNode(b *testing.B, run func()) {
	for b.Loop() {
		run()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/benchNodes, "ns/node")
}

var benchKinds = []struct {
	name string
	kind PageKind
}{{"planar", Planar2d}, {"2d", Pose2d}, {"3d", Pose3d}}

func BenchmarkTrees(b *testing.B) {
	ternary := func(i int) int { return (i - 1) / 3 }
	previous := func(i int) int { return i - 1 }
	random := rand.New(rand.NewPCG(5, 6)).IntN
	shapes := []struct {
		name  string
		trees [][]Node
	}{
		{"tens", forest(10, false, ternary)},
		{"uneven-tens", forest(10, false, random)},
		{"chains-of-ten", forest(10, false, previous)},
		{"pairs", forest(2, false, previous)},
		{"scattered-tens", forest(10, true, ternary)},
		{"chain", forest(benchNodes, false, previous)},
		{"fan", forest(benchNodes, false, func(int) int { return 0 })},
		{"scattered-tree", forest(benchNodes, true, random)},
	}
	for _, k := range benchKinds {
		w := benchWorld(k.kind)
		for _, shape := range shapes {
			b.Run(k.name+"/"+shape.name, func(b *testing.B) {
				perNode(b, func() { Trees(w.pages, shape.trees, 0) })
			})
		}
		b.Run(k.name+"/portable-tens", func(b *testing.B) {
			perNode(b, func() { treesPortable(w.pages, shapes[0].trees, 0) })
		})
	}
}

func BenchmarkFlat(b *testing.B) {
	for _, k := range benchKinds[1:] {
		w := benchWorld(k.kind)
		over := func(flat2 func([]Global, []Local2), flat3 func([]Global, []Local3)) func(*testing.B) {
			return func(b *testing.B) {
				perNode(b, func() {
					for page, dst := range w.globals {
						flat2(dst, w.locals2[page])
						flat3(dst, w.locals3[page])
					}
				})
			}
		}
		b.Run(k.name, over(Flat2, Flat3))
		b.Run(k.name+"-portable", over(flat2Portable, flat3Portable))
	}
}

func BenchmarkMismatch(b *testing.B) {
	column := bytes.Repeat([]byte{1}, 24*benchNodes)
	copied := bytes.Clone(column)
	b.Run("kernel", func(b *testing.B) { perNode(b, func() { Mismatch(column, copied) }) })
	b.Run("portable", func(b *testing.B) { perNode(b, func() { mismatchPortable(column, copied) }) })
}
