package system_test

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

func ExampleSpawn() {
	type rat struct {
		entity.Bundle
		Health Health
	}
	nest := system.New("nest", func(c *system.Context) error {
		system.On(c, func(system.Computation) { system.Spawn(c, rat{Health: Health{4}}) }, system.Every(20))
		return nil
	})

	g := game.New(game.Scenes(scene.New("cellar", scene.Systems(nest))))
	fmt.Println(g.Step(60), g.World().Len())
	// Output: <nil> 3
}

func ExampleContext_Must() {
	cellar := scene.New("cellar", scene.Populate(func(c *system.Context) error {
		rat := c.Must(c.Spawn(entity.Name("rat"), Health{4}))
		c.Must(c.Spawn(entity.Name("flea"), entity.ChildOf(rat)))
		return nil
	}))

	g := game.New(game.Scenes(cellar))
	fmt.Println(g.Err(), g.World().Len())
	// Output: <nil> 2
}
