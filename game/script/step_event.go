package script

import (
	"fmt"
	"reflect"

	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// withEventType looks up the event that n names, and passes its type to read. An unknown event
// makes the step malformed, unless the step is marked as failing: then it fails when it is played.
func (l *loader) withEventType(n yamlform.Name, read func(reflect.Type) (action, error)) (action, error) {
	switch t, known := l.game.EventBus().TypeOf(n.Text()); {
	case known:
		return read(t)
	case l.mustFail:
		return func() error { return fmt.Errorf("unknown event %q", n.Text()) }, nil
	}
	return nil, n.Unknown("event", l.game.EventBus().Names())
}

func readPublish(l *loader, n yamlform.Node) (action, error) {
	args := struct {
		Event yamlform.Name `key:"required"`
		Value yamlform.Node
	}{Value: n.Null()}
	if err := l.decoder.Decode(n, &args); err != nil {
		return nil, err
	}
	name := args.Event.Text()
	return l.withEventType(args.Event, func(t reflect.Type) (action, error) {
		publish, err := l.withValue(args.Value, t, func(event any) error { return l.game.EventBus().PublishNamed(name, event) })
		return publish, yamlform.Within(name, err)
	})
}

// eventCounter counts, by name, the events whose numbers a script expects.
type eventCounter map[string]*eventTally

// eventTally is the [dispatch.Observer] that counts the events of one type. It runs on the game's goroutine.
type eventTally struct{ count int64 }

// Wants is called for each event. It counts the event, and declines to receive it.
func (t *eventTally) Wants() bool {
	t.count++
	return false
}

func (*eventTally) Receive(any) {}

// watch returns the tally of the events that are exposed under name with the type t, and starts one if there is none.
// The loader calls watch before any entity is spawned, so a tally misses nothing.
func (c eventCounter) watch(d *dispatch.Dispatcher, name string, t reflect.Type) *eventTally {
	if c[name] == nil {
		c[name] = &eventTally{}
		d.Observe(t, c[name])
	}
	return c[name]
}

// uncounted calls f, and then puts every tally back as it was, so that the events that f publishes are left out.
func (c eventCounter) uncounted(f func() error) error {
	for _, tally := range c {
		defer func(before eventTally) { *tally = before }(*tally)
	}
	return f()
}
