package game

import (
	"cmp"
	"fmt"
	"slices"
)

// upgrade is a step that brings a loaded game up to a version.
type upgrade struct {
	version int
	step    func(*Game) error
}

// AddUpgrade declares a version of the game, from 1 up, with the step that brings an older save up to it:
// by giving the hero a new component, say, or correcting the name of an image.
//
// A save carries the game's [Game.Version]. A load first replaces the game's state, and then runs the
// step of each later version, lowest first. A save of a later version than the game's is refused.
//
// A step is ordinary code between ticks, so hooks run and events are heard. system.Restored comes after
// the last one, so a system's own index is out of date until then, and must be rebuilt from nothing. If a step fails, so does the load, and the game goes back to how it was.
func (g *Game) AddUpgrade(version int, step func(*Game) error) error {
	i, taken := slices.BinarySearchFunc(g.upgrades, version, func(u upgrade, version int) int { return cmp.Compare(u.version, version) })
	switch {
	case version < 1:
		return fmt.Errorf("%w: an upgrade is to version %d, and versions start at 1", ErrArgument, version)
	case step == nil:
		return fmt.Errorf("%w: the upgrade to version %d has no step", ErrArgument, version)
	case taken:
		return fmt.Errorf("%w: there is an upgrade to version %d already", ErrArgument, version)
	}
	g.upgrades = slices.Insert(g.upgrades, i, upgrade{version, step})
	return nil
}

// Version returns the highest version given to [Game.AddUpgrade], or 0.
func (g *Game) Version() int {
	if len(g.upgrades) == 0 {
		return 0
	}
	return g.upgrades[len(g.upgrades)-1].version
}

// upgradeFrom runs the steps of the versions after one.
func (g *Game) upgradeFrom(version int) error {
	for _, u := range slices.Clone(g.upgrades) {
		if u.version <= version {
			continue
		}
		var err error
		g.hub.Guard(func() { err = u.step(g) })
		if err = cmp.Or(err, g.Err()); err != nil {
			return fmt.Errorf("upgrading it to version %d: %w", u.version, err)
		}
	}
	return nil
}
