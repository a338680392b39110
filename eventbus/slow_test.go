package eventbus_test

import (
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/diorama/diorama/eventbus"
)

const floodSize = 2 * eventbus.MaxBacklog

// stalledBus is a bus whose subscriber by name is stuck on its first event, while a goroutine publishes floodSize more.
type stalledBus struct {
	bus       *eventbus.Bus
	sub       eventbus.Subscription
	inside    chan func() // what the subscriber does next; close it to let it go on
	published atomic.Int64
	received  []int
}

func newStalledBus(t *testing.T, opts ...eventbus.Option) *stalledBus {
	s := &stalledBus{bus: newExposedBus(t), inside: make(chan func())}
	s.sub = subscribeNamed(t, s.bus, "Damage", func(d Damage) {
		for f := range s.inside {
			f()
		}
		s.received = append(s.received, d.Amount)
	}, opts...)
	eventbus.Publish(s.bus, Damage{0})
	synctest.Wait()
	go func() {
		for i := range floodSize {
			eventbus.Publish(s.bus, Damage{i + 1})
			s.published.Add(1)
		}
	}()
	return s
}

func (s *stalledBus) expectPublished(t *testing.T, want int64) {
	t.Helper()
	synctest.Wait()
	if got := s.published.Load(); got != want {
		t.Errorf("the game has published %d events, want %d", got, want)
	}
}

// expectReceived frees the subscriber, which should receive its first event and the last n.
func (s *stalledBus) expectReceived(t *testing.T, n int) {
	t.Helper()
	close(s.inside)
	s.expectPublished(t, floodSize)
	s.bus.Wait()
	want := []int{0}
	for i := range n {
		want = append(want, floodSize-n+1+i)
	}
	if !slices.Equal(s.received, want) {
		t.Errorf("received %v, want 0 and the last %d", s.received, n)
	}
}

func TestASlowSubscriber(t *testing.T) {
	for name, test := range map[string]func(*testing.T){
		"makes the game wait and loses nothing": func(t *testing.T) {
			s := newStalledBus(t)
			s.expectPublished(t, eventbus.MaxBacklog)
			s.expectReceived(t, floodSize)
		},
		"that skips holds up nobody and gets the latest": func(t *testing.T) {
			s := newStalledBus(t, eventbus.SkipWhenSlow())
			s.expectPublished(t, floodSize)
			var other counter
			subscribeNamed(t, s.bus, "Died", func(Died) { other.calls++ })
			eventbus.Publish(s.bus, Died{})
			if synctest.Wait(); other.calls != 1 {
				t.Errorf("another subscriber had %d calls", other.calls)
			}
			s.expectReceived(t, eventbus.MaxSkipBacklog)
		},
		"frees the game when it is cancelled": func(t *testing.T) {
			s := newStalledBus(t)
			s.expectPublished(t, eventbus.MaxBacklog)
			s.sub.Cancel()
			s.expectPublished(t, floodSize)
			s.expectReceived(t, 0)
		},
		"may use the bus while the game waits": func(t *testing.T) {
			s := newStalledBus(t)
			s.expectPublished(t, eventbus.MaxBacklog)
			s.inside <- func() {
				subscribeNamed(t, s.bus, "Died", func(Died) {})
				if err := s.bus.PublishNamed("Died", Died{}); err != nil {
					t.Error(err)
				}
				s.sub.Cancel()
			}
			s.expectPublished(t, floodSize)
			s.expectReceived(t, 0)
		},
		"does not pass its backlog to a new one": func(t *testing.T) {
			s := newStalledBus(t)
			s.expectPublished(t, eventbus.MaxBacklog)
			var late counter
			subscribeNamed(t, s.bus, "Damage", late.handle)
			s.expectReceived(t, floodSize)
			if want := floodSize - eventbus.MaxBacklog; late.calls != want {
				t.Errorf("the new one received %d, want %d", late.calls, want)
			}
		},
		"holds up Wait": func(t *testing.T) {
			s := newStalledBus(t, eventbus.SkipWhenSlow())
			s.expectPublished(t, floodSize)
			s.sub.Cancel()
			var returned atomic.Bool
			go func() { s.bus.Wait(); returned.Store(true) }()
			if synctest.Wait(); returned.Load() {
				t.Error("Wait returned during a call")
			}
			s.expectReceived(t, 0)
		},
	} {
		t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
	}
}
