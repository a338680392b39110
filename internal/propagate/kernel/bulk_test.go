package kernel

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/internal/testing/proptest"
)

// Generators of the floats that tell one order of operations from another. ordinary draws
// finite ones, signed zeros and denormals among them. extreme adds the largest, infinities and NaN.
var (
	ordinary = rapid.OneOf(
		rapid.Float32Range(-100, 100),
		rapid.Map(rapid.Int32Range(-1<<24, 1<<24), func(i int32) float32 { return float32(i) / 3e6 }),
		rapid.SampledFrom([]float32{0, float32(math.Copysign(0, -1)), 1, -1, 1e-30, -1e-42}))
	extreme = rapid.OneOf(ordinary, ordinary, ordinary, ordinary, rapid.SampledFrom([]float32{
		math.MaxFloat32, float32(math.Inf(1)), float32(math.Inf(-1)), float32(math.NaN()),
	}))
)

func floats(t *rapid.T, from *rapid.Generator[float32], n int) []float32 {
	return rapid.SliceOfN(from, n, n).Draw(t, "floats")
}

func drawLocal2(t *rapid.T, from *rapid.Generator[float32]) Local2 {
	f := floats(t, from, 6)
	return Local2{f[0], f[1], Bias(f[2]), f[3], Bias(f[4]), Bias(f[5])}
}

func drawLocal3(t *rapid.T, from *rapid.Generator[float32]) Local3 {
	f := floats(t, from, 10)
	return Local3{f[0], f[1], f[2], f[3], f[4], f[5], Bias(f[6]), Bias(f[7]), Bias(f[8]), Bias(f[9])}
}

// sameBits tells 0 from -0, but not one NaN from another.
func sameBits(a, b Global) bool {
	return a.layer == b.layer && slices.EqualFunc(a.matrix[:], b.matrix[:], func(x, y float32) bool {
		return math.Float32bits(x) == math.Float32bits(y) || math.IsNaN(float64(x)) && math.IsNaN(float64(y))
	})
}

func requireSame(t rapid.TB, got, want []Global) {
	t.Helper()
	for row := range want {
		if !sameBits(got[row], want[row]) {
			t.Fatalf("row %d is %v, want %v", row, got[row], want[row])
		}
	}
}

// runToEnd restarts a form of Trees until it finishes, and returns the nodes that it stopped at.
func runToEnd(run func([]Page, [][]Node, int) (int, int), pages []Page, trees [][]Node) (stops []Node) {
	for from := 0; ; {
		tree, node := run(pages, trees, from)
		if tree == len(trees) {
			return stops
		}
		stops = append(stops, trees[tree][node])
		trees, from = trees[tree:], node+1
	}
}

// requireComposed checks both forms of Trees against Compose2 and Compose3.
func requireComposed(t rapid.TB, w *world, trees [][]Node) {
	t.Helper()
	before, want := slices.Clone(w.globals), slices.Clone(w.globals)
	for page, rows := range w.globals {
		before[page], want[page] = slices.Clone(rows), slices.Clone(rows)
	}
	var customNodes []Node
	for _, n := range slices.Concat(trees...) {
		page, row := n.Loc>>RowBits, n.Loc&rowMask
		parent := &want[n.Parent>>RowBits][n.Parent&rowMask].matrix
		switch w.pages[page].Kind {
		case Pose2d, Planar2d:
			want[page][row].matrix = Compose2(parent, &w.locals2[page][row])
		case Pose3d:
			want[page][row].matrix = Compose3(parent, &w.locals3[page][row])
		case Custom:
			customNodes = append(customNodes, n)
		}
	}
	for _, run := range []func([]Page, [][]Node, int) (int, int){Trees, treesPortable} {
		for page := range before {
			copy(w.globals[page], before[page])
		}
		if stops := runToEnd(run, w.pages, trees); !slices.Equal(stops, customNodes) {
			t.Fatalf("stopped at %v, want %v", stops, customNodes)
		}
		for page := range want {
			requireSame(t, w.globals[page], want[page])
		}
	}
}

func TestTreesComposeEachNodeInOrder(t *testing.T) {
	const rows = 4
	for name, from := range map[string]*rapid.Generator[float32]{"ordinary": ordinary, "extreme": extreme} {
		t.Run(name, func(t *testing.T) {
			proptest.Check(t, func(t *rapid.T) {
				w := newWorld(rows, Pose2d, Pose3d, Custom, Pose2d, NoPose, Pose3d)
				for page := 1; page < len(w.pages); page++ {
					for row := range w.locals2[page] {
						w.locals2[page][row] = drawLocal2(t, from)
					}
					for row := range w.locals3[page] {
						w.locals3[page][row] = drawLocal3(t, from)
					}
					w.globals[page][0].matrix = Affine(floats(t, from, 12))
				}
				location := rapid.Map(rapid.Uint32Range(0, uint32(len(w.pages))*rows-1),
					func(i uint32) uint32 { return i/rows<<RowBits | i%rows })
				node := rapid.Custom(func(t *rapid.T) Node {
					return Node{location.Draw(t, "at"), location.Draw(t, "parent")}
				})
				requireComposed(t, w, rapid.SliceOf(rapid.SliceOf(node)).Draw(t, "trees"))
			})
		})
	}
}

func TestTreesOfAnySize(t *testing.T) {
	previous := func(i int) int { return i - 1 }
	plain := slices.Repeat([]PageKind{Pose2d, Pose2d, Pose3d}, 33)
	interrupted := slices.Clone(plain)
	interrupted[5], interrupted[50] = Custom, NoPose
	tests := map[string][][]Node{
		"one deep chain":   forest(benchNodes, false, previous),
		"trees of 4095":    forest(4095, false, previous),
		"trees of 4096":    forest(4096, true, previous),
		"trees of 4097":    forest(4097, false, previous),
		"trees of one":     forest(1, false, previous),
		"chains that fork": forest(500, false, func(i int) int { return max(0, i-1-i%7/6) }),
		"many empty trees": append(make([][]Node, 10_000), forest(10, true, previous)...),
	}
	for name, trees := range tests {
		t.Run(name, func(t *testing.T) {
			requireComposed(t, newWorld(pageRows, plain...), trees)
			requireComposed(t, newWorld(pageRows, interrupted...), trees)
			requireComposed(t, newWorld(pageRows, slices.Repeat([]PageKind{Planar2d, Planar2d, Pose2d}, 33)...), trees)
		})
	}
}

// requireFlat checks both forms of a Flat function against want, and that the
// row after the last is left alone.
func requireFlat[L any](t rapid.TB, src []L, want func(*L) Affine, forms ...func([]Global, []L)) {
	t.Helper()
	before := slices.Repeat([]Global{{matrix: Affine{7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7}, layer: 7}}, len(src)+1)
	after := slices.Clone(before)
	for i := range src {
		after[i].matrix = want(&src[i])
	}
	for _, flat := range forms {
		dst := slices.Clone(before)
		flat(dst, src)
		requireSame(t, dst, after)
	}
}

func underIdentity[L any](compose func(*Affine, *L) Affine) func(*L) Affine {
	identity := Identity()
	return func(l *L) Affine { return compose(&identity, l) }
}

// oneAtATime turns a Flat function into one that computes a single matrix.
func oneAtATime[L any](flat func([]Global, []L)) func(*L) Affine {
	return func(l *L) Affine {
		var dst [1]Global
		flat(dst[:], []L{*l})
		return dst[0].matrix
	}
}

func drawAll[L any](t *rapid.T, draw func(*rapid.T, *rapid.Generator[float32]) L, from *rapid.Generator[float32]) []L {
	return rapid.SliceOf(rapid.Custom(func(t *rapid.T) L { return draw(t, from) })).Draw(t, "poses")
}

func TestFlatIsComposeUnderTheIdentity(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		requireFlat(t, drawAll(t, drawLocal2, ordinary), underIdentity(Compose2), Flat2, flat2Portable)
		requireFlat(t, drawAll(t, drawLocal3, ordinary), underIdentity(Compose3), Flat3, flat3Portable)
	})
	long := newWorld(9001, Pose2d, Pose3d)
	requireFlat(t, long.locals2[1], underIdentity(Compose2), Flat2)
	requireFlat(t, long.locals3[2], underIdentity(Compose3), Flat3)
}

func TestFlatFormsAgreeOnInfinityAndNaN(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		requireFlat(t, drawAll(t, drawLocal2, extreme), oneAtATime(flat2Portable), Flat2)
		requireFlat(t, drawAll(t, drawLocal3, extreme), oneAtATime(flat3Portable), Flat3)
	})
}

func TestMismatchFindsTheFirstDifference(t *testing.T) {
	check := func(size, at int) {
		// Both slices are followed by bytes that differ.
		a, b := bytes.Repeat([]byte{1}, size+64), bytes.Repeat([]byte{1}, size+64)
		b[at], b[min(at+40, size)], b[size+1] = 0x81, 0, 0
		for _, mismatch := range []func(a, b []byte) int{Mismatch, mismatchPortable} {
			if got := mismatch(a[:size], b); got != at {
				t.Fatalf("in %d bytes: got %d, want %d", size, got, at)
			}
		}
	}
	for size := range 300 {
		for at := range size + 1 {
			check(size, at)
		}
	}
	for _, at := range []int{511, 512, 1<<18 - 1, 1 << 18, 1<<18 + 1, 1<<19 - 1, 1 << 19} {
		check(1<<19, at)
		check(1<<19+77, at)
	}
}

func TestAShortSliceIsRefused(t *testing.T) {
	tests := map[string]func(){
		"Flat2":    func() { Flat2(make([]Global, 1, 2), make([]Local2, 2)) },
		"Flat3":    func() { Flat3(make([]Global, 1, 2), make([]Local3, 2)) },
		"Mismatch": func() { Mismatch(make([]byte, 2), make([]byte, 1, 2)) },
	}
	for name, call := range tests {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}

func TestTreesAllocateNothing(t *testing.T) {
	w, trees := benchWorld(Pose2d), forest(5000, false, func(int) int { return 0 })
	if n := testing.AllocsPerRun(3, func() { Trees(w.pages, trees, 1) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
