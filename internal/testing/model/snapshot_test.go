package model_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/proptest"
)

func seeds(d dice, n int) []uint64 {
	all := make([]uint64, n)
	for i := range all {
		all[i] = d.Uint64()
	}
	return all
}

// play returns all that the riot sees in some steps.
func (r *riot) play(t *rapid.T, steps []uint64) []string {
	from := len(r.lines)
	r.observe()
	for _, seed := range steps {
		r.step(seed)
		r.report(t)
	}
	return r.lines[from:]
}

// detour plays steps in which the game may fail.
func (r *riot) detour(t *rapid.T, d dice) {
	r.reckless = d.oneIn(2)
	r.play(t, seeds(d, d.IntN(40)))
	r.reckless = false
}

func (r *riot) save(into *game.Snapshot) *game.Snapshot {
	r.logf("snapshot")
	r.must(r.g.SnapshotInto(into))
	return into
}

func (r *riot) restore(from *game.Snapshot) {
	r.logf("restore")
	r.must(r.g.Restore(from))
}

func checkSameFuture(t *rapid.T, got, want []string) {
	t.Helper()
	if slices.Equal(got, want) {
		return
	}
	i := 0
	for i < min(len(got), len(want))-1 && got[i] == want[i] {
		i++
	}
	t.Fatalf("the futures part at line %d, after\n%s\ngot  %s\nwant %s", i, strings.Join(want[max(0, i-20):i], "\n"), got[i], want[i])
}

func TestRestoredGameHasTheSameFuture(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		d := drawDice(t)
		r := newRiot(d.Uint64())
		// Snapshots are overwritten and restored in any order, so some come from abandoned timelines.
		var saves [3]struct {
			snapshot game.Snapshot
			steps    []uint64
			future   []string
		}
		for range 8 {
			s := &saves[d.IntN(len(saves))]
			if s.steps == nil && r.g.Err() != nil {
				continue
			}
			if s.steps == nil || d.oneIn(3) && r.g.Err() == nil {
				r.save(&s.snapshot)
				s.steps = seeds(d, 20)
				s.future = r.play(t, s.steps)
			} else {
				r.restore(&s.snapshot)
				checkSameFuture(t, r.play(t, s.steps), s.future)
			}
			r.detour(t, d)
		}
	})
}

func TestTwinsAgreeWhateverOneDoesInBetween(t *testing.T) {
	for _, c := range []struct {
		name    string
		between func(*rapid.T, *riot, dice)
	}{
		{"renders, and tries edits there", func(_ *rapid.T, r *riot, _ dice) { r.must(r.g.Frame(0)) }},
		{"makes tables in another order", func(t *rapid.T, r *riot, d dice) {
			snapshot, err := r.g.Snapshot()
			if err != nil {
				t.Fatal(err)
			}
			r.detour(t, d)
			r.restore(snapshot)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			proptest.Check(t, func(t *rapid.T) {
				d := drawDice(t)
				seed := d.Uint64()
				plain, busy := newRiot(seed), newRiot(seed)
				for range 5 {
					c.between(t, busy, d)
					steps := seeds(d, 1+d.IntN(20))
					checkSameFuture(t, busy.play(t, steps), plain.play(t, steps))
				}
			})
		})
	}
}
