package game

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama/diorama/internal/base/option"
	"github.com/diorama/diorama/scene"
)

// Scenes adds scenes to the game, and starts the first of them once all the options have taken effect.
// To start several side by side, such as a level and a HUD, give each a Scenes of its own.
func Scenes(first *scene.Scene, others ...*scene.Scene) Option {
	all := append([]*scene.Scene{first}, others...)
	return func(c *config) {
		for _, s := range all {
			c.steps = append(c.steps, func(g *Game) error { return g.AddScene(s) })
		}
		c.start = append(c.start, first)
	}
}

// Entity makes an entity that the game owns, as AddEntity does, and enters it in scenes that earlier options have added.
// It exists before those scenes start, so their Populate can find it by name. For an entity that a scene owns, use [scene.Entity].
func Entity(sceneIDs []string, components ...any) Option {
	sceneIDs, components = slices.Clone(sceneIDs), slices.Clone(components)
	return Setup(func(g *Game) error {
		id, err := g.AddEntity(components...)
		for i := 0; err == nil && i < len(sceneIDs); i++ {
			err = g.Enter(sceneIDs[i], id)
		}
		return err
	})
}

// Setup calls functions on the game, for whatever the other options do not cover: loading a map, binding keys,
// installing a system. Setup, [Scenes] and [Entity] take effect in the order given, after all other options.
func Setup(steps ...func(*Game) error) Option {
	steps = slices.Clone(steps)
	return func(c *config) {
		if slices.ContainsFunc(steps, func(step func(*Game) error) bool { return step == nil }) {
			c.err = fmt.Errorf("%w: a function of Setup is nil", ErrArgument)
		}
		c.steps = append(c.steps, steps...)
	}
}

// Apply applies options to a game that already exists, as [New] does to a new one. It is for code that is handed a game, such as
// the function that sets one up for a window, a test or a script.
//
// It stops at the first error and returns it, and what was done before that stays done. It refuses [Seed] and [TickRate].
func (g *Game) Apply(opts ...Option) error {
	c := option.Apply(config{}, opts)
	if c.fixed {
		return fmt.Errorf("%w: only New can set the seed or the tick rate", ErrArgument)
	}
	if err := cmp.Or(g.Err(), c.err); err != nil {
		return err
	}
	g.state.GivenTypes = append(g.state.GivenTypes, c.types...)
	return g.setUp(&c)
}

// setUp runs the options' steps, and then starts their scenes. It stops at the first error, or if a handler fails the game.
func (g *Game) setUp(c *config) error {
	for _, step := range c.steps {
		if err := cmp.Or(step(g), g.Err()); err != nil {
			return err
		}
	}
	for _, s := range c.start {
		if err := g.ActivateScene(s.ID()); err != nil {
			return err
		}
	}
	return g.syncLocal()
}
