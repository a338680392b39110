package broadphase_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/broadphase"
	"github.com/diorama/diorama/transform"
)

// addCircle adds a circle of radius 1 at a place on the X axis.
func addCircle(x *broadphase.Index, id entity.ID, at float32, layer uint32) (inRange bool) {
	slot := x.Add(id, mgl32.Mat2x3{1, 0, 0, 1, at, 0}, false)
	x.AddProxy(slot, 0, spatial.Rect64{}, 1, false)
	c := x.Find(id)
	c.Filter, c.Width = broadphase.Filter{Layer: layer, Mask: layer}, 2
	return x.UpdateBounds(c)
}

// pairsToTest ends a tick, and returns how many pairs go to the narrow phase.
func pairsToTest(x *broadphase.Index) (n int) {
	x.Pairs(func(pairs []spatial.Pair) bool {
		for _, p := range pairs {
			if x.NeedsTest(x.OwnerOf(p.A), x.OwnerOf(p.B)) {
				n++
			}
		}
		return true
	})
	x.ClearDirty()
	return n
}

func TestOnlyThePairsOfDirtyCollidersNeedATest(t *testing.T) {
	var x broadphase.Index
	for _, step := range []struct {
		name  string
		edit  func()
		dirty []int32
		pairs int
	}{
		{"two that overlap", func() { addCircle(&x, 1, 0, 1); addCircle(&x, 2, 1.5, 1) }, []int32{1, 2}, 1},
		{"no change", func() {}, nil, 0},
		{"one far away", func() { addCircle(&x, 3, 10, 1) }, []int32{3}, 0},
		{"one on another layer", func() { addCircle(&x, 4, 1, 2) }, []int32{4}, 0},
		{"MarkDirty", func() { x.MarkDirty(x.Find(2)) }, []int32{2}, 1},
		{"a move to the origin", func() { x.Move(x.Find(3), &transform.GlobalTransform{}) }, []int32{3}, 2},
		{"a move to the same place", func() { x.Move(x.Find(3), &transform.GlobalTransform{}) }, nil, 0},
		{"a removal", func() { slot, _ := x.SlotOf(1); x.Remove(slot); x.MarkDirty(x.Find(3)) }, []int32{1, 3}, 1},
	} {
		step.edit()
		if dirty := slices.Sorted(slices.Values(x.Dirty())); !slices.Equal(dirty, step.dirty) {
			t.Errorf("after %s, %v are dirty, want %v", step.name, dirty, step.dirty)
		}
		if got := pairsToTest(&x); got != step.pairs {
			t.Errorf("after %s, %d pairs need a test, want %d", step.name, got, step.pairs)
		}
	}
}

func TestAPoseOutOfRangeIsReported(t *testing.T) {
	for at, want := range map[float32]bool{-1e14: true, 2e15: false, float32(math.NaN()): false} {
		if got := addCircle(new(broadphase.Index), 1, at, 1); got != want {
			t.Errorf("at %v, in range is %v", at, got)
		}
	}
}

func TestABatchListsTheEntitiesThatHaveNoCollider(t *testing.T) {
	var x broadphase.Index
	addCircle(&x, 2, 7, 1)
	batch := broadphase.PoseBatch{IDs: []entity.ID{1, 2, 9}, Globals: make([]transform.GlobalTransform, 3)}
	x.MoveBatch(&batch)
	x.CommitBatch(&batch)
	if !slices.Equal(batch.Failed, []int{0, 2}) || !x.Find(2).Position().IsZero() {
		t.Errorf("rows %v are missing, want 0 and 2; the other is at %v, want the origin", batch.Failed, x.Find(2).Position())
	}
}

func TestABodyThatHasShrunkFindsWhatHasSinceComeNear(t *testing.T) {
	var x broadphase.Index
	slot := x.Add(1, mgl32.Mat2x3{0.7071, 0.7071, -0.7071, 0.7071, 0, 0}, false)
	x.AddProxy(slot, 0, spatial.Rect64{}.Grow(50), 0, true)
	x.Find(1).Filter = broadphase.Filter{Layer: 1, Mask: 1}
	x.UpdateBounds(x.Find(1))
	addCircle(&x, 2, 200, 1)
	x.SetFatMargin(x.Find(1), 1)
	x.FindNeighbours()
	x.Move(x.Find(1), &transform.GlobalTransform{}) // the square turns upright, so its AABB shrinks
	x.Translate(x.Find(2), spatial.Vec32{X: 60})
	found := false
	x.SweepNear(x.Find(1), spatial.Sweep{Box: spatial.Rect64{}.Grow(65)}, func(p int32) { found = found || x.OwnerOf(p).ID == 2 })
	if !found {
		t.Error("the circle was not found")
	}
}
