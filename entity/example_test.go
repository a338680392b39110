package entity_test

import (
	"fmt"
	"log"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
)

func Example() {
	type mummy struct {
		entity.Bundle
		Name   entity.Name
		Health Health
	}

	g := game.New()
	w := g.World()
	id, err := entity.Spawn(g.GameHome(), mummy{Name: "Ankh", Health: Health{Points: 30}})
	if err != nil {
		log.Fatal(err)
	}

	entity.Get[Health](w, id).Points -= 10
	fmt.Println(entity.Value[Health](w, id))
	fmt.Println(entity.Value[Armour](w, id))
	// Output:
	// {20} true
	// {0} false
}

func ExampleHas() {
	g := game.New()
	id, err := g.AddEntity(Health{30})
	fmt.Println(entity.Has[Health](g.World(), id), entity.Has[Armour](g.World(), id), err)
	// Output: true false <nil>
}

func ExampleBundle() {
	type knight struct {
		entity.Bundle
		Health Health
		Armour Armour
	}

	g := game.New()
	id, err := g.AddEntity(knight{Health: Health{30}, Armour: Armour{5}}, Health{50})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(*entity.Get[Health](g.World(), id), *entity.Get[Armour](g.World(), id))
	// Output: {50} {5}
}

func ExampleRemoved() {
	g := game.New()
	eventbus.Subscribe(g.EventBus(), func(e entity.Removed) { fmt.Println(g.World().Name(e.ID)) })

	ship, err := g.AddEntity(entity.Name("ship"))
	if err != nil {
		log.Fatal(err)
	}
	if _, err := g.AddEntity(entity.Name("gun"), entity.ChildOf(ship)); err != nil {
		log.Fatal(err)
	}
	if err := g.RemoveEntity(ship); err != nil {
		log.Fatal(err)
	}
	// Output:
	// gun
	// ship
}

func ExampleResource() {
	type Score struct{ Coins int }

	w := game.New().World()
	entity.Resource[Score](w).Coins += 3
	fmt.Println(entity.Resource[Score](w).Coins)
	// Output: 3
}
