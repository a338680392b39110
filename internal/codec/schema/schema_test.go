package schema_test

import (
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/schema"
)

// owned has a pointer that its Clone copies.
type owned struct{ p *int }

func (o owned) Clone() owned {
	if o.p == nil {
		return o
	}
	return owned{new(*o.p)}
}

type ownedByPointer struct{ p *int }

func (o *ownedByPointer) Clone() *ownedByPointer { return &ownedByPointer{new(*o.p)} }

type base[T any] struct{}

func (base[T]) Clone() (zero T) { return zero }

type inheritsClone struct {
	base[inheritsClone]
	P *int
}

type tree struct {
	Label string
	Kids  []tree
	Index map[string]tree
}

type stamp time.Time

func TestErrNamesWhatCopiesWouldShare(t *testing.T) {
	for _, c := range []struct {
		name  string
		value any
		want  string // empty if it is a value
	}{
		{"numbers and strings", struct{ A [3]string }{}, ""},
		{"a recursive type", tree{}, ""},
		{"times", struct {
			A time.Time
			B []stamp
		}{}, ""},
		{"a shared field", struct {
			P []*int `entity:"shared"`
		}{}, ""},
		{"its own Clone", owned{}, ""},
		{"Clone on the pointer", ownedByPointer{}, ""},
		{"a field with a Clone", struct{ O []owned }{}, ""},
		{"an empty array", struct{ _ [0]func() }{}, ""},
		{"a pointer itself", &owned{}, "it is a pointer"},
		{"an unexported field", struct{ in struct{ p *int } }{}, ".in.p is a pointer (*int)"},
		{"in a slice", struct{ S []struct{ F func() } }{}, ".S[].F is a function"},
		{"a map's key", struct{ M map[any]int }{}, ".M[key] is an interface"},
		{"a map's element", struct{ M map[int]chan int }{}, ".M[] is a channel"},
		{"in an array", [1]unsafe.Pointer{}, "[] is an unsafe pointer"},
		{"beside an embedded Clone", struct {
			owned
			P *int
		}{}, ".P is a pointer"},
		{"a promoted Clone of the outer type", inheritsClone{base: base[inheritsClone]{}}, "Clone() schema_test.inheritsClone"},
	} {
		t.Run(c.name, func(t *testing.T) {
			err := schema.Of(reflect.TypeOf(c.value)).Err
			if c.want == "" && err != nil || c.want != "" && (!errors.Is(err, schema.ErrNotValue) || !strings.Contains(err.Error(), c.want)) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestTypeDescribesItsLayout(t *testing.T) {
	const word = unsafe.Sizeof(uintptr(0))
	type mixed struct {
		N int
		S [2]string
		I any `entity:"shared"`
	}
	const here = "github.com/diorama/diorama/internal/codec/schema_test."
	for _, c := range []struct {
		value    any
		name     string
		deep     bool
		pointers []uintptr
	}{
		{[4]float32{}, "[4]float32", false, nil},
		{"", "string", false, []uintptr{0}},
		{mixed{}, here + "mixed", false, []uintptr{word, 3 * word, 5 * word, 6 * word}},
		{tree{}, here + "tree", true, []uintptr{0, 2 * word, 5 * word}},
		{owned{}, here + "owned", true, []uintptr{0}},
		{time.Time{}, "time.Time", false, []uintptr{16}},
	} {
		got := schema.Of(reflect.TypeOf(c.value))
		if got.Name != c.name || got.Deep != c.deep || !slices.Equal(got.Pointers, c.pointers) {
			t.Errorf("got %s %v %v, want %s %v %v", got.Name, got.Deep, got.Pointers, c.name, c.deep, c.pointers)
		}
	}
}

func TestIsZeroSeesEveryField(t *testing.T) {
	type value struct {
		f [2]float32
		c complex128
		s []int
		n string
	}
	minus := math.Copysign(0, -1)
	for name, c := range map[string]struct {
		v    value
		want bool
	}{
		"zero":                 {value{}, true},
		"a string cut to none": {value{n: strings.Repeat("x", 3)[:0]}, true},
		"negative zero":        {value{f: [2]float32{0, float32(minus)}}, false},
		"in a complex number":  {value{c: complex(0, minus)}, false},
		"an empty slice":       {value{s: []int{}}, false},
	} {
		if got := schema.For[value]().IsZero(unsafe.Pointer(&c.v)); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

type everything struct {
	ints    []int
	odd     []byte
	names   []string
	grid    [2][]int16
	byName  map[string][]int
	tree    tree
	owners  []owned
	other   ownedByPointer
	none    []int
	noMap   map[int]int
	empty   []int
	Handles []int `entity:"shared"`
}

func newEverything() everything {
	return everything{
		ints: []int{1, 2}, odd: []byte{1, 2, 3}, names: []string{"a"}, grid: [2][]int16{{1}, {2}},
		byName: map[string][]int{"a": {1}, "b": {2}},
		tree:   tree{Kids: []tree{{Index: map[string]tree{"x": {Kids: []tree{{Label: "leaf"}}}}}}},
		owners: []owned{{new(1)}}, other: ownedByPointer{new(2)}, empty: make([]int, 0, 4), Handles: []int{1},
	}
}

// changes each alter one part of an everything in place.
var changes = map[string]func(*everything){
	"a slice of ints":     func(e *everything) { e.ints[1] = 9 },
	"a slice of bytes":    func(e *everything) { e.odd[2] = 9 },
	"a slice of strings":  func(e *everything) { e.names[0] = "z" },
	"an array of slices":  func(e *everything) { e.grid[1][0] = 9 },
	"a map":               func(e *everything) { delete(e.byName, "a") },
	"a slice in a map":    func(e *everything) { e.byName["b"][0] = 9 },
	"a recursive type":    func(e *everything) { e.tree.Kids[0].Index["x"].Kids[0].Label = "z" },
	"Clone in a slice":    func(e *everything) { *e.owners[0].p = 9 },
	"Clone on a pointer":  func(e *everything) { *e.other.p = 9 },
	"an append with room": func(e *everything) { e.empty = append(e.empty, 9) },
}

func TestCopySharesNothing(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		t.Run(name, func(t *testing.T) {
			original := newEverything()
			c := schema.Copy(original)
			changes[name](&original)
			if !reflect.DeepEqual(c, newEverything()) {
				t.Errorf("the copy is %+v", c)
			}
		})
	}
}

func TestCopyKeepsSharedFieldsAndDropsCapacity(t *testing.T) {
	original := newEverything()
	c := schema.Copy(original)
	if &c.Handles[0] != &original.Handles[0] || cap(c.empty) != 0 || c.none != nil || c.noMap != nil {
		t.Errorf("the copy is %+v, with capacity %d", c, cap(c.empty))
	}
}

func TestCopyingEndsAtMaxDepthAndHashingGoesOn(t *testing.T) {
	chain := func(depth int) (v tree) {
		for range depth {
			v = tree{Kids: []tree{v}}
		}
		return v
	}
	viaSlice, viaMap := tree{Kids: make([]tree, 2)}, tree{Index: map[string]tree{}}
	viaSlice.Kids[0], viaSlice.Kids[1], viaMap.Index["self"] = viaSlice, viaSlice, viaMap
	for name, c := range map[string]struct {
		v    tree
		want error
	}{
		"at the limit":     {chain(schema.MaxDepth), nil},
		"past it":          {chain(schema.MaxDepth + 1), schema.ErrTooDeep},
		"in its own slice": {viaSlice, schema.ErrTooDeep},
		"in its own map":   {viaMap, schema.ErrTooDeep},
	} {
		t.Run(name, func(t *testing.T) {
			if sum(c.v) == sum(chain(schema.MaxDepth+2)) {
				t.Error("it has the hash of a longer chain")
			}
			defer func() {
				if err, _ := recover().(error); !errors.Is(err, c.want) {
					t.Errorf("got %v, want %v", err, c.want)
				}
			}()
			schema.Copy(c.v)
		})
	}
}

func TestCopyOfAFlatValueDoesNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { schema.Copy([4]int{1}) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
