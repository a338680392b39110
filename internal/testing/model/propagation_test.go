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
		plan         func(v *grove, tick int) // chooses what a tick does
	}{
		{"any edits to small trees", 6, 30, []int{1, 1, 2, 4, 10}, anyEdits},
		{"any edits to large trees", 2, 16, []int{40, 120, 300}, anyEdits},
		{"a few moves in large trees", 2, 16, []int{70, 300}, func(v *grove, _ int) {
			v.in = func() {
				for range 1 + v.IntN(6) {
					pick(v.dice, v.move, v.move, v.move, v.reparent)()
				}
			}
		}},
		// Propagation compares covered pages with copies, and rests from that after a tick in which most changed.
		{"a cache covers everything", 30, 44, []int{1, 2, 3, 6}, func(v *grove, tick int) {
			v.in = func() {
				if v.oneIn(3) {
					pick(v.dice, v.flip, v.flip, v.edit)()
				}
				if tick == 12 {
					v.sweep(1)
				} else if !v.oneIn(5) {
					v.sweep(pick(v.dice, 9, 20, 50))
				}
			}
		}},
		{"a cache changes a few rows back and forth", 30, 24, []int{1, 2, 3}, func(v *grove, tick int) {
			v.in = func() {
				for b := range v.poses.Batches() {
					if tick == 3 {
						b.mirror(0, 1)
					} else {
						b.mirror(v.IntN(2), 16)
					}
				}
			}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			proptest.Check(t, func(t *rapid.T) {
				v := newGrove(drawDice(t))
				for range c.trees {
					v.plantAny(c.sizes...)
				}
				observeFrom := v.IntN(c.ticks) - c.ticks/2
				for tick := range c.ticks {
					c.plan(v, tick)
					v.tick(tick >= observeFrom)
					v.report(t)
				}
			})
		})
	}
}

// anyEdits edits between ticks and on both sides of Propagate.
func anyEdits(v *grove, _ int) {
	v.in, v.late = pick(v.dice, nothing, v.edits, v.edits), pick(v.dice, nothing, nothing, v.edits)
	v.midTick = pick(v.dice, nothing, nothing, func() { checkPoses(&v.record, v.w, v.ids) })
	if v.oneIn(3) {
		v.edits()
	}
}

func TestRestoreLeavesPosesCurrent(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		v := newGrove(drawDice(t))
		for range 4 {
			v.plantAny(1, 2, 5, 20, 90)
		}
		var saves [2]struct {
			snapshot game.Snapshot
			ids      []entity.ID
			hash     uint64
		}
		for range 60 {
			switch s := &saves[v.IntN(len(saves))]; {
			case s.hash == 0 || v.oneIn(6):
				v.logf("snapshot")
				v.must(v.g.SnapshotInto(&s.snapshot))
				s.ids, s.hash = slices.Clone(v.ids), v.g.Hash()
			case v.oneIn(3):
				v.logf("restore")
				v.must(v.g.Restore(&s.snapshot))
				if v.ids = slices.Clone(s.ids); v.g.Hash() != s.hash {
					v.failf("the restored game has another hash")
				}
				checkPoses(&v.record, v.w, v.ids)
			case v.oneIn(2):
				v.edits()
			default:
				v.in = pick(v.dice, v.edit, v.edits, func() { v.sweep(20) })
				v.tick(true)
			}
			v.report(t)
		}
	})
}

func TestGlobalForeseesPropagation(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		v := newGrove(drawDice(t))
		for range 6 {
			v.plantAny(1, 2, 4, 10)
		}
		foreseen := map[entity.ID]bits{}
		poses := func(into map[entity.ID]bits) {
			for _, id := range v.ids {
				if g, alive := transform.Global(v.w, id); alive {
					into[id] = bitsOf(g)
				}
			}
		}
		v.late = func() {
			v.edits()
			clear(foreseen)
			poses(foreseen)
		}
		for range 12 {
			v.tick(false)
			v.report(t)
			computed := map[entity.ID]bits{}
			poses(computed)
			for id, want := range computed {
				if foreseen[id] != want {
					t.Fatalf("mid-tick, Global gave %x for %v; the tick gave %x", foreseen[id], id, want)
				}
			}
		}
	})
}

func TestLargeWorldsAgreeOnAnyNumberOfCores(t *testing.T) {
	for _, c := range []struct {
		name        string
		trees, size int
		shape       shape
		upwards     bool
	}{
		{"flat", 20_000, 1, fan, false},
		{"trees of ten", 4_000, 10, bush, false},
		{"three trees", 3, 7_000, bush, false},
		{"chains built upwards", 100, 200, chain, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
			run := func(cores int) (all []bits) {
				runtime.GOMAXPROCS(cores)
				v := newGrove(newDice(3))
				v.variety = 20
				for range c.trees {
					v.plant(c.size, c.shape, c.upwards)
				}
				sweep := func(oneIn int) func() { return func() { v.sweep(oneIn) } }
				for _, v.in = range []func(){sweep(1), sweep(500), sweep(15), v.prune, v.flip, sweep(1)} {
					v.tick(true)
					v.report(t)
				}
				for b := range v.globals.Batches() {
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
