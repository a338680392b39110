package system

import (
	"fmt"

	"github.com/diorama/diorama/internal/schedule"
)

// Phase is a coarse place in the order of an event's handlers, shared by all scenes.
type Phase int

// The phases, in order. Update is the default. Transforms are propagated at the start of Propagate.
const (
	Input Phase = iota - 1
	Update
	Move
	Propagate
	React
)

func (p Phase) String() string {
	if p < Input || p > React {
		return fmt.Sprintf("Phase(%d)", int(p))
	}
	return schedule.PhaseName(int(p))
}

// Option says when a system runs. Given to [On], it applies to that handler
// alone, and adds to the system's options; a handler's phase replaces the system's.
type Option func(*schedule.Options)

// Before runs the system before another of its scene, which must not be in an earlier phase.
func Before(name string) Option {
	return func(o *schedule.Options) { o.Before = append(o.Before, name) }
}

// After runs the system after another of its scene, which must not be in a later phase.
func After(name string) Option {
	return func(o *schedule.Options) { o.After = append(o.After, name) }
}

// In runs the system in a phase.
func In(p Phase) Option {
	return func(o *schedule.Options) {
		if o.Phase, o.HasPhase = int(p), true; p < Input || p > React {
			o.Err = fmt.Errorf("%w: there is no %v", ErrOption, p)
		}
	}
}

// If runs the system only for the events at which condition returns true.
func If(condition func() bool) Option {
	return func(o *schedule.Options) {
		if o.If = append(o.If, condition); condition == nil {
			o.Err = fmt.Errorf("%w: If(nil)", ErrOption)
		}
	}
}

// Every lets the system hear [Computation] only when
// [Context.Ticks] is a multiple of ticks. Delta is still the length of one tick.
func Every(ticks int) Option {
	return func(o *schedule.Options) {
		if o.Every = ticks; ticks < 1 {
			o.Err = fmt.Errorf("%w: Every(%d) needs at least 1", ErrOption, ticks)
		}
	}
}

// PhaseOr returns the phase that the system was added in with [In], or else usual. A system whose
// place is not Update gives it to its handler, as In(c.PhaseOr(Move)), and a game can still move it.
func (c *Context) PhaseOr(usual Phase) Phase {
	if o := c.system().Options(); o.HasPhase {
		return Phase(o.Phase)
	}
	return usual
}

// RefusePhase makes Setup fail with [ErrOption] if the system was added with [In].
// It is for a system that cannot be moved, such as one whose handlers need several phases.
func (c *Context) RefusePhase() {
	if o := c.system().Options(); o.HasPhase {
		c.Fail(fmt.Errorf("%w: In(%v) cannot move this system, which sets its own phases", ErrOption, Phase(o.Phase)))
	}
}
