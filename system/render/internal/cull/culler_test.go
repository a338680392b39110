package cull_test

import (
	"fmt"
	"math"
	"runtime"
	"testing"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/cull"
	"github.com/diorama/diorama/system/render/internal/extract"
)

func viewAt(x float32) spatial.Rect32 { return spatial.PointRect(spatial.Vec32{X: x}).Grow(100) }

func appendTo(slots *[]uint32) func(uint32) {
	return func(slot uint32) { *slots = append(*slots, slot) }
}

func TestNodesSleepAndWakeAsTheViewMoves(t *testing.T) {
	store := &extract.Store{Tick: 100}
	store.Clear()
	add := func(x float32, movedTick uint32, flags extract.Flags) {
		pose := renderdata.Affine{AX: 1, BY: 1, X: x}
		store.Dirty = append(store.Dirty, uint32(len(store.Nodes)))
		store.Nodes = append(store.Nodes, extract.Node{Pose: pose, Previous: pose, MovedTick: movedTick, Components: extract.Sprite, Flags: flags})
		store.Infos = append(store.Infos, extract.Info{Reach: 10})
	}
	add(0, 0, 0)                         // slot 1 rests in view
	add(5000, 0, 0)                      // slot 2 rests far away
	add(9000, 100, 0)                    // slot 3 is far away and has just moved
	add(9000, 0, extract.ViewOverridden) // slot 4 may be anywhere on the screen
	var left, joined []uint32
	culler := cull.New(store, appendTo(&joined), appendTo(&left))
	check := func(step, want string) {
		t.Helper()
		if got := fmt.Sprint(left, joined); got != want {
			t.Errorf("%s: the nodes that left and joined are %s, want %s", step, got, want)
		}
		left, joined = nil, nil
	}
	culler.SetViews(viewAt(0))
	culler.Update()
	check("at first", "[] [1 3 4]")
	culler.SetViews(viewAt(5000))
	check("after a long pan", "[] [2]")
	for slot := range uint32(4) {
		culler.TrySleep(slot + 1)
	}
	check("after all were offered for sleep", "[1] []")

	store.Nodes[1].Components, store.Nodes[2].Components, store.Dirty = 0, 0, []uint32{1, 2, 2}
	culler.Update()
	check("after a dormant and an active node were emptied", "[2] []")
	culler.SetViews(viewAt(0))
	check("back at the start", "[] []")
}

// scenery returns a culler that has placed n resting nodes, 10 units apart along X. It appends the nodes that wake to woken.
func scenery(n int, woken *[]uint32) *cull.Culler {
	store := &extract.Store{Tick: 100}
	store.Clear()
	for i := range n {
		pose := renderdata.Affine{AX: 1, BY: 1, X: 10 * float32(i)}
		store.Dirty = append(store.Dirty, uint32(len(store.Nodes)))
		store.Nodes = append(store.Nodes, extract.Node{Pose: pose, Previous: pose, Components: extract.Sprite})
		store.Infos = append(store.Infos, extract.Info{Reach: 1})
	}
	culler := cull.New(store, appendTo(woken), func(uint32) {})
	culler.SetViews(viewAt(-1000))
	culler.Update()
	return culler
}

func TestUnusualViews(t *testing.T) {
	for _, n := range []int{10, 10_000} { // on the grid's dirty list, and in its tables
		var woken []uint32
		culler := scenery(n, &woken)
		if culler.SetViews(viewAt(float32(math.NaN()))); len(woken) != 0 {
			t.Errorf("a view with a NaN woke %d of %d nodes", len(woken), n)
		}
		if culler.SetViews(viewAt(0).Grow(float32(math.Inf(1)))); len(woken) != n {
			t.Errorf("an infinite view woke %d of %d nodes", len(woken), n)
		}
	}
}

// A rebuild would make one frame stutter. It shows here as the memory for the grid's tables.
func TestPanningOverSceneryDoesNotRebuildTheGrid(t *testing.T) {
	const nodes = 100_000
	var active, woken []uint32
	culler := scenery(nodes, &woken)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for x := float32(0); x < 10*nodes; x += 1000 {
		culler.SetViews(viewAt(x))
		for _, slot := range active {
			culler.TrySleep(slot)
		}
		active, woken = woken, active[:0]
		culler.Update()
	}
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 32<<10 {
		t.Errorf("panning allocated %d bytes", bytes)
	}
}
