package script

import (
	"cmp"
	"errors"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system"
)

// ErrStopped is wrapped by the error of a [Live] script whose game stopped running before the last step.
var ErrStopped = errors.New("stopped before the end")

// Live plays the script in real time, on a game that run drives by the clock, as window.Run and the game's
// Start do. run is called on the goroutine that plays the script, at the first tick step, and must return once
// the game's Stop is called, which follows the last step. It takes the place of [Pace], and [Audit] overrides it.
//
// The later steps are played inside the game's Do, where those that run a frame
// (frame, screenshot and an expected pixel) fail with game.ErrBusy.
func Live(run func(*game.Game) error) Option {
	return func(o *options) { o.liveLoop = run }
}

// Linger has a [Live] script only pause the engine after its last step, so that the game can still be looked at.
// The game is then run even if the script has no tick step.
func Linger() Option {
	return func(o *options) { o.linger = true }
}

// playLive has the steps and the game's loop take turns, so that only one of them uses the game at a time.
// The steps run on a goroutine of their own, which blocks whenever it needs a tick. After each
// tick, the loop blocks inside the game's Do until the steps need another or have ended.
func (p *player) playLive() (result Result, err error) {
	needTick, tickDone := make(chan struct{}), make(chan error)
	p.pace = func(*game.Game) error {
		needTick <- struct{}{}
		return <-tickDone
	}
	go func() {
		defer close(needTick)
		result, err = p.playWithRecording()
	}()
	_, playing := <-needTick // false once the steps have ended, which closes the channel
	if !playing && !p.linger {
		return result, err
	} else if !playing {
		p.game.Engine().Pause()
	}
	// resumeSteps gives the steps the result of the tick that they asked for, and waits until they ask for another or end.
	resumeSteps := func(tickErr error) {
		if !playing {
			return
		}
		tickDone <- tickErr
		if _, playing = <-needTick; !playing {
			p.game.Engine().Pause() // no more ticks in this frame
			if !p.linger {
				p.game.Stop()
			}
		}
	}
	afterTick := func() { resumeSteps(p.game.Err()) }
	defer eventbus.Subscribe(p.game.EventBus(), func(system.Computation) { p.game.Do(afterTick) }).Cancel()
	loopErr := p.liveLoop(p.game)
	for playing { // the loop has ended early, so each remaining tick fails
		resumeSteps(cmp.Or(loopErr, ErrStopped))
	}
	return result, cmp.Or(err, loopErr)
}
