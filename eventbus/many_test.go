package eventbus_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/testing/must"
)

// subscribeMany adds count subscribers by name. Each passes its own index to handle.
func subscribeMany(tb testing.TB, bus *eventbus.Bus, count int, handle func(int)) []eventbus.Subscription {
	subs := make([]eventbus.Subscription, count)
	for i := range subs {
		var err error
		subs[i], err = bus.SubscribeNamed("Damage", func(Damage) { handle(i) })
		must.OK(tb, err)
	}
	return subs
}

func TestSubscribersKeepTheirOrderAsOthersCancel(t *testing.T) {
	bus := newExposedBus(t)
	var received []int
	subs := subscribeMany(t, bus, 9, func(i int) { received = append(received, i) })
	left := []int{0, 1, 2, 3, 4, 5, 6, 7, 8}
	for _, gone := range []int{4, 0, 8, 2, 7, 1, 5, 6, 3} {
		subs[gone].Cancel()
		left, received = slices.DeleteFunc(left, func(i int) bool { return i == gone }), nil
		eventbus.Publish(bus, Damage{})
		if bus.Wait(); !slices.Equal(received, left) {
			t.Fatalf("%v received, want %v", received, left)
		}
	}
}

func TestCancellingManySubscribersTakesLinearMemory(t *testing.T) {
	const count = 4000
	subs := subscribeMany(t, newExposedBus(t), count, nil)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, sub := range subs {
		sub.Cancel()
	}
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / count; each > 256 {
		t.Errorf("%d bytes were allocated for each of %d", each, count)
	}
}

func BenchmarkSubscribeByNameAndCancel(b *testing.B) {
	for _, count := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				for _, sub := range subscribeMany(b, newExposedBus(b), count, nil) {
					sub.Cancel()
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*count), "ns/subscriber")
		})
	}
}
