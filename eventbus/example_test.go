package eventbus_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/asaskevich/EventBus"

	"github.com/diorama/diorama/eventbus"
)

func Example() {
	bus, health := eventbus.New(), 15
	eventbus.Subscribe(bus, func(d Damage) {
		if health -= d.Amount; health <= 0 {
			eventbus.Publish(bus, Died{})
		}
	})
	eventbus.Subscribe(bus, func(Died) { fmt.Println("died at", health) }, eventbus.Once())
	for range 3 {
		eventbus.Publish(bus, Damage{Amount: 10})
	}
	// Output: died at -5
}

func ExamplePost() {
	bus := eventbus.New()
	eventbus.Subscribe(bus, func(d Damage) { fmt.Println("hit for", d.Amount) })

	posted := make(chan error)
	go func() { posted <- eventbus.Post(bus, Damage{Amount: 10}) }()
	if err := errors.Join(<-posted, bus.Deliver()); err != nil { // a game delivers by itself
		log.Fatal(err)
	}
	// Output: hit for 10
}

func ExampleBus_SubscribeNamed() {
	bus := eventbus.New()
	eventbus.Subscribe(bus, func(Damage) { eventbus.Publish(bus, Died{}) })
	if err := errors.Join(eventbus.Expose[Damage](bus, "Damage"), eventbus.Expose[Died](bus, "Died")); err != nil {
		log.Fatal(err)
	}

	for _, name := range bus.Names() {
		if _, err := bus.SubscribeNamed(name, func(e any) { fmt.Printf("%s %+v\n", name, e) }); err != nil {
			log.Fatal(err)
		}
	}
	eventbus.Publish(bus, Damage{Amount: 10})
	bus.Wait()
	// Output:
	// Damage {Amount:10}
	// Died {}
}

func ExampleBus_Connect() {
	bus, own := eventbus.New(), EventBus.New()
	eventbus.Subscribe(bus, func(Damage) { eventbus.Publish(bus, Died{}) })
	if err := errors.Join(
		eventbus.Expose[Damage](bus, "Damage"),
		eventbus.Expose[Died](bus, "Died"),
		own.Subscribe("Died", func(Died) { fmt.Println("game over") }),
	); err != nil {
		log.Fatal(err)
	}

	link, err := bus.Connect(own, func(err error) { log.Print(err) }, "Damage", "Died")
	if err != nil {
		log.Fatal(err)
	}
	own.Publish("Damage", Damage{Amount: 10})
	if err := bus.Deliver(); err != nil {
		log.Fatal(err)
	}
	bus.Wait()
	link.Cancel()
	// Output: game over
}
