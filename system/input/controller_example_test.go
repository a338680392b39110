package input_test

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/input"
)

// A player drives the hero and code drives the goat. Their rules read both alike.
func ExampleController() {
	g := game.New(game.Scenes(scene.New("road", scene.Systems(input.System()),
		scene.Entity(entity.Name("hero"), input.Controller{Player: 1}), scene.Entity(entity.Name("goat"), input.Controller{}))))
	hero, _ := g.World().Named("hero")
	goat, _ := g.World().Named("goat")

	entity.Get[input.Controller](g.World(), goat).Steer("left", "right", -0.5)
	check(eventbus.Post(g.EventBus(), input.Injected{Name: "ArrowRight", Value: 1}))
	check(g.Step(1))
	for _, id := range []entity.ID{hero, goat} {
		controller, _ := entity.Value[input.Controller](g.World(), id)
		fmt.Println(g.World().Name(id), controller.Value("x"))
	}
	// Output:
	// hero 1
	// goat -0.5
}
