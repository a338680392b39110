package navigation_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/transform"
)

func play(s *scene.Scene, ticks int) *game.Game {
	g := game.New(game.Scenes(s))
	if err := g.Step(ticks); err != nil {
		log.Fatal(err)
	}
	return g
}

// Zombie is a component of the game's own.
type Zombie struct{ Damage int }

func Example() {
	populate := scene.Populate(func(c *system.Context) error {
		player := c.Must(c.Spawn(transform.Transform2d{Position: mgl32.Vec2{100, 0}}))
		c.Must(c.Spawn(Zombie{Damage: 3}, transform.Transform2d{},
			navigation.Agent{Speed: 60, Radius: 6, Follow: player, StopDistance: 12}))
		return nil
	})
	wall := scene.Entity(transform.Transform2d{Position: mgl32.Vec2{50, 0}}, collision.Collider{Shape: collision.Box(10, 80)})
	bite := system.New("bite", func(c *system.Context) error {
		system.OnEntity(c, func(_ navigation.Arrived, z *Zombie) { fmt.Println("it bites for", z.Damage) })
		return nil
	})
	yard := scene.New("yard", populate, wall, scene.Systems(navigation.System(), bite))
	play(yard, 150)
	// Output: it bites for 3
}

func ExampleAgent_GoTo() {
	order := system.New("order", func(c *system.Context) error {
		units := system.NewCache[struct{ Agent []navigation.Agent }](c)
		system.On(c, func(e Clicked) {
			for batch := range units.Batches() {
				for i := range batch.Agent {
					batch.Agent[i].GoTo(e.At)
				}
			}
		})
		return nil
	})
	click := system.New("click", func(c *system.Context) error {
		system.On(c, func(system.Computation) { system.Emit(c, Clicked{mgl32.Vec2{30, 40}}) })
		return nil
	})
	g := play(scene.New("field", scene.Systems(navigation.System(), order, click),
		scene.Entity(entity.Name("scout"), transform.Transform2d{}, navigation.Agent{Speed: 50, Radius: 4})), 30)
	scout, _ := g.World().Named("scout")
	agent, _ := entity.Value[navigation.Agent](g.World(), scout)
	fmt.Printf("%v at %.0f\n", agent.Status, agent.Velocity)
	// Output: moving at [30 40]
}

// Clicked is a click on a point of the world.
type Clicked struct{ At mgl32.Vec2 }

func ExampleGridOf() {
	mud := scene.Entity(transform.Transform2d{}, navigation.Terrain{Shape: collision.Circle(40), Cost: 5})
	ask := system.New("ask", func(c *system.Context) error {
		var finder navigation.Pathfinder
		system.On(c, func(system.Computation) {
			path, err := finder.FindPath(nil, navigation.GridOf(c), navigation.PathQuery{From: mgl32.Vec2{-45, 0}, To: mgl32.Vec2{45, 0}})
			c.Fail(err)
			fmt.Println("goes round:", path.Found && path.Length > 120)
		})
		return nil
	})
	play(scene.New("marsh", mud, scene.Systems(navigation.System(), ask)), 1)
	// Output: goes round: true
}
