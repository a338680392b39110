package game_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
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

	g := game.New()
	ship, err := g.AddEntity(factories.Spatial2dBundle{}, Spin{2})
	err = errors.Join(err,
		g.AddScene(scene.New("desert")),
		g.AddSystem("desert", spin),
		g.RegisterEntity("desert", "spin", ship),
		g.ActivateScene("desert"),
		g.Step(60))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", entity.Get[transform.Transform2d](g.World(), ship).Rotation.Radians())
	// Output: 2.00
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
	g := game.New()
	hero, err := g.AddEntity(Health{100})
	if err != nil {
		log.Fatal(err)
	}
	checkpoint, err := g.Snapshot()
	if err := errors.Join(err, g.RemoveEntity(hero), g.Restore(checkpoint)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(entity.Value[Health](g.World(), hero))
	// Output: {100} true
}
