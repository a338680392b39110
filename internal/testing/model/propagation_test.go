package model_test

import (
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/transform"
)

func TestPropagationAgreesWithRecursion(t *testing.T) {
	for _, c := range []struct {
		name         string
		trees, ticks int
		sizes        []int
		prepareTick  func(h *hierarchyFixture, tick int) // chooses what a tick does
	}{
		{"any edits to small trees", 6, 30, []int{1, 1, 2, 4, 10}, anyEdits},
		{"any edits to large trees", 2, 16, []int{40, 120, 300}, anyEdits},
		{"a few moves in large trees", 2, 16, []int{70, 300}, func(h *hierarchyFixture, _ int) {
			h.beforePropagate = func() {
				for range 1 + h.IntN(6) {
					pick(h.rng, h.move, h.move, h.move, h.reparent)()
				}
			}
		}},
		// Propagation compares the pages that a cache handed out with copies, and pauses that after a tick in which most changed.
		{"a cache hands out everything", 30, 44, []int{1, 2, 3, 6}, func(h *hierarchyFixture, tick int) {
			h.beforePropagate = func() {
				if h.oneIn(3) {
					pick(h.rng, h.mirrorThroughGet, h.mirrorThroughGet, h.edit)()
				}
				if tick == 12 {
					h.mirrorThroughCache(1)
				} else if !h.oneIn(5) {
					h.mirrorThroughCache(pick(h.rng, 9, 20, 50))
				}
			}
		}},
		{"a cache changes a few rows back and forth", 30, 24, []int{1, 2, 3}, func(h *hierarchyFixture, tick int) {
			h.beforePropagate = func() {
				for b := range h.poses.Batches() {
					if tick == 3 {
						b.mirror(0, 1)
					} else {
						b.mirror(h.IntN(2), 16)
					}
				}
			}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			proptest.Check(t, func(t *rapid.T) {
				h := newHierarchyFixture(drawRNG(t))
				for range c.trees {
					h.addRandomTree(c.sizes...)
				}
				observeFrom := h.IntN(c.ticks) - c.ticks/2
				for tick := range c.ticks {
					c.prepareTick(h, tick)
					h.tick(tick >= observeFrom)
					h.report(t)
				}
			})
		})
	}
}

// anyEdits edits between ticks and on both sides of Propagate.
func anyEdits(h *hierarchyFixture, _ int) {
	h.beforePropagate, h.afterPropagate = pick(h.rng, nothing, h.edits, h.edits), pick(h.rng, nothing, nothing, h.edits)
	h.inPropagate = pick(h.rng, nothing, nothing, func() { checkPoses(&h.trace, h.w, h.ids) })
	if h.oneIn(3) {
		h.edits()
	}
}

func TestRestoreLeavesPosesCurrent(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		h := newHierarchyFixture(drawRNG(t))
		for range 4 {
			h.addRandomTree(1, 2, 5, 20, 90)
		}
		var saves [2]struct {
			snapshot game.Snapshot
			ids      []entity.ID
			hash     uint64
		}
		for range 60 {
			switch s := &saves[h.IntN(len(saves))]; {
			case s.hash == 0 || h.oneIn(6):
				h.logf("snapshot")
				h.must(h.g.SnapshotInto(&s.snapshot))
				s.ids, s.hash = slices.Clone(h.ids), h.g.Hash()
			case h.oneIn(3):
				h.logf("restore")
				h.must(h.g.Restore(&s.snapshot))
				if h.ids = slices.Clone(s.ids); h.g.Hash() != s.hash {
					h.failf("the restored game has another hash")
				}
				checkPoses(&h.trace, h.w, h.ids)
			case h.oneIn(2):
				h.edits()
			default:
				h.beforePropagate = pick(h.rng, h.edit, h.edits, func() { h.mirrorThroughCache(20) })
				h.tick(true)
			}
			h.report(t)
		}
	})
}

func TestGlobalPredictsPropagation(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		h := newHierarchyFixture(drawRNG(t))
		for range 6 {
			h.addRandomTree(1, 2, 4, 10)
		}
		predicted := map[entity.ID]bits{}
		poses := func(into map[entity.ID]bits) {
			for _, id := range h.ids {
				if g, alive := transform.Global(h.w, id); alive {
					into[id] = bitsOf(g)
				}
			}
		}
		h.afterPropagate = func() {
			h.edits()
			clear(predicted)
			poses(predicted)
		}
		for range 12 {
			h.tick(false)
			h.report(t)
			computed := map[entity.ID]bits{}
			poses(computed)
			for id, want := range computed {
				if predicted[id] != want {
					t.Fatalf("mid-tick, Global gave %x for %v; the tick gave %x", predicted[id], id, want)
				}
			}
		}
	})
}

func TestLargeWorldsAgreeOnAnyNumberOfCores(t *testing.T) {
	for _, c := range []struct {
		name          string
		trees, size   int
		shape         treeShape
		childrenFirst bool
	}{
		{"flat", 20_000, 1, fan, false},
		{"trees of ten", 4_000, 10, randomTree, false},
		{"three trees", 3, 7_000, randomTree, false},
		{"chains built upwards", 100, 200, chain, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
			run := func(cores int) (all []bits) {
				runtime.GOMAXPROCS(cores)
				h := newHierarchyFixture(newRNG(3))
				h.rarity = 20
				for range c.trees {
					h.addTree(c.size, c.shape, c.childrenFirst)
				}
				mirrorThroughCache := func(oneIn int) func() { return func() { h.mirrorThroughCache(oneIn) } }
				for _, h.beforePropagate = range []func(){mirrorThroughCache(1), mirrorThroughCache(500), mirrorThroughCache(15), h.removeSome, h.mirrorThroughGet, mirrorThroughCache(1)} {
					h.tick(true)
					h.report(t)
				}
				for b := range h.globals.Batches() {
					for _, g := range b.Global {
						all = append(all, bitsOf(g))
					}
				}
				return all
			}
			if one, four := run(1), run(4); !slices.Equal(one, four) {
				t.Error("one core and four give different poses")
			}
		})
	}
}
