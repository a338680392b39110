// Package audit runs a game under checks that are too slow for play: that systems write only to components
// that they obtained for writing, and that Render handlers leave the simulation alone. Packages gametest and script use it.
package audit

import (
	"errors"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/ecs"
)

// Enable makes the game fail on a write to a component that was not obtained for writing, or a change during Render.
func Enable(g *game.Game) { (*ecs.World)(g.World()).Auditor().Enable() }

// Writes checks the component writes made since the last tick. It returns nil for a game that had already failed.
func Writes(g *game.Game) error {
	if g.Err() != nil {
		return nil
	}
	(*ecs.World)(g.World()).Auditor().VerifyAll()
	return g.Err()
}

// Step runs ticks one at a time, and calls render after each. Pass [Render], or a function that wraps it.
func Step(g *game.Game, ticks int, render func(*game.Game) error) error {
	if ticks <= 0 {
		return g.Step(ticks)
	}
	for range ticks {
		if err := g.Step(1); err != nil {
			return err
		}
		if err := render(g); err != nil {
			return err
		}
	}
	return nil
}

// Render draws a frame without ticks, and fails if that changes the game's hash.
// This catches Render subscribers that belong to no system, which [Enable] does not watch.
func Render(g *game.Game) error {
	before := g.Hash()
	if err := g.Frame(0); err != nil {
		return err
	}
	if g.Hash() != before {
		return errors.New("a Render handler changed the simulation")
	}
	return nil
}
