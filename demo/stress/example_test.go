package stress_test

import (
	"fmt"
	"log"
	"os"

	"github.com/diorama/diorama/demo/stress"
	"github.com/diorama/diorama/game"
)

func ExampleBuild() {
	g := game.New(game.Setup(func(g *game.Game) error { return stress.Build(g, os.DirFS(".."), 1000) }))
	if err := g.Step(10); err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.World().Len(), "entities with the camera;", len(g.Stats().Ticks), "ticks timed")
	// Output: 1001 entities with the camera; 10 ticks timed
}
