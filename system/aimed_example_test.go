package system_test

import (
	"fmt"
	"log"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

type Hit struct {
	Target entity.ID // the first field is the entity that the event is aimed at
	Points int
}

// fight runs a tick of a scene with one system, which a function sets up and which then hits the named entities.
func fight(setup func(c *system.Context), victims ...string) {
	rules := system.New("rules", func(c *system.Context) error {
		setup(c)
		system.On(c, func(system.Computation) {
			for _, name := range victims {
				victim, _ := c.World().Named(name)
				system.Emit(c, Hit{Target: victim, Points: 10})
			}
		})
		return nil
	})
	if err := game.New(game.Scenes(scene.New("arena", scene.Systems(rules)))).Step(1); err != nil {
		log.Fatal(err)
	}
}

func ExampleOnEntity() {
	fight(func(c *system.Context) {
		c.Must(c.Spawn(entity.Name("orc"), Health{Points: 30}))
		c.Must(c.Spawn(entity.Name("wall")))

		system.OnEntity(c, func(e Hit, health *Health) {
			health.Points -= e.Points
			fmt.Println(c.World().Name(e.Target), "has", health.Points)
		})
	}, "orc", "wall")
	// Output: orc has 20
}

func ExampleOnEntity_several() {
	fight(func(c *system.Context) {
		c.Must(c.Spawn(entity.Name("knight"), Health{Points: 30}, Armour{Points: 4}))
		c.Must(c.Spawn(entity.Name("statue"), Health{Points: 30}, Frozen{}))

		type victim struct {
			Health *Health
			Armour *Armour `cache:"read,optional"`
			_      *Frozen `cache:"without"`
		}
		system.OnEntity(c, func(e Hit, v victim) {
			if v.Armour != nil {
				e.Points = max(e.Points-v.Armour.Points, 0)
			}
			v.Health.Points -= e.Points
			fmt.Println(c.World().Name(e.Target), "has", v.Health.Points)
		})
	}, "knight", "statue")
	// Output: knight has 24
}

func ExampleOnBubbling() {
	type Shield struct{}
	fight(func(c *system.Context) {
		knight := c.Must(c.Spawn(Health{Points: 30}))
		c.Must(c.Spawn(entity.Name("shield"), entity.ChildOf(knight), Shield{}))
		c.Must(c.Spawn(entity.Name("leg"), entity.ChildOf(knight)))

		system.OnBubbling(c, func(Hit, *Shield) (stop bool) { return true })
		system.OnBubbling(c, func(e Hit, health *Health) (stop bool) {
			health.Points -= e.Points
			fmt.Println("hit on the", c.World().Name(e.Target))
			return true
		})
	}, "shield", "leg")
	// Output: hit on the leg
}

func ExampleOnPair() {
	type Bite struct{ Biter, Victim entity.ID }
	type Vampire struct{ Thirst int }
	fight(func(c *system.Context) {
		count, maid := c.Must(c.Spawn(Vampire{Thirst: 3})), c.Must(c.Spawn(Health{Points: 30}))
		system.On(c, func(system.Computation) { system.Emit(c, Bite{count, maid}) })

		system.OnPair(c, func(_ Bite, vampire *Vampire, health *Health) {
			health.Points -= vampire.Thirst
			fmt.Println("left:", health.Points)
		})
	})
	// Output: left: 27
}
