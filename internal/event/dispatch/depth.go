package dispatch

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// MaxDepth is how deep events may nest before the chain counts as endless.
	MaxDepth = 10_000
	// traceDepth is the depth from which event types are noted, so that ErrEndless can name those of the cycle.
	traceDepth = MaxDepth - 64
)

// admit reports whether an event may be delivered. It is the slow path of [Topic.Publish], taken
// when the dispatcher is blocked, has a BeforeNextEvent function to run, or has reached traceDepth.
func (d *Dispatcher) admit(event string) bool {
	if d.RefuseParallel() || d.blocked {
		if d.refusal != nil {
			d.Fail(fmt.Errorf("publishing %s: %w", event, d.refusal))
		}
		return false
	}
	if f := d.beforeNext; f != nil {
		d.beforeNext = nil
		f()
	}
	if d.depth < traceDepth {
		return true
	}
	// Drop the events that have returned, so that deepEvents[i] is the one at traceDepth+i.
	d.deepEvents = append(d.deepEvents[:min(len(d.deepEvents), d.depth-traceDepth)], event)
	if d.depth < MaxDepth {
		return true
	}
	var cycle []string
	for _, name := range d.deepEvents {
		if !slices.Contains(cycle, name) {
			cycle = append(cycle, name)
		}
	}
	noStack := func() []byte { return nil } // it would be MaxDepth events deep
	d.record(nil, fmt.Errorf("%w, nested %d deep: %s", ErrEndless, MaxDepth, strings.Join(cycle, " → ")), noStack)
	return false
}
