package prefabs_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/prefabs"
	"github.com/diorama/diorama/game"
)

type Health struct{ Points int }

func Example() {
	assets := fstest.MapFS{"prefabs.yaml": {Data: []byte(`prefabs: {Goblin: {components: {Health: {points: 30}}}}`)}}
	library := prefabs.New(Health{})
	if err := library.Load(assets, "prefabs.yaml"); err != nil {
		log.Fatal(err)
	}
	goblin, err := library.Get("Goblin")
	if err != nil {
		log.Fatal(err)
	}
	g := game.New()
	id, err := goblin.Spawn(g.GameHome())
	fmt.Println(entity.Get[Health](g.World(), id).Points, err)
	// Output: 30 <nil>
}
