package main

import (
	"cmp"
	"errors"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/game/window"
	"github.com/diorama/diorama/system"
)

var errClosed = errors.New("closed before the end")

// watch plays a script in a window. The two take turns with the game: the
// script waits on its own goroutine whenever it wants a tick, and the window,
// after each tick, waits for the steps that follow. With stay, the window outlasts the script.
func watch(play playback, stay bool) (result script.Result, err error) {
	wants, ticked := make(chan *game.Game), make(chan error)
	go func() {
		defer close(wants)
		result, err = play(script.Pace(func(g *game.Game) error {
			wants <- g
			return <-ticked
		}))
	}()
	g, playing := <-wants
	if !playing {
		return result, err
	}
	resume := func(outcome error) {
		if !playing {
			return
		}
		ticked <- outcome
		if _, playing = <-wants; !playing {
			g.Engine().Pause() // no more ticks in this frame
			if !stay {
				g.Stop()
			}
		}
	}
	eventbus.Subscribe(g.EventBus(), func(system.Computation) { g.Do(func() { resume(nil) }) })
	ended := window.Run(g, window.Title("Diorama: the desert"))
	for playing {
		resume(cmp.Or(ended, errClosed))
	}
	return result, cmp.Or(err, ended)
}
