package simulated

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

// maxDelay is the most that a delay or a jitter may be.
const maxDelay = time.Hour

// ErrConditions is wrapped by the error for conditions that are out of range.
var ErrConditions = errors.New("invalid network conditions")

// Conditions says what happens to each packet. The public simnet.Conditions converts to it, and documents the fields.
type Conditions struct {
	Delay, Jitter            time.Duration
	Loss, Reorder, Duplicate float64
	NoDatagrams              bool
}

func (c Conditions) validate() error {
	duration := func(name string, d time.Duration) error {
		if d < 0 || d > maxDelay {
			return fmt.Errorf("%w: %s is %v, and must be from 0 to %v", ErrConditions, name, d, maxDelay)
		}
		return nil
	}
	probability := func(name string, p float64) error {
		if !(p >= 0 && p <= 1) {
			return fmt.Errorf("%w: %s is %v, and must be from 0 to 1 (0.1 is 10%%)", ErrConditions, name, p)
		}
		return nil
	}
	return errors.Join(duration("Delay", c.Delay), duration("Jitter", c.Jitter),
		probability("Loss", c.Loss), probability("Reorder", c.Reorder), probability("Duplicate", c.Duplicate))
}

// then returns the conditions of a path that crosses c and then d.
func (c Conditions) then(d Conditions) Conditions {
	// The conversion prevents a fused multiply-add, which would round differently on some processors.
	either := func(p, q float64) float64 { return 1 - float64((1-p)*(1-q)) }
	return Conditions{
		Delay: c.Delay + d.Delay, Jitter: c.Jitter + d.Jitter,
		Loss: either(c.Loss, d.Loss), Reorder: either(c.Reorder, d.Reorder), Duplicate: either(c.Duplicate, d.Duplicate),
		NoDatagrams: c.NoDatagrams || d.NoDatagrams,
	}
}

const (
	// reorderDelay is the most that a reordered packet is held back: three ticks at 60 Hz. The least is half of it.
	reorderDelay = 50 * time.Millisecond
	// lossDetection is how long after a round trip a sender decides that a message was lost.
	lossDetection = 30 * time.Millisecond
)

// latency draws the time that one packet takes.
func (c Conditions) latency(r *rand.Rand) time.Duration {
	d := c.Delay
	if c.Jitter > 0 {
		d += time.Duration(r.Int64N(int64(c.Jitter) + 1))
	}
	if chance(r, c.Reorder) {
		d += reorderDelay - time.Duration(r.Int64N(int64(reorderDelay/2)))
	}
	return d
}

// retransmitAfter returns how long the sender of a lost message waits before it sends the message again.
func (c Conditions) retransmitAfter() time.Duration { return 2*c.Delay + c.Jitter + lossDetection }

func chance(r *rand.Rand, p float64) bool { return p > 0 && r.Float64() < p }
