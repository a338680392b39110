// Package audit runs a game under the checks that are too slow for play.
package audit

import (
	"errors"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/ecs"
)

// Enable makes the game fail on a write to a component that was not obtained for writing, or a change during Render.
func Enable(g *game.Game) { (*ecs.World)(g.World()).Audit() }

// Writes checks what has been written since the last tick, unless the game has already failed.
func Writes(g *game.Game) error {
	if g.Err() != nil {
		return nil
	}
	(*ecs.World)(g.World()).AuditAll()
	return g.Err()
}

// Step runs ticks one by one. After each it calls render, which calls [Render].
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

// Render draws a frame without ticks, and fails if that changes the state.
// It catches the subscribers that belong to no system.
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
