package system

import (
	"fmt"

	"github.com/diorama/diorama/internal/event/journal"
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

// Outside puts a handler outside the simulation, as suits one that plays a sound or shakes the camera. It must not change
// the game's state. Where ticks are rolled back and run again, as in an online match, it hears each event once. Otherwise nothing changes.
//
// On a tick's first run it hears events as they are published. An event of a re-run counts as heard if an equal one was, or else
// one that differs only in floats, entity IDs and fields named Tick, in any tick that was undone. The same goes for the tenth of a
// second after the re-run. Any other is new, and arrives when the re-run is over, as a deep copy whose entities may be dead by then.
//
// [Began], [Computation] and entity.Removed count as heard only if they are equal, and never wait: so each tick's number is heard
// once, and a removed entity can still be read. The handler hears a rollback's [Restored], but not what the simulation publishes in answer.
func Outside() Option { return func(o *schedule.Options) { o.Hearing = journal.Deduplicated } }

// Confirmed is [Outside] for what cannot be taken back, such as storing a high score. The handler hears a tick's events only once that tick can no
// longer be rolled back: exactly once, in order, and never one that was mispredicted. With no match or sync test, it hears them as they are published.
//
// It gets deep copies, between ticks, even if its scene has ended since. The game has moved on by then,
// and the entity of an entity.Removed is gone, so rely on the event's fields alone. It does not hear a rollback's [Restored].
func Confirmed() Option { return func(o *schedule.Options) { o.Hearing = journal.Confirmed } }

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
