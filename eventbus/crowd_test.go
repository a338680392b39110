package eventbus_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/testing/must"
)

// crowd subscribes so many by name. Each passes its number to hear.
func crowd(tb testing.TB, bus *eventbus.Bus, count int, hear func(int)) []eventbus.Subscription {
	subs := make([]eventbus.Subscription, count)
	for i := range subs {
		var err error
		subs[i], err = bus.SubscribeNamed("Damage", func(Damage) { hear(i) })
		must.OK(tb, err)
	}
	return subs
}

func TestThoseLeftOfACrowdHearInOrder(t *testing.T) {
	bus := exposed(t)
	var heard []int
	subs := crowd(t, bus, 9, func(i int) { heard = append(heard, i) })
	left := []int{0, 1, 2, 3, 4, 5, 6, 7, 8}
	for _, gone := range []int{4, 0, 8, 2, 7, 1, 5, 6, 3} {
		subs[gone].Cancel()
		left, heard = slices.DeleteFunc(left, func(i int) bool { return i == gone }), nil
		eventbus.Publish(bus, Damage{})
		if bus.Wait(); !slices.Equal(heard, left) {
			t.Fatalf("%v heard, want %v", heard, left)
		}
	}
}

func TestCancellingACrowdTakesLinearMemory(t *testing.T) {
	const count = 4000
	subs := crowd(t, exposed(t), count, nil)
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
				for _, sub := range crowd(b, exposed(b), count, nil) {
					sub.Cancel()
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*count), "ns/subscriber")
		})
	}
}
