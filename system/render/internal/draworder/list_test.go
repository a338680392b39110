package draworder_test

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama/diorama/system/render/internal/draworder"
)

func TestRanksSortAsTheirNumbersDo(t *testing.T) {
	rising := []float32{float32(math.Inf(-1)), -2, -1e-40, 0, 1e-40, 1, float32(math.Inf(1))}
	for i, v := range rising[1:] {
		if draworder.Rank(rising[i]) >= draworder.Rank(v) {
			t.Errorf("%v does not rank before %v", rising[i], v)
		}
	}
	if draworder.Rank(float32(math.Copysign(0, -1))) != draworder.Rank(0) {
		t.Error("-0 and 0 rank apart")
	}
}

func TestAListIsWhatSortingAfreshWouldGive(t *testing.T) {
	var list draworder.List
	random, keys := rand.New(rand.NewPCG(1, 2)), map[uint32]draworder.Key{}
	for frame := range 100 {
		for range random.IntN(1 << random.IntN(12)) {
			slot := random.Uint32N(1000)
			if _, has := keys[slot]; has {
				list.Remove(slot)
				delete(keys, slot)
			} else {
				keys[slot] = draworder.Key{Layer: random.Uint32N(4) << 20, Group: random.Uint64N(3), Serial: random.Uint64()}
				list.Add(slot, keys[slot])
			}
		}
		if frame%30 == 29 {
			list.Clear()
			clear(keys)
			continue
		}
		want := slices.SortedFunc(maps.Keys(keys), func(a, b uint32) int {
			x, y := keys[a], keys[b]
			return cmp.Or(cmp.Compare(x.Layer, y.Layer), cmp.Compare(x.Group, y.Group), cmp.Compare(x.Serial, y.Serial))
		})
		if got := list.Sorted(); !slices.Equal(got, want) {
			t.Fatalf("frame %d has %v, want %v", frame, got, want)
		}
		var grouped []uint32
		for _, span := range list.AppendGroupedSpans(nil) {
			from, to := span.From, span.To
			grouped = append(grouped, want[from:to]...)
			if list.Layer(want[from]) != list.Layer(want[to-1]) {
				t.Fatalf("frame %d has a run from %d to %d over several layers", frame, from, to)
			}
		}
		want = slices.DeleteFunc(want, func(slot uint32) bool { return keys[slot].Group == 0 })
		inLayer := map[uint32]int{}
		for _, slot := range want {
			inLayer[keys[slot].Layer]++
		}
		inSpans := slices.DeleteFunc(slices.Clone(want), func(slot uint32) bool { return inLayer[keys[slot].Layer] == 1 })
		if !slices.Equal(grouped, inSpans) || list.Grouped() != len(want) {
			t.Fatalf("frame %d has %d grouped, %v, want %v", frame, list.Grouped(), grouped, want)
		}
	}
}
