package factories_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/transform"
)

func ExamplePrefab() {
	sword := factories.NewPrefab(entity.Name("sword"), transform.Transform2d{Position: mgl32.Vec2{1, 0}})
	goblin := factories.NewPrefab(transform.Transform2d{}, Health{30}).With(sword)

	g := game.New()
	chief, err := goblin.Spawn(g.GameHome(), Health{50}, factories.At("sword", Health{5}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("chief", entity.Get[Health](g.World(), chief).Points)
	for part := range g.World().Children(chief) {
		fmt.Println(g.World().Name(part), entity.Get[Health](g.World(), part).Points)
	}
	// Output:
	// chief 50
	// sword 5
}

func ExampleSpawner() {
	type bat struct {
		factories.Spatial2dBundle
		Health Health
	}

	g := game.New()
	bats, err := factories.NewSpawner[bat](g.GameHome())
	if err != nil {
		log.Fatal(err)
	}
	ids, err := bats.SpawnAll(nil, make([]bat, 1000))
	fmt.Println(len(ids), err)
	// Output: 1000 <nil>
}
