package eventbus_test

import (
	"sync"
	"testing"
	"testing/synctest"

	"github.com/asaskevich/EventBus"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/testing/must"
)

func connect(t *testing.T, b *eventbus.Bus, other EventBus.Bus, names ...string) eventbus.Subscription {
	t.Helper()
	sub, err := b.Connect(other, nil, names...)
	must.OK(t, err)
	return sub
}

// deliverAll waits and delivers several times, so that an event which wrongly came back would arrive.
func deliverAll(t *testing.T, buses ...*eventbus.Bus) {
	t.Helper()
	for range 3 {
		for _, b := range buses {
			b.Wait()
			must.OK(t, b.Deliver())
			b.Wait()
		}
	}
}

func crossesOnce[E any](e E) func(*testing.T) {
	return func(t *testing.T) {
		const each = 300
		b, own := eventbus.New(), EventBus.New()
		must.OK(t, eventbus.Expose[E](b, "event"))
		connect(t, b, own, "event")
		var typed, named, outside int
		eventbus.Subscribe(b, func(E) { typed++ })
		subscribeNamed(t, b, "event", func(E) { named++ })
		must.OK(t, own.Subscribe("event", func(E) { outside++ }))
		var program sync.WaitGroup
		program.Go(func() {
			for range each {
				own.Publish("event", e)
			}
		})
		for range each {
			eventbus.Publish(b, e)
			must.OK(t, b.Deliver())
		}
		program.Wait()
		deliverAll(t, b)
		if typed != 2*each || named != 2*each || outside != 2*each {
			t.Errorf("received %d typed, %d by name and %d outside, want %d each", typed, named, outside, 2*each)
		}
	}
}

func TestEqualEventsFromBothSidesArriveOnceEach(t *testing.T) {
	t.Run("a struct", crossesOnce(Loot{[]int{1}}))
	t.Run("an empty struct", crossesOnce(Died{}))
	t.Run("a small number", crossesOnce(uint8(1)))
	t.Run("a map", crossesOnce(map[int]int{1: 2}))
	t.Run("a nil map", crossesOnce(map[int]int(nil)))
}

func TestRepliesCrossAConnection(t *testing.T) {
	b, own, log := newExposedBus(t), EventBus.New(), new(callLog)
	connect(t, b, own, "Damage", "Damage")
	eventbus.Subscribe(b, func(d Damage) {
		if d.Amount == 1 {
			eventbus.Publish(b, Damage{2})
		}
	})
	must.OK(t, own.Subscribe("Damage", func(d Damage) {
		if log.add(d.Amount); d.Amount == 2 {
			log.add(b.PublishNamed("Damage", Damage{3}))
		}
	}))
	own.Publish("Damage", Damage{1})
	deliverAll(t, b)
	log.expect(t, "1 2 <nil> 3")
}

func TestGamesShareAProgramsBusUntilOneCancels(t *testing.T) {
	a, b, own := newExposedBus(t), newExposedBus(t), EventBus.New()
	var inA, inB, outside callLog
	connect(t, a, own, "Damage")
	second := connect(t, b, own, "Damage")
	eventbus.Subscribe(a, func(d Damage) { inA.add(d.Amount) })
	eventbus.Subscribe(b, func(d Damage) { inB.add(d.Amount) })
	must.OK(t, own.Subscribe("Damage", func(d Damage) { outside.add(d.Amount) }))
	eventbus.Publish(a, Damage{1})
	deliverAll(t, a, b)
	second.Cancel()
	second.Cancel()
	own.Publish("Damage", Damage{2})
	eventbus.Publish(b, Damage{3})
	deliverAll(t, a, b)
	inA.expect(t, "1 2")
	inB.expect(t, "1 3")
	outside.expect(t, "1 2")
}

func TestAWrongEventFromAConnectedBusIsAnError(t *testing.T) {
	for name, args := range map[string][]any{"another type": {"ten"}, "nil": {nil}, "none": {}, "two": {Damage{}, Damage{}}} {
		t.Run(name, func(t *testing.T) {
			withCallback, withoutCallback, own := newExposedBus(t), newExposedBus(t), EventBus.New()
			var refusal error
			_, err := withCallback.Connect(own, func(err error) { refusal = err }, "Damage")
			must.OK(t, err)
			connect(t, withoutCallback, own, "Damage")
			own.Publish("Damage", args...)
			expectError(t, refusal, eventbus.ErrWrongType, `"Damage"`)
			must.OK(t, withCallback.Deliver())
			expectError(t, withoutCallback.Deliver(), eventbus.ErrWrongType, "connected bus")
		})
	}
}

func TestARefusedConnectionChangesNothing(t *testing.T) {
	b, own, log := newExposedBus(t), EventBus.New(), new(callLog)
	connect(t, b, own, "Loot")
	for _, c := range []struct {
		name  string
		other EventBus.Bus
		names []string
		cause error
	}{
		{"no bus", nil, []string{"Died"}, eventbus.ErrWrongType},
		{"no names", own, nil, eventbus.ErrName},
		{"an unknown name", own, []string{"Died", "Won"}, eventbus.ErrUnknown},
		{"a name that is connected", own, []string{"Died", "Loot"}, eventbus.ErrName},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := b.Connect(c.other, nil, c.names...)
			expectError(t, err, c.cause)
		})
	}
	eventbus.Subscribe(b, logCall[Died](log, "inside"))
	must.OK(t, own.Subscribe("Died", logCall[Died](log, "outside")))
	eventbus.Publish(b, Died{})
	b.Wait()
	own.Publish("Died", Died{})
	deliverAll(t, b)
	log.expect(t, "inside outside")
}

func TestCancelLeavesNothingOnTheProgramsBus(t *testing.T) {
	first, second, own := newExposedBus(t), newExposedBus(t), EventBus.New()
	var inFirst callLog
	eventbus.Subscribe(first, func(d Damage) { inFirst.add(d.Amount) })
	earlier, later := connect(t, first, own, "Damage"), connect(t, second, own, "Damage", "Died")
	later.Cancel()
	own.Publish("Damage", Damage{1})
	own.Publish("Died", Died{}, nil) // the library would panic in calling a handler of ours
	earlier.Cancel()
	own.Publish("Damage", nil, nil)
	deliverAll(t, first)
	if inFirst.expect(t, "1"); own.HasCallback("Damage") || own.HasCallback("Died") {
		t.Error("a handler is left")
	}
}

func TestAHandlerOnTheProgramsBusCanCancel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, own, log := newExposedBus(t), &lockedBus{Bus: EventBus.New(), lock: make(chan struct{}, 1)}, new(callLog)
		eventbus.Subscribe(b, func(d Damage) { log.add(d.Amount) })
		var link eventbus.Subscription
		must.OK(t, own.Subscribe("Damage", func(Damage) { link.Cancel() }))
		link = connect(t, b, own, "Damage", "Died")
		own.Publish("Damage", Damage{1})
		synctest.Wait()
		deliverAll(t, b)
		if log.expect(t, ""); own.HasCallback("Died") {
			t.Error("a handler is left")
		}
	})
}

// lockedBus takes a lock where the library does, but one whose waiters synctest can see.
type lockedBus struct {
	EventBus.Bus
	lock chan struct{}
}

func (b *lockedBus) Publish(topic string, args ...any) {
	b.lock <- struct{}{}
	defer func() { <-b.lock }()
	b.Bus.Publish(topic, args...)
}

func (b *lockedBus) Unsubscribe(topic string, handler any) error {
	b.lock <- struct{}{}
	defer func() { <-b.lock }()
	return b.Bus.Unsubscribe(topic, handler)
}
