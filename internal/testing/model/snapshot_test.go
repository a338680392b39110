package model_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/proptest"
)

func seeds(random rng, n int) []uint64 {
	all := make([]uint64, n)
	for i := range all {
		all[i] = random.Uint64()
	}
	return all
}

// play runs one step for each seed, and returns the lines that the game logged meanwhile.
func (r *randomGame) play(t *rapid.T, steps []uint64) []string {
	from := len(r.lines)
	r.observe()
	for _, seed := range steps {
		r.step(seed)
		r.report(t)
	}
	return r.lines[from:]
}

// detour plays up to 40 random steps, in which the game may fail.
func (r *randomGame) detour(t *rapid.T, random rng) {
	r.mayFail = random.oneIn(2)
	r.play(t, seeds(random, random.IntN(40)))
	r.mayFail = false
}

func (r *randomGame) save(into *game.Snapshot) *game.Snapshot {
	r.logf("snapshot")
	r.must(r.g.SnapshotInto(into))
	return into
}

func (r *randomGame) restore(from *game.Snapshot) {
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
		random := drawRNG(t)
		r := newRandomGame(random.Uint64())
		// Snapshots are overwritten and restored in any order, so some come from abandoned timelines.
		var saves [3]struct {
			snapshot game.Snapshot
			steps    []uint64
			future   []string
		}
		for range 8 {
			s := &saves[random.IntN(len(saves))]
			if s.steps == nil && r.g.Err() != nil {
				continue
			}
			if s.steps == nil || random.oneIn(3) && r.g.Err() == nil {
				r.save(&s.snapshot)
				s.steps = seeds(random, 20)
				s.future = r.play(t, s.steps)
			} else {
				r.restore(&s.snapshot)
				checkSameFuture(t, r.play(t, s.steps), s.future)
			}
			r.detour(t, random)
		}
	})
}

func TestTwinsAgreeWhateverOneDoesInBetween(t *testing.T) {
	for _, c := range []struct {
		name    string
		between func(*rapid.T, *randomGame, rng)
	}{
		{"renders, and tries edits there", func(_ *rapid.T, r *randomGame, _ rng) { r.must(r.g.Frame(0)) }},
		{"makes archetypes in another order", func(t *rapid.T, r *randomGame, random rng) {
			snapshot, err := r.g.Snapshot()
			if err != nil {
				t.Fatal(err)
			}
			r.detour(t, random)
			r.restore(snapshot)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			proptest.Check(t, func(t *rapid.T) {
				random := drawRNG(t)
				seed := random.Uint64()
				plain, disturbed := newRandomGame(seed), newRandomGame(seed)
				for range 5 {
					c.between(t, disturbed, random)
					steps := seeds(random, 1+random.IntN(20))
					checkSameFuture(t, disturbed.play(t, steps), plain.play(t, steps))
				}
			})
		})
	}
}
