package script_test

import (
	"errors"
	"fmt"
	"strings"

	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/system"
)

func ExamplePlay() {
	_, err := script.Play("ship.yaml", strings.NewReader(`
tick_rate: 10
scenes: [{id: sea, systems: [motion]}]
entities:
  - {name: ship, scene: sea, components: {Transform2d: {}, Velocity: {linear: [5, 0]}}}
steps:
  - activate: sea
  - tick: 20
  - expect: {entity: ship, position: [12, 0]}
`))
	fmt.Println(err)
	fmt.Println(errors.Is(err, script.ErrUnmet))
	// Output:
	// ship.yaml:9: tick 20: entity "ship": position: expected [12, 0], actual [10, 0]
	// true
}

func ExampleSystem() {
	type Fuel struct{ Litres, BurnRate float32 }
	burn := func() system.System {
		return system.Each("burn", func(e system.Computation, tanks struct{ Fuel []Fuel }) {
			for i, f := range tanks.Fuel {
				tanks.Fuel[i].Litres -= float32(f.BurnRate * e.Delta)
			}
		})
	}

	result, err := script.Play("fuel.yaml", strings.NewReader(`
scenes: [{id: sky, systems: [burn]}]
entities:
  - {name: plane, scene: sky, components: {Fuel: {litres: 10, burn_rate: 2}}}
steps:
  - activate: sky
  - tick: 60
  - expect: {entity: plane, components: {Fuel: {litres: 8}}}
`), script.System(burn), script.Component[Fuel]("Fuel"))
	fmt.Println(result.Met, err)
	// Output: 1 <nil>
}
