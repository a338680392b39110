package eventbus_test

import (
	"testing"

	"github.com/asaskevich/EventBus"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/testing/must"
)

// BenchmarkPublish times one event with one subscriber. The event is exposed.
func BenchmarkPublish(b *testing.B) {
	total := 0
	handle := func(d Damage) { total += d.Amount }
	bus := newExposedBus(b)
	eventbus.Subscribe(bus, handle)
	topic := eventbus.Of[Damage](bus)
	onTopic := func(b *testing.B) {
		for i := range b.N {
			topic.Publish(Damage{i})
		}
	}
	b.Run("Topic", onTopic)
	b.Run("Topic in a handler", func(b *testing.B) {
		eventbus.Subscribe(bus, func(Computation) { onTopic(b) }, eventbus.Once())
		eventbus.Publish(bus, Computation{})
	})
	b.Run("by type", func(b *testing.B) {
		for i := range b.N {
			eventbus.Publish(bus, Damage{i})
		}
	})
	b.Run("asaskevich EventBus", func(b *testing.B) {
		library := EventBus.New()
		must.OK(b, library.Subscribe("Damage", handle))
		for i := range b.N {
			library.Publish("Damage", Damage{i})
		}
	})
}

func BenchmarkDeliverNothing(b *testing.B) {
	bus := eventbus.New()
	for range b.N {
		if err := bus.Deliver(); err != nil {
			b.Fatal(err)
		}
	}
}
