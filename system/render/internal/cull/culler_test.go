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
	culler := cull.New(store)
	check := func(step string, got cull.Changes, want string) {
		t.Helper()
		if fmt.Sprint(got) != want {
			t.Errorf("%s: the removed and the added are %v, want %s", step, got, want)
		}
	}
	culler.SetView(viewAt(0))
	check("at first", culler.Update(), "{[] [1 3 4]}")
	check("after a long pan", culler.SetView(viewAt(5000)), "{[] [2]}")
	for slot := range uint32(4) {
		culler.TrySleep(slot + 1)
	}
	check("after all were offered for sleep", culler.Update(), "{[1] []}")

	store.Nodes[1].Components, store.Nodes[2].Components, store.Dirty = 0, 0, []uint32{1, 2, 2}
	check("after a dormant and an active node were emptied", culler.Update(), "{[2] []}")
	check("back at the start", culler.SetView(viewAt(0)), "{[] []}")
}

// scenery returns a culler that has placed n resting nodes, 10 units apart along X.
func scenery(n int) *cull.Culler {
	store := &extract.Store{Tick: 100}
	store.Clear()
	for i := range n {
		pose := renderdata.Affine{AX: 1, BY: 1, X: 10 * float32(i)}
		store.Dirty = append(store.Dirty, uint32(len(store.Nodes)))
		store.Nodes = append(store.Nodes, extract.Node{Pose: pose, Previous: pose, Components: extract.Sprite})
		store.Infos = append(store.Infos, extract.Info{Reach: 1})
	}
	culler := cull.New(store)
	culler.SetView(viewAt(-1000))
	culler.Update()
	return culler
}

func TestUnusualViews(t *testing.T) {
	for _, n := range []int{10, 10_000} { // on the grid's dirty list, and in its tables
		culler := scenery(n)
		if woken := culler.SetView(viewAt(float32(math.NaN()))).Added; len(woken) != 0 {
			t.Errorf("a view with a NaN woke %d of %d nodes", len(woken), n)
		}
		if woken := culler.SetView(viewAt(0).Grow(float32(math.Inf(1)))).Added; len(woken) != n {
			t.Errorf("an infinite view woke %d of %d nodes", len(woken), n)
		}
	}
}

// A rebuild would make one frame stutter. It shows here as the memory for the grid's tables.
func TestPanningOverSceneryDoesNotRebuildTheGrid(t *testing.T) {
	const nodes = 100_000
	culler := scenery(nodes)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	var active []uint32
	for x := float32(0); x < 10*nodes; x += 1000 {
		woken := culler.SetView(viewAt(x)).Added
		for _, slot := range active {
			culler.TrySleep(slot)
		}
		active = append(active[:0], woken...)
		culler.Update()
	}
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 32<<10 {
		t.Errorf("panning allocated %d bytes", bytes)
	}
}
