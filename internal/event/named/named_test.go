package named_test

import (
	"errors"
	"fmt"
	"testing"

	"go.uber.org/goleak"

	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/internal/testing/must"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("runtime.handleEvent")) // the runtime's own, on wasm
}

type (
	loot  []int
	coins []int
)

// gameBus returns a bus that behaves as a game's, with one handler.
func gameBus(handle func(loot)) *named.Bus {
	b := new(named.Bus)
	b.Dispatcher().OnFlush = func() {}
	dispatch.TopicOf[loot](b.Dispatcher()).Handler(nil, handle).Attach(dispatch.Last)
	return b
}

// postInSimulation posts events as a handler would.
func postInSimulation(t *testing.T, b *named.Bus, events ...loot) {
	b.Dispatcher().Call(nil, func() {
		for _, e := range events {
			must.OK(t, named.Post(b, e))
		}
	})
}

func TestPostedRestoresManyTimesOnAnyBus(t *testing.T) {
	received := ""
	recordAndOverwrite := func(l loot) { received += fmt.Sprint(l); l[0] = 9 }
	first, second := gameBus(recordAndOverwrite), gameBus(recordAndOverwrite)
	postInSimulation(t, first, loot{1}, loot{2})
	posted := first.Posted()
	must.OK(t, first.Deliver())
	for _, b := range []*named.Bus{first, second, first} {
		postInSimulation(t, b, loot{3})
		b.SetPosted(posted)
		must.OK(t, b.Deliver())
	}
	if want := "[1][2][1][2][1][2][1][2]"; received != want {
		t.Errorf("got %s, want %s", received, want)
	}
}

func TestSetPostedEndsADeliveryUnderWay(t *testing.T) {
	var b *named.Bus
	var posted named.Posted
	calls := 0
	b = gameBus(func(loot) { calls++; b.SetPosted(posted) })
	postInSimulation(t, b, loot{1}, loot{2})
	posted = b.Posted()
	must.OK(t, b.Deliver())
	if calls != 1 {
		t.Errorf("%d calls, want 1", calls)
	}
}

func TestHashPostedSeesTypesValuesAndOrder(t *testing.T) {
	hash := func(events ...any) uint64 {
		b, h := new(named.Bus), new(schema.Hasher)
		must.OK(t, named.Expose[loot](b, "named_test.loot"), named.Expose[coins](b, "named_test.coins"))
		for _, e := range events {
			b.Dispatcher().Call(nil, func() { must.OK(t, b.PublishNamed(fmt.Sprintf("%T", e), e)) })
		}
		b.HashPosted(h)
		return h.Sum()
	}
	seen := map[uint64]bool{}
	for _, events := range [][]any{{}, {loot{1}}, {loot{2}}, {coins{1}}, {loot{1}, loot{2}}, {loot{2}, loot{1}}} {
		sum := hash(events...)
		if seen[sum] || sum != hash(events...) {
			t.Errorf("the hash of %#v is another queue's, or varies", events)
		}
		seen[sum] = true
	}
}

func TestATopicIsTappedOnlyWhileItHasSubscribersByName(t *testing.T) {
	b := new(named.Bus)
	must.OK(t, named.Expose[loot](b, "loot"))
	topic := dispatch.TopicOf[loot](b.Dispatcher())
	before := topic.Subscribers().Any()
	cancel, err := b.SubscribeNamed("loot", func(loot) {}, named.Options{})
	must.OK(t, err)
	during := topic.Subscribers().Any()
	cancel()
	if before || !during || topic.Subscribers().Any() {
		t.Errorf("tapped before: %v, during: %v, after: %v", before, during, topic.Subscribers().Any())
	}
}

func TestAGameKeepsASubscribersPanicUntilTheFailureIsCleared(t *testing.T) {
	calls := 0
	b := gameBus(func(loot) { calls++ })
	must.OK(t, named.Expose[coins](b, "coins"))
	_, err := b.SubscribeNamed("coins", func(coins) { panic("boom") }, named.Options{})
	must.OK(t, err, named.Post(b, coins{}), b.Deliver(), named.Post(b, loot{}))
	b.Wait()
	for _, err := range []error{b.Deliver(), b.Deliver(), b.Dispatcher().Err()} {
		if !errors.Is(err, dispatch.ErrPanic) || calls != 0 {
			t.Fatalf("got %v after %d calls", err, calls)
		}
	}
	b.Dispatcher().ClearFailure()
	if must.OK(t, b.Deliver()); calls != 1 {
		t.Errorf("%d calls after recovering, want 1", calls)
	}
}
