package window

import (
	"testing"
	"time"
)

func TestAGameThatDoesNotAnswerCanStillBeClosed(t *testing.T) {
	type request struct {
		second int
		tick   uint64
		closes bool
	}
	for name, requests := range map[string][]request{
		"a double click only asks":         {{0, 0, false}, {0, 9, false}},
		"a third in five seconds closes":   {{0, 1, false}, {2, 120, false}, {5, 300, true}},
		"requests far apart each ask":      {{0, 1, false}, {4, 240, false}, {8, 480, false}, {60, 3600, false}},
		"a game that runs no ticks closes": {{0, 7, false}, {60, 7, true}},
	} {
		var c closeRequests
		for i, r := range requests {
			if got := c.insists(time.Unix(int64(r.second), 0), r.tick); got != r.closes {
				t.Errorf("%s: request %d closes: %v", name, i, got)
			}
		}
	}
}
