package game

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama/diorama/internal/gamestate"
)

// AddUpgrade declares a version of the game, from 1 up, with the step that brings an older save up to it:
// by giving the hero a new component, say, or correcting the name of an image.
//
// A save carries the game's [Game.Version]. A load first replaces the game's state, and then runs the
// step of each later version, lowest first. A save of a later version than the game's is refused.
//
// A step is ordinary code between ticks, so hooks run and events are heard. system.Restored comes after
// the last one, so a system's own index is out of date until then, and must be rebuilt from nothing. If a step fails, so does the load, and the game goes back to how it was.
func (g *Game) AddUpgrade(version int, step func(*Game) error) error {
	i, taken := slices.BinarySearchFunc(g.state.Upgrades, version, func(u gamestate.Upgrade, version int) int { return cmp.Compare(u.Version, version) })
	switch {
	case version < 1:
		return fmt.Errorf("%w: an upgrade is to version %d, and versions start at 1", ErrArgument, version)
	case step == nil:
		return fmt.Errorf("%w: the upgrade to version %d has no step", ErrArgument, version)
	case taken:
		return fmt.Errorf("%w: there is an upgrade to version %d already", ErrArgument, version)
	}
	g.state.Upgrades = slices.Insert(g.state.Upgrades, i, gamestate.Upgrade{Version: version, Step: func() error { return step(g) }})
	return nil
}

// Version returns the highest version given to [Game.AddUpgrade], or 0.
func (g *Game) Version() int { return g.state.Version() }
