package window

import "time"

// insistWithin is the time in which a third request closes the window, whatever the game says.
const insistWithin = 5 * time.Second

// closeRequests remembers the player's attempts to close a window whose game has unsaved progress.
type closeRequests struct {
	last, beforeLast time.Time
	tick             uint64 // the game's tick at the last one
}

// insists records a request, and reports whether the window must close without asking: because
// the game has not run since the last request, or because the player keeps trying.
func (c *closeRequests) insists(now time.Time, tick uint64) bool {
	unheard := !c.last.IsZero() && tick == c.tick
	repeated := !c.beforeLast.IsZero() && now.Sub(c.beforeLast) <= insistWithin
	*c = closeRequests{last: now, beforeLast: c.last, tick: tick}
	return unheard || repeated
}
