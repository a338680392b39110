package schema_test

import (
	"encoding/binary"
	"math"
	"reflect"
	"testing"
	"time"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"pgregory.net/rapid"

	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/testing/proptest"
)

func sum[T any](values ...T) uint64 {
	var h schema.Hasher
	schema.For[T]().Hash(&h, unsafe.Pointer(unsafe.SliceData(values)), len(values))
	return h.Sum()
}

type pair struct {
	N uint8
	Y float32
}

type padded struct {
	On    bool
	X     float64
	Pairs [2]pair
	Tail  uint64
	Long  [9]pair // too long to be unrolled
}

// The reference spells out the stream of a flat value, so it holds on every architecture.
func TestFlatValuesHashAsTheirCanonicalBytes(t *testing.T) {
	le := binary.LittleEndian
	proptest.Check(t, func(t *rapid.T) {
		values := make([]padded, rapid.SampledFrom([]int{1, 2, 7, 250}).Draw(t, "n"))
		raw := unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(padded{})))
		noise := rapid.SliceOfN(rapid.SampledFrom([]byte{0, 1, 0x7f, 0x80, 0xf0, 0xff}), 1, 23).Draw(t, "noise")
		for i := range raw {
			raw[i] = noise[i%len(noise)]
		}
		var want []byte
		for i := range values {
			v := &values[i]
			v.On = i%2 == 1
			x := math.Float64bits(v.X)
			if math.IsNaN(v.X) {
				x = 0x7ff8 << 48
			}
			want = le.AppendUint64(le.AppendUint64(want, uint64(i%2)), x)
			pairs := func(list []pair) {
				for _, p := range list {
					y := math.Float32bits(p.Y)
					if math.IsNaN(float64(p.Y)) {
						y = 0x7fc0 << 16
					}
					want = le.AppendUint32(le.AppendUint32(want, uint32(p.N)), y)
				}
			}
			pairs(v.Pairs[:])
			want = le.AppendUint64(want, v.Tail)
			pairs(v.Long[:])
		}
		if sum(values...) != xxhash.Sum64(want) {
			t.Fatalf("the hash is not that of % x", want)
		}
	})
}

type record struct {
	Name  string
	Tags  []string
	Pos   [2]float32
	Stock map[string][]int8
	Lists [][]uint8
	Flag  bool
}

func TestRecordsHashAlikeOnlyIfEqual(t *testing.T) {
	word := rapid.SampledFrom([]string{"", "a", "aa"})
	records := rapid.Custom(func(t *rapid.T) record {
		return record{
			Name: word.Draw(t, "name"), Tags: rapid.SliceOfN(word, 0, 2).Draw(t, "tags"),
			Pos:   [2]float32{0, float32(rapid.IntRange(0, 1).Draw(t, "y"))},
			Stock: rapid.MapOfN(word, rapid.SliceOfN(rapid.Int8Range(0, 1), 0, 2), 0, 3).Draw(t, "stock"),
			Lists: rapid.SliceOfN(rapid.SliceOfN(rapid.Uint8Max(1), 0, 2), 0, 2).Draw(t, "lists"),
			Flag:  rapid.Bool().Draw(t, "flag"),
		}
	})
	proptest.Check(t, func(t *rapid.T) {
		a, donor := records.Draw(t, "a"), records.Draw(t, "donor")
		b, field := schema.Copy(a), rapid.IntRange(0, 5).Draw(t, "field")
		reflect.ValueOf(&b).Elem().Field(field).Set(reflect.ValueOf(donor).Field(field))
		if equal := reflect.DeepEqual(a, b); equal != (sum(a) == sum(b)) {
			t.Fatalf("equal is %v, but the hashes are %x and %x", equal, sum(a), sum(b))
		}
		var h schema.Hasher
		schema.For[record]().Hash(&h, unsafe.Pointer(&a), 1)
		schema.For[record]().Hash(&h, unsafe.Pointer(&b), 1)
		if h.Sum() != sum(a, b) {
			t.Fatal("two calls differ from one call for both")
		}
	})
}

func TestEveryChangeChangesTheHash(t *testing.T) {
	for name, change := range changes {
		v := newEverything()
		change(&v)
		if sum(v) == sum(newEverything()) {
			t.Errorf("%s: the hash is the same", name)
		}
	}
}

type node struct {
	Value any
	Next  *node
	Peers map[*node]int
}

func ring(n int, last any) *node {
	first := &node{}
	at := first
	for range n - 1 {
		at.Next = &node{}
		at = at.Next
	}
	at.Value, at.Next = last, first
	return first
}

// clique returns the first of 20 nodes that all point at each other.
func clique(label func(i int) any) *node {
	nodes := make([]*node, 20)
	for i := range nodes {
		nodes[i] = &node{Value: label(i), Peers: map[*node]int{}}
	}
	for _, a := range nodes {
		for _, b := range nodes {
			a.Peers[b] = 1
		}
	}
	return nodes[0]
}

func selfContainingMap(n int) map[string]any {
	m := map[string]any{"n": n}
	m["a"], m["b"] = m, []any{m}
	return m
}

type bag struct{ Items []int }

func (b bag) Clone() bag { return bag{append([]int(nil), b.Items...)} }

func TestHashCountsStateAndNothingElse(t *testing.T) {
	type tagged struct {
		N int
		P *int `entity:"shared"`
	}
	type acting struct {
		F func()
		C chan int
	}
	nan, otherNaN := math.NaN(), math.Float64frombits(0xfff8000000000123)
	noon, east := time.Date(2020, 1, 1, 12, 0, 0, 0, time.UTC), time.FixedZone("east", 3600)
	now := time.Now()
	index, same := func(i int) any { return i }, func(int) any { return 0 }
	for _, c := range []struct {
		name  string
		a, b  func() uint64
		alike bool
	}{
		{"NaNs", of([]float64{nan}), of([]float64{otherNaN}), true},
		{"NaNs beside a string", of(record{Pos: [2]float32{float32(nan)}}), of(record{Pos: [2]float32{float32(otherNaN)}}), true},
		{"a NaN and infinity", of(nan), of(math.Inf(1)), false},
		{"the two zeroes", of(0.0), of(math.Copysign(0, -1)), false},
		{"shared fields", of(tagged{1, new(1)}), of(tagged{1, nil}), true},
		{"functions and channels", of(acting{func() {}, make(chan int)}), of(acting{}), true},
		{"the end of a long array", of([9]string{8: "a"}), of([9]string{8: "b"}), false},
		{"NaNs in a long array", of([9]complex128{8: complex(0, nan)}), of([9]complex128{8: complex(0, otherNaN)}), true},
		{"where strings part", of([2]string{"ab", "c"}), of([2]string{"a", "bc"}), false},
		{"nil and empty", of([]int(nil)), of([]int{}), false},
		{"nil and empty under a Clone", of(bag{}), of(bag{[]int{}}), true},
		{"elements swapped in a map", of(map[int]int{1: 2, 3: 4}), of(map[int]int{1: 4, 3: 2}), false},
		{"NaN keys", of(map[float64]int{nan: 1, otherNaN: 2}), of(map[float64]int{nan: 2, otherNaN: 1}), true},
		{"elements of NaN keys", of(map[float64]int{nan: 1, otherNaN: 2}), of(map[float64]int{nan: 1, otherNaN: 3}), false},
		{"the monotonic clock", of(now), of(now.Round(0)), true},
		{"a nanosecond", of(noon), of(noon.Add(1)), false},
		{"a time zone", of(noon), of(noon.In(east)), false},
		{"addresses", of(owned{new(1)}), of(owned{new(1)}), true},
		{"a nil pointer", of(owned{new(0)}), of(owned{}), false},
		{"the type in an interface", of[any](int64(1)), of[any](uint64(1)), false},
		{"equal rings", of(ring(3, 1)), of(ring(3, 1)), true},
		{"the far end of a long ring", of(ring(5000, 1)), of(ring(5000, 2)), false},
		{"equal cliques", of(clique(index)), of(clique(index)), true},
		{"cliques of look-alikes", of(clique(same)), of(clique(same)), true},
		{"one node of a clique", of(clique(index)), of(clique(func(i int) any { return i + i/19 })), false},
		{"maps that hold themselves", of(selfContainingMap(1)), of(selfContainingMap(1)), true},
		{"such a map's content", of(selfContainingMap(1)), of(selfContainingMap(2)), false},
	} {
		t.Run(c.name, func(t *testing.T) {
			for range 5 { // maps are walked in a new order each time
				if a, b := c.a(), c.b(); (a == b) != c.alike {
					t.Fatalf("got %x and %x, want alike: %v", a, b, c.alike)
				}
			}
		})
	}
}

func of[T any](v T) func() uint64 { return func() uint64 { return sum(v) } }

// The figure was recorded on amd64. It pins the hash across processes and architectures. It depends on the import path of this package.
func TestHashIsTheSameEverywhere(t *testing.T) {
	const want uint64 = 0xf8a6af2df80b47da
	got := sum[any](newEverything(), ring(3, 1.5), selfContainingMap(1), time.Unix(1e9, 5).UTC(), pair{1, float32(math.NaN())})
	if got != want {
		t.Errorf("got %#x, want %#x", got, want)
	}
}

func TestHasherKeepsItsInputsApart(t *testing.T) {
	h := new(schema.Hasher)
	h.Bytes([]byte("ab"))
	h.String("c")
	first := h.Sum()
	h.Reset()
	if empty := new(schema.Hasher).Sum(); h.Sum() != empty {
		t.Errorf("after Reset: got %x, want %x", h.Sum(), empty)
	}
	h.Bytes([]byte("a"))
	h.String("bc")
	if h.Sum() == first {
		t.Error("the lengths do not count")
	}
}
