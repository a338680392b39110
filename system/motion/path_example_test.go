package motion_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

// printPath prints an entity's position after each of four ticks.
func printPath(g *game.Game, id entity.ID) {
	for range 4 {
		if err := g.Step(1); err != nil {
			log.Fatal(err)
		}
		t, _ := entity.Value[transform.Transform2d](g.World(), id)
		fmt.Println(t.Position)
	}
}

func ExampleGravity() {
	g := game.New(game.TickRate(1))
	ball, err := g.AddEntity(transform.Transform2d{},
		motion.Velocity{Linear: mgl32.Vec2{1, 25}},
		motion.Gravity{Acceleration: mgl32.Vec2{0, -10}})
	if err := errors.Join(err, g.AddScene(scene.New("yard", scene.Systems(motion.System()))),
		g.Enter("yard", ball), g.ActivateScene("yard")); err != nil {
		log.Fatal(err)
	}
	printPath(g, ball)
	// Output:
	// [1 15]
	// [2 20]
	// [3 15]
	// [4 0]
}

func ExampleMoveTo() {
	g := game.New(game.TickRate(1))
	lift, err := g.AddEntity(transform.Transform2d{}, motion.MoveTo{To: mgl32.Vec2{0, 16}, Ticks: 4, Ease: motion.InQuad})
	if err := errors.Join(err, g.AddScene(scene.New("shaft", scene.Systems(motion.System()))),
		g.Enter("shaft", lift), g.ActivateScene("shaft")); err != nil {
		log.Fatal(err)
	}
	eventbus.Subscribe(g.EventBus(), func(motion.TweenEnded) { fmt.Println("arrived") })
	printPath(g, lift)
	// Output:
	// [0 1]
	// [0 4]
	// [0 9]
	// arrived
	// [0 16]
}
