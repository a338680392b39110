package scene_test

import (
	"fmt"
	"log"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

func ExampleStage_PushScene() {
	announce := system.New("announce", func(c *system.Context) error {
		system.On(c, func(e system.Computation) { fmt.Println("tick", e.Tick, "in", c.Scene()) })
		return nil
	})

	g := game.New(game.Scenes(scene.New("desert", scene.Systems(announce)), scene.New("menu", scene.Systems(announce))))
	check(g.Step(1))
	check(g.PushScene("menu"))
	check(g.Step(1))
	check(g.PopScene())
	check(g.Step(1))
	// Output:
	// tick 1 in desert
	// tick 2 in menu
	// tick 3 in desert
}

func ExamplePopulate() {
	mine := scene.New("mine", scene.Populate(func(c *system.Context) error {
		c.Must(c.Spawn(entity.Name("coin"), Coin{}))
		return nil
	}))

	g := game.New(game.Scenes(mine))
	first, _ := g.World().Named("coin")
	if err := g.RestartScene("mine"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.World().Alive(first), g.World().Len())
	// Output: false 1
}

func ExampleStage_Transfer() {
	g := game.New(game.Scenes(scene.New("desert"), scene.New("tomb")))
	hero, err := g.Spawn("desert", Health{80})
	check(err)
	check(g.Transfer(hero, "desert", "tomb"))
	check(g.RemoveScene("desert"))
	fmt.Println(entity.Value[Health](g.World(), hero))
	// Output: {80} true
}

func ExampleStage_SystemsOf() {
	g := game.New(game.Scenes(scene.New("desert", scene.Systems(heal("heal", 1)), scene.Entity(entity.Name("hero"), Health{80}))))
	hero, _ := g.World().Named("hero")
	fmt.Println(g.OwnerOf(hero), g.ScenesOf(hero))
	fmt.Println(g.SystemsOf("desert", hero))
	// Output:
	// desert [desert]
	// [heal] <nil>
}

func ExamplePopWith() {
	type Choice struct{ Perk string }

	choose := input.OnPress("confirm", func(c *system.Context) error { return scene.PopWith(scene.StageOf(c), Choice{"speed"}) })
	perks := system.New("perks", func(c *system.Context) error {
		system.On(c, func(e Choice) { fmt.Println(c.Scene(), "gets", e.Perk) })
		return nil
	})

	g := game.New(game.Scenes(scene.New("arena", scene.Systems(perks)), scene.New("level up", scene.Systems(choose))))
	check(g.PushScene("level up"))
	check(eventbus.Post(g.EventBus(), input.Injected{Name: "Enter", Value: 1}))
	check(g.Step(1))
	// Output: arena gets speed
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleQuery() {
	type patient struct {
		entity.Bundle
		Name   entity.Name
		Health Health
	}

	g := game.New(game.Scenes(scene.New("ward",
		scene.Entity(entity.Name("Ada"), Health{80}), scene.Entity(entity.Name("Bo"), Health{20}), scene.Entity(Coin{}))))
	_, patients, err := scene.Query[patient](g.Stage, "ward")
	check(err)
	for _, p := range patients {
		fmt.Println(p.Name, p.Health.Points)
	}
	// Output:
	// Ada 80
	// Bo 20
}
