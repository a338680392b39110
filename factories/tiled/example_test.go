package tiled_test

import (
	"errors"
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
	err = g.AddScene(scene.New("cave", scene.Populate(cave.Populate)))

	err = errors.Join(err, g.ActivateScene("cave"))
	door, _ := g.World().Named("way out")
	at, _ := transform.Global(g.World(), door)
	fmt.Println(entity.Get[Door](g.World(), door).To, at.Position2d(), err)
	// Output: forest [104 -8] <nil>
}
