package eventbus_test

import (
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/diorama/diorama/eventbus"
)

const flood = 2 * eventbus.MaxBacklog

// jam is a game that has published all it can to a subscriber stuck on its first event.
type jam struct {
	bus       *eventbus.Bus
	sub       eventbus.Subscription
	inside    chan func() // what the subscriber does next; close it to let it go on
	published atomic.Int64
	heard     []int
}

func newJam(t *testing.T, opts ...eventbus.Option) *jam {
	j := &jam{bus: exposed(t), inside: make(chan func())}
	j.sub = listen(t, j.bus, "Damage", func(d Damage) {
		for f := range j.inside {
			f()
		}
		j.heard = append(j.heard, d.Amount)
	}, opts...)
	eventbus.Publish(j.bus, Damage{0})
	synctest.Wait()
	go func() {
		for i := range flood {
			eventbus.Publish(j.bus, Damage{i + 1})
			j.published.Add(1)
		}
	}()
	return j
}

func (j *jam) expectPublished(t *testing.T, want int64) {
	t.Helper()
	synctest.Wait()
	if got := j.published.Load(); got != want {
		t.Errorf("the game has published %d events, want %d", got, want)
	}
}

// expectHeard frees the subscriber, which should hear its first event and the last n.
func (j *jam) expectHeard(t *testing.T, n int) {
	t.Helper()
	close(j.inside)
	j.expectPublished(t, flood)
	j.bus.Wait()
	want := []int{0}
	for i := range n {
		want = append(want, flood-n+1+i)
	}
	if !slices.Equal(j.heard, want) {
		t.Errorf("heard %v, want 0 and the last %d", j.heard, n)
	}
}

func TestASlowSubscriber(t *testing.T) {
	for name, test := range map[string]func(*testing.T){
		"makes the game wait and loses nothing": func(t *testing.T) {
			j := newJam(t)
			j.expectPublished(t, eventbus.MaxBacklog)
			j.expectHeard(t, flood)
		},
		"that skips holds up nobody and hears the latest": func(t *testing.T) {
			j := newJam(t, eventbus.SkipWhenSlow())
			j.expectPublished(t, flood)
			var other counter
			listen(t, j.bus, "Died", func(Died) { other.calls++ })
			eventbus.Publish(j.bus, Died{})
			if synctest.Wait(); other.calls != 1 {
				t.Errorf("another subscriber had %d calls", other.calls)
			}
			j.expectHeard(t, eventbus.MaxSkipBacklog)
		},
		"frees the game when it is cancelled": func(t *testing.T) {
			j := newJam(t)
			j.expectPublished(t, eventbus.MaxBacklog)
			j.sub.Cancel()
			j.expectPublished(t, flood)
			j.expectHeard(t, 0)
		},
		"may use the bus while the game waits": func(t *testing.T) {
			j := newJam(t)
			j.expectPublished(t, eventbus.MaxBacklog)
			j.inside <- func() {
				listen(t, j.bus, "Died", func(Died) {})
				if err := j.bus.PublishNamed("Died", Died{}); err != nil {
					t.Error(err)
				}
				j.sub.Cancel()
			}
			j.expectPublished(t, flood)
			j.expectHeard(t, 0)
		},
		"does not pass its backlog to a new one": func(t *testing.T) {
			j := newJam(t)
			j.expectPublished(t, eventbus.MaxBacklog)
			var late counter
			listen(t, j.bus, "Damage", late.hear)
			j.expectHeard(t, flood)
			if want := flood - eventbus.MaxBacklog; late.calls != want {
				t.Errorf("the new one heard %d, want %d", late.calls, want)
			}
		},
		"holds up Wait": func(t *testing.T) {
			j := newJam(t, eventbus.SkipWhenSlow())
			j.expectPublished(t, flood)
			j.sub.Cancel()
			var returned atomic.Bool
			go func() { j.bus.Wait(); returned.Store(true) }()
			if synctest.Wait(); returned.Load() {
				t.Error("Wait returned during a call")
			}
			j.expectHeard(t, 0)
		},
	} {
		t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
	}
}
