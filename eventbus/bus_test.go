package eventbus_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/internal/testing/proptest"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("runtime.handleEvent")) // the runtime's own, on wasm
}

type (
	Computation struct{}
	Damage      struct{ Amount int }
	Died        struct{}
	Loot        struct{ Items []int }
)

// callLog records calls. Subscribers by name write to it, so read it after Wait.
type callLog struct{ lines []string }

func (log *callLog) add(line ...any) { log.lines = append(log.lines, fmt.Sprint(line...)) }

func (log *callLog) expect(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(log.lines, " "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// logCall returns a handler that logs a label. All are closures of one function, which the library's Unsubscribe confuses.
func logCall[E any](log *callLog, label string) func(E) { return func(E) { log.add(label) } }

type counter struct{ calls int }

func (c *counter) handle(Damage) { c.calls++ }

func expectError(t *testing.T, err, cause error, mentions ...string) {
	t.Helper()
	if !errors.Is(err, cause) {
		t.Fatalf("got %v, want %v", err, cause)
	}
	for _, m := range mentions {
		if !strings.Contains(err.Error(), m) {
			t.Errorf("%q is missing from: %v", m, err)
		}
	}
}

func TestHandlersMayUseTheBus(t *testing.T) {
	for _, c := range []struct {
		name  string
		setup func(*eventbus.Bus, *callLog)
		want  string // after two Damage events
	}{
		{"subscribers run in order", func(b *eventbus.Bus, log *callLog) {
			eventbus.Subscribe(b, logCall[Damage](log, "a"))
			eventbus.Subscribe(b, logCall[Died](log, "other"))
			eventbus.Subscribe(b, logCall[Damage](log, "b"))
		}, "a b a b"},
		{"the second of two closures is cancelled twice", func(b *eventbus.Bus, log *callLog) {
			eventbus.Subscribe(b, logCall[Damage](log, "first"))
			second := eventbus.Subscribe(b, logCall[Damage](log, "second"))
			second.Cancel()
			second.Cancel()
			eventbus.Subscription{}.Cancel()
		}, "first first"},
		{"three once-only handlers and a permanent one", func(b *eventbus.Bus, log *callLog) {
			for _, label := range []string{"a", "b", "c"} {
				eventbus.Subscribe(b, logCall[Damage](log, label), eventbus.Once())
			}
			eventbus.Subscribe(b, logCall[Damage](log, "p"))
		}, "a b c p p"},
		{"a once-only handler misses its own event", func(b *eventbus.Bus, log *callLog) {
			eventbus.Subscribe(b, func(d Damage) { log.add("once"); eventbus.Publish(b, d) }, eventbus.Once())
		}, "once"},
		{"a cancelled handler misses the current event", func(b *eventbus.Bus, log *callLog) {
			var later eventbus.Subscription
			eventbus.Subscribe(b, func(Damage) { later.Cancel() })
			later = eventbus.Subscribe(b, logCall[Damage](log, "cancelled"))
			eventbus.Subscribe(b, logCall[Damage](log, "last"))
		}, "last last"},
		{"a new handler starts with the next event", func(b *eventbus.Bus, log *callLog) {
			eventbus.Subscribe(b, func(Damage) { eventbus.Subscribe(b, logCall[Damage](log, "new")) })
		}, "new"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b, log := eventbus.New(), new(callLog)
			c.setup(b, log)
			eventbus.Publish(b, Damage{})
			eventbus.Of[Damage](b).Publish(Damage{})
			log.expect(t, c.want)
		})
	}
}

func TestAChainOfEventsIsDeliveredOnceEach(t *testing.T) {
	b, log := eventbus.New(), new(callLog)
	eventbus.Subscribe(b, func(Computation) { log.add("tick"); eventbus.Publish(b, Damage{}) })
	eventbus.Subscribe(b, func(Damage) {
		log.add("damage")
		eventbus.Publish(b, Died{})
		eventbus.Subscribe(b, logCall[Damage](log, "late"))
	})
	eventbus.Subscribe(b, logCall[Died](log, "died"))
	eventbus.Publish(b, Computation{})
	log.expect(t, "tick damage died")
}

func TestCancelTellsMethodValuesApart(t *testing.T) {
	b := newExposedBus(t)
	var kept, dropped, keptByName, droppedByName counter
	eventbus.Subscribe(b, kept.handle)
	eventbus.Subscribe(b, dropped.handle).Cancel()
	subscribeNamed(t, b, "Damage", keptByName.handle)
	subscribeNamed(t, b, "Damage", droppedByName.handle).Cancel()
	eventbus.Publish(b, Damage{})
	b.Wait()
	if got := [...]int{kept.calls, dropped.calls, keptByName.calls, droppedByName.calls}; got != [...]int{1, 0, 1, 0} {
		t.Errorf("calls: %v", got)
	}
}

func panicOf(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

func TestFailuresAreReportedAndTheBusGoesOn(t *testing.T) {
	for _, c := range []struct {
		name     string
		onDied   func(*eventbus.Bus)
		cause    error
		mentions []string
	}{
		{"an endless chain", func(b *eventbus.Bus) { eventbus.Publish(b, Damage{}); eventbus.Publish(b, Damage{}) },
			eventbus.ErrEndless, []string{"eventbus_test.Damage", "eventbus_test.Died"}},
		{"a panic", func(*eventbus.Bus) { panic("boom") }, eventbus.ErrPanic, []string{"boom", "eventbus_test.Died", "bus_test.go"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			b, log := eventbus.New(), new(callLog)
			eventbus.Subscribe(b, func(Damage) { eventbus.Publish(b, Died{}) })
			eventbus.Subscribe(b, logCall[Damage](log, "after the failure"))
			eventbus.Subscribe(b, func(Died) { c.onDied(b) })
			eventbus.Subscribe(b, logCall[Computation](log, "tick"))

			err, _ := panicOf(func() { eventbus.Publish(b, Damage{}) }).(error)
			expectError(t, err, c.cause, c.mentions...)

			must.OK(t, errors.Join(eventbus.Post(b, Damage{}), eventbus.Post(b, Computation{})))
			expectError(t, b.Deliver(), c.cause, c.mentions...)
			log.expect(t, "")
			must.OK(t, b.Deliver())
			log.expect(t, "tick")
		})
	}
}

func TestSubscribeRefusesNil(t *testing.T) {
	got := fmt.Sprint(panicOf(func() { eventbus.Subscribe[Damage](eventbus.New(), nil) }))
	if !strings.Contains(got, "Damage needs a handler") {
		t.Errorf("got %q", got)
	}
}

func TestPublishingDoesNotAllocate(t *testing.T) {
	b := newExposedBus(t)
	eventbus.Subscribe(b, func(Loot) {})
	subscribeNamed(t, b, "Loot", func(Loot) {}).Cancel()
	topic, loot := eventbus.Of[Loot](b), Loot{[]int{1}}
	if n := testing.AllocsPerRun(100, func() {
		topic.Publish(loot)
		eventbus.Publish(b, loot)
		must.OK(t, b.Deliver())
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// naiveBus is the plainest bus that keeps the guarantees.
type naiveBus struct{ handlers []*func() }

func (n *naiveBus) subscribe(f func(), once bool) (cancel func()) {
	slot := new(func())
	cancel = func() { *slot = nil }
	*slot = func() {
		if once {
			cancel()
		}
		f()
	}
	n.handlers = append(n.handlers, slot)
	return cancel
}

func (n *naiveBus) publish() {
	for _, slot := range n.handlers {
		if *slot != nil {
			(*slot)()
		}
	}
}

// play performs coded moves on a bus: subscribe, cancel or publish. Each handler that is called performs
// the next move itself, so moves nest. It returns the indexes of the handlers, in the order of their calls.
func play(moves []int, subscribe func(func(), bool) func(), publish func()) (calls []int) {
	var cancels []func()
	var move func()
	move = func() {
		if len(moves) == 0 {
			return
		}
		m := moves[0]
		moves = moves[1:]
		switch id := len(cancels); {
		case m%5 < 2:
			cancels = append(cancels, subscribe(func() { calls = append(calls, id); move() }, m%5 == 1))
		case m%5 == 2 && id > 0:
			cancels[m/5%id]()
		default:
			publish()
		}
	}
	for len(moves) > 0 {
		move()
	}
	return calls
}

func TestReentrantUseAgreesWithANaiveBus(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		moves := rapid.SliceOfN(rapid.IntRange(0, 99), 10, 80).Draw(t, "moves")
		b, model := eventbus.New(), new(naiveBus)
		got := play(moves, func(f func(), once bool) func() {
			var opt eventbus.Option
			if once {
				opt = eventbus.Once()
			}
			return eventbus.Subscribe(b, func(Died) { f() }, opt).Cancel
		}, func() { eventbus.Publish(b, Died{}) })
		if want := play(moves, model.subscribe, model.publish); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
