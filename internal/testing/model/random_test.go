package model_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"pgregory.net/rapid"
)

// rng makes a case's random choices. Handlers cannot draw from rapid itself, because rapid ends a case with a
// panic, which the game would catch.
type rng struct{ *rand.Rand }

func newRNG(seed uint64) rng { return rng{rand.New(rand.NewPCG(seed, 1))} }

func (r rng) oneIn(n int) bool { return r.IntN(n) == 0 }

func (r rng) between(lo, hi float32) float32 { return lo + (hi-lo)*r.Float32() }

func pick[T any](random rng, from ...T) T { return from[random.IntN(len(from))] }

// drawRNG returns the generator of a case. It takes two seeds because rapid favours small numbers, so one seed
// would often repeat.
func drawRNG(t *rapid.T) rng {
	return rng{rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "salt")))}
}

// trace logs what a case has done, and keeps its first failure. The test reports that later, outside any
// handler, for the same reason that rng exists.
type trace struct {
	lines   []string
	failure string
}

func (r *trace) logf(format string, args ...any) {
	r.lines = append(r.lines, fmt.Sprintf(format, args...))
}

func (r *trace) failf(format string, args ...any) {
	if r.failure == "" {
		last := r.lines[max(0, len(r.lines)-40):]
		r.failure = fmt.Sprintf(format, args...) + "\nafter:\n" + strings.Join(last, "\n")
	}
}

func (r *trace) must(err error) {
	if err != nil {
		r.failf("unexpected error: %v", err)
	}
}

func (r *trace) report(t interface{ Fatal(...any) }) {
	if r.failure != "" {
		t.Fatal(r.failure)
	}
}
