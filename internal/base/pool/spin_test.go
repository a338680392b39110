package pool

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestSpinningEndsOnTimeWhateverAPollCosts(t *testing.T) {
	for _, c := range []struct {
		name     string
		pollTime time.Duration
		want     int // rounds of polls
	}{
		{"a clock that stands still", 0, int(minSpin / yieldTime)},
		{"slow polls", time.Microsecond, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				polls := 0
				left, ready := spin(minSpin, func() bool {
					polls++
					time.Sleep(c.pollTime)
					return false
				})
				if left != 0 || ready || polls != c.want*pollsPerYield {
					t.Errorf("got %v and %v after %d polls, want %d polls", left, ready, polls, c.want*pollsPerYield)
				}
			})
		})
	}
}
