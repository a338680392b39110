package eventbus_test

import (
	"errors"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/testing/must"
)

func newExposedBus(t testing.TB) *eventbus.Bus {
	b := eventbus.New()
	must.OK(t, errors.Join(eventbus.Expose[Loot](b, "Loot"), eventbus.Expose[Damage](b, "Damage"), eventbus.Expose[Died](b, "Died")))
	return b
}

func subscribeNamed(t *testing.T, b *eventbus.Bus, name string, fn any, opts ...eventbus.Option) eventbus.Subscription {
	t.Helper()
	sub, err := b.SubscribeNamed(name, fn, opts...)
	if err != nil {
		t.Error(err)
	}
	return sub
}

func TestBadUseOfNamesIsRefused(t *testing.T) {
	b := newExposedBus(t)
	subscribe := func(name string, fn any) error {
		_, err := b.SubscribeNamed(name, fn)
		return err
	}
	for _, c := range []struct {
		name       string
		err, cause error
		mention    string
	}{
		{"an empty name", eventbus.Expose[Computation](b, ""), eventbus.ErrName, "empty"},
		{"a name that is taken", eventbus.Expose[Computation](b, "Died"), eventbus.ErrName, "eventbus_test.Died"},
		{"a type that cannot be copied", eventbus.Expose[struct{ Err error }](b, "Oops"), eventbus.ErrNotValue, ".Err"},
		{"publishing an unknown name", b.PublishNamed("damge", Damage{}), eventbus.ErrUnknown, `did you mean "Damage"`},
		{"publishing another type", b.PublishNamed("Damage", 10), eventbus.ErrWrongType, "got int"},
		{"publishing a pointer", b.PublishNamed("Damage", &Damage{}), eventbus.ErrWrongType, "got *eventbus_test.Damage"},
		{"publishing nil", b.PublishNamed("Damage", nil), eventbus.ErrWrongType, "got <nil>"},
		{"subscribing to an unknown name", subscribe("Lot", func(Loot) {}), eventbus.ErrUnknown, `"Loot"`},
		{"a subscriber of another type", subscribe("Damage", func(int) {}), eventbus.ErrWrongType, "func(eventbus_test.Damage)"},
		{"a subscriber with no argument", subscribe("Damage", func() {}), eventbus.ErrWrongType, "got func()"},
		{"a subscriber with a result", subscribe("Damage", func(Damage) error { return nil }), eventbus.ErrWrongType, "error"},
		{"a variadic subscriber", subscribe("Damage", func(...any) {}), eventbus.ErrWrongType, "..."},
		{"a nil function", subscribe("Damage", (func(Damage))(nil)), eventbus.ErrWrongType, "not nil"},
		{"no function", subscribe("Damage", nil), eventbus.ErrWrongType, "got <nil>"},
	} {
		t.Run(c.name, func(t *testing.T) { expectError(t, c.err, c.cause, c.mention) })
	}
	var c counter
	eventbus.Subscribe(b, c.handle)
	must.OK(t, b.Deliver())
	if names := b.Names(); c.calls != 0 || !slices.Equal(names, []string{"Damage", "Died", "Loot"}) {
		t.Errorf("%d events arrived, and the names are %v", c.calls, names)
	}
}

func TestTypeOfKnowsExposedNames(t *testing.T) {
	b := newExposedBus(t)
	if typ, ok := b.TypeOf("Loot"); !ok || typ != reflect.TypeFor[Loot]() {
		t.Errorf("Loot: got %v, %v", typ, ok)
	}
	if typ, ok := b.TypeOf("loot"); ok {
		t.Errorf("loot: got %v", typ)
	}
}

func TestSubscribersByName(t *testing.T) {
	for _, c := range []struct {
		name  string
		setup func(*testing.T, *eventbus.Bus, *callLog)
		want  string // after Damage 1 and 2, and then a delivery
	}{
		{"receive a cause before its effects", func(t *testing.T, b *eventbus.Bus, log *callLog) {
			eventbus.Subscribe(b, func(Damage) { eventbus.Publish(b, Died{}) })
			subscribeNamed(t, b, "Died", logCall[Died](log, "died"))
			subscribeNamed(t, b, "Damage", func(e any) { log.add(e) })
		}, "{1} died {2} died"},
		{"receive each of a type's names once", func(t *testing.T, b *eventbus.Bus, log *callLog) {
			must.OK(t, errors.Join(eventbus.Expose[Damage](b, "Hurt"), eventbus.Expose[Damage](b, "Damage")))
			subscribeNamed(t, b, "Damage", logCall[Damage](log, "damage"))
			subscribeNamed(t, b, "Hurt", logCall[Damage](log, "hurt"))
		}, "damage hurt damage hurt"},
		{"are withCallback apart when cancelled", func(t *testing.T, b *eventbus.Bus, log *callLog) {
			subscribeNamed(t, b, "Damage", logCall[Damage](log, "first"))
			second := subscribeNamed(t, b, "Damage", logCall[Damage](log, "second"))
			second.Cancel()
			second.Cancel()
		}, "first first"},
		{"may be once-only", func(t *testing.T, b *eventbus.Bus, log *callLog) {
			for _, label := range []string{"a", "b", "c"} {
				subscribeNamed(t, b, "Damage", logCall[Damage](log, label), eventbus.Once())
			}
			subscribeNamed(t, b, "Damage", logCall[Damage](log, "p"))
		}, "a b c p p"},
		{"may cancel a later one for the current event", func(t *testing.T, b *eventbus.Bus, log *callLog) {
			var later eventbus.Subscription
			subscribeNamed(t, b, "Damage", func(Damage) { log.add("first"); later.Cancel() })
			later = subscribeNamed(t, b, "Damage", logCall[Damage](log, "later"))
		}, "first first"},
		{"may subscribe and publish", func(t *testing.T, b *eventbus.Bus, log *callLog) {
			subscribeNamed(t, b, "Damage", func(Damage) {
				subscribeNamed(t, b, "Died", logCall[Died](log, "died"))
				log.add(b.PublishNamed("Died", Died{}))
			}, eventbus.Once())
		}, "<nil> died"},
		{"lose nothing when another ends its goroutine", func(t *testing.T, b *eventbus.Bus, log *callLog) {
			subscribeNamed(t, b, "Damage", logCall[Damage](log, "a"))
			subscribeNamed(t, b, "Damage", func(Damage) { runtime.Goexit() })
			subscribeNamed(t, b, "Damage", logCall[Damage](log, "b"))
		}, "a b a b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b, log := newExposedBus(t), new(callLog)
			c.setup(t, b, log)
			eventbus.Publish(b, Damage{1})
			eventbus.Publish(b, Damage{2})
			b.Wait()
			must.OK(t, b.Deliver())
			b.Wait()
			log.expect(t, c.want)
		})
	}
}

func TestEachSubscriberByNameGetsItsOwnCopy(t *testing.T) {
	b, log := newExposedBus(t), new(callLog)
	logAndOverwrite := func(l Loot) { log.add(l.Items); l.Items[0] = 8 }
	eventbus.Subscribe(b, func(l Loot) { l.Items[0] = 9 })
	subscribeNamed(t, b, "Loot", logAndOverwrite)
	subscribeNamed(t, b, "Loot", logAndOverwrite)
	eventbus.Publish(b, Loot{[]int{1}})
	b.Wait()
	log.expect(t, "[1] [1]")
}

func TestAPanicByNameComesBackFromDeliver(t *testing.T) {
	b, log := newExposedBus(t), new(callLog)
	subscribeNamed(t, b, "Damage", func(d Damage) { panic(d.Amount) })
	subscribeNamed(t, b, "Damage", logCall[Damage](log, "received"))
	eventbus.Publish(b, Damage{41})
	eventbus.Publish(b, Damage{42})
	b.Wait()
	log.expect(t, "received received")
	expectError(t, b.Deliver(), eventbus.ErrPanic, `subscriber to "Damage"`, "panic: 41", "named_test.go")
	must.OK(t, b.Deliver())
}

func TestNamesMayBeUsedFromAnyGoroutine(t *testing.T) {
	const events = 2000
	b := newExposedBus(t)
	next := 0
	subscribeNamed(t, b, "Damage", func(d Damage) {
		if d.Amount != next {
			t.Errorf("got %d, want %d", d.Amount, next)
		}
		next++
	})
	var all sync.WaitGroup
	for _, opt := range []eventbus.Option{nil, eventbus.Once(), eventbus.SkipWhenSlow()} {
		all.Go(func() {
			for range 100 {
				sub := subscribeNamed(t, b, "Damage", func(Damage) {}, opt)
				if err := errors.Join(eventbus.Expose[Computation](b, "Computation"), b.PublishNamed("Died", Died{})); err != nil {
					t.Error(err)
				}
				subscribeNamed(t, b, "Computation", func(any) {}, opt).Cancel()
				b.Wait()
				sub.Cancel()
			}
		})
	}
	for i := range events {
		must.OK(t, b.Deliver())
		eventbus.Publish(b, Computation{})
		eventbus.Publish(b, Damage{i})
	}
	all.Wait()
	b.Wait()
	if next != events {
		t.Errorf("received %d of %d", next, events)
	}
}
