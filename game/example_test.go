package game_test

import (
	"context"
	"fmt"
	"log"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/transform"
)

func Example() {
	type Spin struct{ Speed float32 }
	type spinners struct {
		Transform []transform.Transform2d
		Spin      []Spin `cache:"read"`
	}
	spin := system.Each("spin", func(e system.Computation, s spinners) {
		for i, spin := range s.Spin {
			s.Transform[i].Rotate(spin.Speed * e.Delta)
		}
	})

	g := game.New(
		game.Scenes(scene.New("desert", scene.Systems(spin))),
		game.Entity([]string{"desert"}, entity.Name("ship"), factories.Spatial2dBundle{}, Spin{2}))
	if err := g.Step(60); err != nil {
		log.Fatal(err)
	}
	ship, _ := g.World().Named("ship")
	fmt.Printf("%.2f\n", entity.Get[transform.Transform2d](g.World(), ship).Rotation.Radians())
	// Output: 2.00
}

func ExampleSetup() {
	desert, tomb := scene.New("desert"), scene.New("tomb")
	bindKeys := func(g *game.Game) error { return input.Of(g.World()).Bind("dash", "Q") }

	g := game.New(
		game.Setup(bindKeys),
		game.Scenes(desert, tomb),
		game.Entity([]string{"desert", "tomb"}, entity.Name("hero"), Health{100}))
	fmt.Println(g.ActiveScenes(), g.World().Len(), g.Err())
	// Output: [desert] 1 <nil>
}

// The first error ends the set-up, and whatever runs the game returns it.
func ExampleScenes() {
	g := game.New(game.Scenes(scene.New("desert")), game.Entity([]string{"dessert"}, Health{100}))
	fmt.Println(g.Step(1))
	// Output: unknown scene "dessert" (did you mean "desert"?)
}

func ExampleGame_Apply() {
	build := func(g *game.Game) error { return g.Apply(game.Scenes(scene.New("desert"))) }

	g := game.New(game.Seed(1), game.Setup(build)) // a test's Case and a script can take build too
	fmt.Println(g.ActiveScenes(), g.Err())
	// Output: [desert] <nil>
}

func ExampleGame_Start() {
	g := game.New(game.TickRate(1000))
	eventbus.Subscribe(g.EventBus(), func(e system.Computation) {
		if e.Tick == 3 {
			g.Stop()
		}
	})
	fmt.Println(g.Start(context.Background()), g.Engine().Tick())
	// Output: <nil> 3
}

func ExampleGame_Restore() {
	g := game.New(game.Entity(nil, entity.Name("hero"), Health{100}))
	checkpoint, err := g.Snapshot()
	if err != nil {
		log.Fatal(err)
	}
	hero, _ := g.World().Named("hero")
	entity.Get[Health](g.World(), hero).Points = 0
	if err := g.Restore(checkpoint); err != nil {
		log.Fatal(err)
	}
	fmt.Println(entity.Value[Health](g.World(), hero))
	// Output: {100} true
}
