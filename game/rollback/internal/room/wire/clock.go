package wire

import (
	"math"
	"time"
)

// RemoteClock estimates the tick that a remote game is at, from reports that arrive with jitter.
// The zero value has no estimate.
type RemoteClock struct {
	// tick is the estimate at the time of the last report.
	tick       float64
	reportedAt time.Duration
	known      bool
}

const (
	// clockGain is the weight of one report. At 20 reports a second, the estimate follows a change in about 0.4 seconds.
	clockGain = 1.0 / 8
	// clockJump is the error beyond which a report replaces the estimate, and the longest that the estimate runs on without reports.
	clockJump = 300 * time.Millisecond
)

// Ticks converts a duration to ticks.
func Ticks(d time.Duration, tickRate int) float64 { return float64(d.Seconds() * float64(tickRate)) }

// Report takes in the tick that the remote game is at now.
func (c *RemoteClock) Report(tick float64, now time.Duration, tickRate int) {
	if expected, ok := c.At(now, tickRate); ok && math.Abs(tick-expected) < Ticks(clockJump, tickRate) {
		tick = expected + float64(clockGain*(tick-expected))
	}
	*c = RemoteClock{tick: tick, reportedAt: now, known: true}
}

// At returns the estimate at a time, and false if there has been no report.
func (c *RemoteClock) At(now time.Duration, tickRate int) (tick float64, ok bool) {
	return c.tick + Ticks(min(now-c.reportedAt, clockJump), tickRate), c.known
}

// SetClock sets the packet's clock, in ticks.
func (m *Packet) SetClock(tick float64) {
	m.Clock, m.HasClock = uint64(math.Round(min(max(tick, 0), MaxTick)*ClockUnits)), true
}

// ClockTick returns the packet's clock, in ticks.
func (m *Packet) ClockTick() float64 { return float64(m.Clock) / ClockUnits }
