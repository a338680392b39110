package game

import (
	"fmt"
	"time"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/system"
)

const (
	// maxCatchUp is the most ticks that one frame runs at normal speed and 60 Hz or
	// less. At higher rates it is as many as fit in the same time.
	maxCatchUp = 8
	// MaxSpeed is the highest speed of an engine.
	MaxSpeed = 1000
)

// Engine turns time into Computation and Render events. It knows only the bus.
type Engine struct {
	began       *eventbus.Topic[system.Began]
	computation *eventbus.Topic[system.Computation]
	render      *eventbus.Topic[system.Render]

	rate        int              // ticks in a second
	step        time.Duration    // the length of a tick
	ticks       *uint64          // the game's tick count, which the runtime owns because snapshots and saves hold it
	clock       *gamestate.Clock // through which a match sets the pace
	frames      uint64
	accumulator time.Duration // game time that has passed and has not been ticked yet
	speed       float64
	paused      bool
	nudges      int  // how many calls of Nudge wait for a frame
	nudged      bool // the current frame has a nudge to run
}

func newEngine(bus *eventbus.Bus, rate int, ticks *uint64, clock *gamestate.Clock) *Engine {
	return &Engine{
		began:       eventbus.Of[system.Began](bus),
		computation: eventbus.Of[system.Computation](bus),
		render:      eventbus.Of[system.Render](bus),
		ticks:       ticks,
		clock:       clock,
		rate:        rate,
		step:        time.Second / time.Duration(rate),
		speed:       1,
	}
}

// Tick returns the number of ticks begun, which is the Tick of the latest Computation.
func (e *Engine) Tick() uint64 { return *e.ticks }

// TickRate returns the number of ticks in a second of game time.
func (e *Engine) TickRate() int { return e.rate }

// Pause stops the clock from causing ticks. Frames are still rendered, and Step still steps.
// In an online match it has no effect until the match ends, and neither have Nudge and SetSpeed.
func (e *Engine) Pause() { e.paused = true }

// Resume undoes Pause.
func (e *Engine) Resume() { e.paused, e.nudges = false, 0 }

// Nudge pauses the engine, and has the next frame run one tick all the same. Further calls give
// one to each following frame, until Resume. It is a single step for code that runs in Do, where Step cannot.
func (e *Engine) Nudge() { e.paused, e.nudges = true, e.nudges+1 }

// Paused reports whether the engine is paused.
func (e *Engine) Paused() bool { return e.paused }

// Speed returns the seconds of game time in a second of the clock.
func (e *Engine) Speed() float64 { return e.speed }

// SetSpeed makes ticks come more or less often. Their Delta does not change.
func (e *Engine) SetSpeed(speed float64) error {
	if speed >= 0 && speed <= MaxSpeed { // false for NaN
		e.speed = speed
		return nil
	}
	return fmt.Errorf("%w: the speed is %v, and must be from 0 to %d", ErrArgument, speed, MaxSpeed)
}

// pace returns the speed and the pause that are in force: the game's own, unless a match keeps the clock.
func (e *Engine) pace() (speed float64, paused bool) {
	if e.clock.Speed != 0 {
		return e.clock.Speed, false
	}
	return e.speed, e.paused
}

// advance adds a frame's clock time to the accumulator. After a stall it adds only enough for
// maxCatchUp ticks, or a slow game would fall ever further behind. While paused, it takes one nudge instead.
func (e *Engine) advance(elapsed time.Duration) {
	if speed, paused := e.pace(); !paused {
		e.accumulator += time.Duration(float64(min(elapsed, maxCatchUp*max(e.step, time.Second/60))) * speed)
	} else if e.nudges > 0 {
		e.nudges, e.nudged = e.nudges-1, true
	}
}

// takeDueTick reports whether a tick is due, and counts it as taken.
func (e *Engine) takeDueTick() bool {
	if e.nudged {
		e.nudged = false
		return true
	}
	if _, paused := e.pace(); paused {
		e.dropDueTicks()
	}
	if e.accumulator < e.step {
		return false
	}
	e.accumulator -= e.step
	return true
}

// dropDueTicks forgets the whole ticks in the accumulator, and keeps the fraction.
func (e *Engine) dropDueTicks() { e.accumulator %= e.step }

// timeToNextFrame is how long Start sleeps: until the next tick, but at most one tick of clock time.
func (e *Engine) timeToNextFrame() time.Duration {
	speed, paused := e.pace()
	if paused || speed == 0 {
		return e.step
	}
	return time.Duration(min(float64(e.step), float64(e.step-e.accumulator)/speed+1)) // 1 ns more, so that truncation never wakes it early
}

// alpha returns how far the clock is into the next tick.
func (e *Engine) alpha() float32 {
	return float32(float64(e.accumulator) / float64(e.step))
}

func (e *Engine) publishRender(alpha float32) {
	e.frames++
	e.render.Publish(system.Render{Frame: e.frames, Alpha: alpha})
}
