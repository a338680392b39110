package model_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"pgregory.net/rapid"
)

// dice makes a case's choices. Handlers cannot draw from rapid, which ends a
// case with a panic that the game would catch.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 1))} }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) between(lo, hi float32) float32 { return lo + (hi-lo)*d.Float32() }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

// drawDice returns the dice of a case. Rapid favours small numbers, and two seldom repeat together.
func drawDice(t *rapid.T) dice {
	return dice{rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "salt")))}
}

// record keeps what was done and the first fault, for reporting outside handlers.
type record struct {
	lines []string
	fault string
}

func (r *record) logf(format string, args ...any) {
	r.lines = append(r.lines, fmt.Sprintf(format, args...))
}

func (r *record) failf(format string, args ...any) {
	if r.fault == "" {
		last := r.lines[max(0, len(r.lines)-40):]
		r.fault = fmt.Sprintf(format, args...) + "\nafter:\n" + strings.Join(last, "\n")
	}
}

func (r *record) must(err error) {
	if err != nil {
		r.failf("unexpected error: %v", err)
	}
}

func (r *record) report(t interface{ Fatal(...any) }) {
	if r.fault != "" {
		t.Fatal(r.fault)
	}
}
