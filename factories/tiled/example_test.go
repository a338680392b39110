package tiled_test

import (
	"fmt"
	"log"
	"os"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/prefabs"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/transform"
)

func Example() {
	g, assets := game.New(), os.DirFS("testdata")

	library := prefabs.New(Door{}) // the game's own components
	if err := library.Load(assets, "prefabs.yaml"); err != nil {
		log.Fatal(err)
	}
	cave, err := tiled.Load(assets, "cave.tmx", library)
	if err != nil {
		log.Fatal(err)
	}
	err = g.Apply(game.Scenes(scene.New("cave", scene.Populate(cave.Populate))))

	door, _ := g.World().Named("way out")
	at, _ := transform.Global(g.World(), door)
	fmt.Println(entity.Get[Door](g.World(), door).To, at.Position2d(), err)
	// Output: forest [104 -8] <nil>
}
