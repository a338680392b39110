package gametest

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// Part adds something to the scene that [Scene] builds.
type Part func(g *game.Game, sceneID string) error

// Scene returns a Setup that adds a scene, then its parts in order, and activates it.
func Scene(id string, parts ...Part) func(*game.Game) error {
	return func(g *game.Game) error {
		if err := g.AddScene(scene.New(id)); err != nil {
			return err
		}
		for _, add := range parts {
			if err := add(g, id); err != nil {
				return err
			}
		}
		return g.ActivateScene(id)
	}
}

// System is a system of the scene.
func System(s system.System, opts ...system.Option) Part {
	return func(g *game.Game, sceneID string) error { return g.AddSystem(sceneID, s, opts...) }
}

// Entity is a named entity that the scene owns.
func Entity(name string, components ...any) Part {
	return func(g *game.Game, sceneID string) error {
		_, err := g.Spawn(sceneID, append([]any{entity.Name(name)}, components...)...)
		return err
	}
}

// Child is an [Entity] under one that comes before it.
func Child(parent, name string, components ...any) Part {
	return func(g *game.Game, sceneID string) error {
		id, found := g.World().Named(parent)
		if !found {
			return fmt.Errorf("entity %q: no entity is named %q", name, parent)
		}
		return Entity(name, append([]any{entity.ChildOf(id)}, components...)...)(g, sceneID)
	}
}
