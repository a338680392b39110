package cull_test

import (
	"fmt"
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
