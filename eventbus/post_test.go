package eventbus_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/testing/must"
)

func TestPostedEventsArriveInOrderAsCopies(t *testing.T) {
	b, log := newExposedBus(t), new(callLog)
	eventbus.Subscribe(b, func(l Loot) { log.add(l.Items) })
	eventbus.Subscribe(b, func(d Damage) {
		log.add(d.Amount)
		must.OK(t, eventbus.Post(b, Loot{[]int{9}}))
	})
	items := []int{1}
	must.OK(t, errors.Join(eventbus.Post(b, Loot{items}), b.PublishNamed("Damage", Damage{2}), b.PublishNamed("Loot", Loot{items})))
	items[0] = 7
	log.expect(t, "")
	must.OK(t, b.Deliver())
	log.expect(t, "[1] 2 [1]")
	must.OK(t, b.Deliver())
	log.expect(t, "[1] 2 [1] [9]")
}

func TestDeliverInsideAHandlerKeepsTheOrder(t *testing.T) {
	b, log := eventbus.New(), new(callLog)
	eventbus.Subscribe(b, func(d Damage) { log.add(d.Amount); must.OK(t, b.Deliver()) })
	for i := range 3 {
		must.OK(t, eventbus.Post(b, Damage{i}))
	}
	must.OK(t, b.Deliver())
	log.expect(t, "0 1 2")
}

func TestEachGoroutinesPostsKeepTheirOrder(t *testing.T) {
	const senders, each = 4, 500
	b := newExposedBus(t)
	var next [senders]int
	received := 0
	eventbus.Subscribe(b, func(l Loot) {
		if from, n := l.Items[0], l.Items[1]; n != next[from] {
			t.Errorf("sender %d: got %d, want %d", from, n, next[from])
		}
		next[l.Items[0]]++
		received++
	})
	var all sync.WaitGroup
	for from := range senders {
		all.Go(func() {
			for n := 0; n < each; n += 2 {
				if err := errors.Join(eventbus.Post(b, Loot{[]int{from, n}}), b.PublishNamed("Loot", Loot{[]int{from, n + 1}})); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for range 1000 {
		must.OK(t, b.Deliver())
	}
	all.Wait()
	must.OK(t, b.Deliver())
	if received != senders*each {
		t.Errorf("received %d", received)
	}
}

func TestAFullQueueRefusesUntilItIsDelivered(t *testing.T) {
	b := newExposedBus(t)
	var c counter
	eventbus.Subscribe(b, c.handle)
	for range eventbus.MaxPosted {
		if err := eventbus.Post(b, Damage{}); err != nil {
			t.Fatal(err)
		}
	}
	expectError(t, eventbus.Post(b, Damage{}), eventbus.ErrFull, "65536")
	expectError(t, b.PublishNamed("Damage", Damage{}), eventbus.ErrFull)
	must.OK(t, b.Deliver())
	if c.calls != eventbus.MaxPosted {
		t.Errorf("received %d", c.calls)
	}
	must.OK(t, eventbus.Post(b, Damage{}))
}

func TestPostRefusesWhatItCannotCopy(t *testing.T) {
	type aimed struct{ Target *int }
	type nest []nest
	b, log := eventbus.New(), new(callLog)
	eventbus.Subscribe(b, logCall[aimed](log, "aimed"))
	eventbus.Subscribe(b, logCall[nest](log, "nest"))
	endless := make(nest, 1)
	endless[0] = endless
	expectError(t, eventbus.Post(b, aimed{}), eventbus.ErrNotValue, "aimed.Target")
	expectError(t, eventbus.Post(b, endless), eventbus.ErrTooDeep, "1000")
	must.OK(t, b.Deliver())
	log.expect(t, "")
}
