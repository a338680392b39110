package scene_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

func ExampleStage_PushScene() {
	announce := system.New("announce", func(c *system.Context) error {
		system.On(c, func(e system.Computation) { fmt.Println("tick", e.Tick, "in", c.Scene()) })
		return nil
	})

	g := game.New()
	err := errors.Join(
		g.AddScene(scene.New("desert")), g.AddSystem("desert", announce),
		g.AddScene(scene.New("menu")), g.AddSystem("menu", announce),
		g.ActivateScene("desert"), g.Step(1),
		g.PushScene("menu"), g.Step(1),
		g.PopScene(), g.Step(1))
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// tick 1 in desert
	// tick 2 in menu
	// tick 3 in desert
}

func ExamplePopulate() {
	mine := scene.New("mine", scene.Populate(func(c *system.Context) error {
		_, err := c.Spawn(entity.Name("coin"), Coin{})
		return err
	}))

	g := game.New()
	if err := errors.Join(g.AddScene(mine), g.ActivateScene("mine")); err != nil {
		log.Fatal(err)
	}
	first, _ := g.World().Named("coin")
	if err := g.RestartScene("mine"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.World().Alive(first), g.World().Len())
	// Output: false 1
}

func ExampleStage_Transfer() {
	g := game.New()
	if err := errors.Join(g.AddScene(scene.New("desert")), g.AddScene(scene.New("tomb"))); err != nil {
		log.Fatal(err)
	}
	hero, err := g.Spawn("desert", Health{80})
	if err := errors.Join(err, g.Transfer(hero, "desert", "tomb"), g.RemoveScene("desert")); err != nil {
		log.Fatal(err)
	}
	fmt.Println(entity.Value[Health](g.World(), hero))
	// Output: {80} true
}

func ExampleStage_SystemsOf() {
	g := gametest.New()
	err := gametest.Scene("desert", gametest.System(heal("heal", 1)), gametest.Entity("hero", Health{80}))(g)
	hero, _ := g.World().Named("hero")
	fmt.Println(g.OwnerOf(hero), g.ScenesOf(hero), err)
	fmt.Println(g.SystemsOf("desert", hero))
	// Output:
	// desert [desert] <nil>
	// [heal] <nil>
}

func ExamplePopWith() {
	type Choice struct{ Perk string }

	choose := input.OnPress("confirm", func(c *system.Context) error { return scene.PopWith(scene.StageOf(c), Choice{"speed"}) })
	perks := system.New("perks", func(c *system.Context) error {
		system.On(c, func(e Choice) { fmt.Println(c.Scene(), "gets", e.Perk) })
		return nil
	})

	g := game.New()
	for _, s := range []*scene.Scene{scene.New("arena", scene.Systems(perks)), scene.New("level up", scene.Systems(choose))} {
		check(g.AddScene(s))
	}
	check(g.ActivateScene("arena"))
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

	g := game.New()
	check(gametest.Scene("ward", gametest.Entity("Ada", Health{80}), gametest.Entity("Bo", Health{20}), gametest.Entity("tip", Coin{}))(g))
	_, patients, err := scene.Query[patient](g.Stage, "ward")
	check(err)
	for _, p := range patients {
		fmt.Println(p.Name, p.Health.Points)
	}
	// Output:
	// Ada 80
	// Bo 20
}
