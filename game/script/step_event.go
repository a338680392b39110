package script

import (
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/codec/yamlform"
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

// eventCounter counts the events whose numbers a script expects. It subscribes to them
// by name, so they arrive on other goroutines, and each reading first waits for the bus.
type eventCounter struct {
	bus           *eventbus.Bus
	counts        map[string]*atomic.Int64
	subscriptions []eventbus.Subscription
	muted         atomic.Bool
}

// watch starts to count an event, unless it is counted already. The loader calls it before any entity is spawned.
func (c *eventCounter) watch(name string) error {
	if c.counts[name] != nil {
		return nil
	}
	count := new(atomic.Int64)
	sub, err := c.bus.SubscribeNamed(name, func(any) {
		if !c.muted.Load() {
			count.Add(1)
		}
	})
	if err == nil {
		c.counts[name], c.subscriptions = count, append(c.subscriptions, sub)
	}
	return err
}

// count returns how often a watched event has been published so far.
func (c *eventCounter) count(name string) int64 {
	c.bus.Wait()
	return c.counts[name].Load()
}

// uncounted calls f, and leaves the events that f publishes out of the counts.
func (c *eventCounter) uncounted(f func() error) error {
	if len(c.counts) == 0 {
		return f()
	}
	c.bus.Wait()
	c.muted.Store(true)
	defer c.muted.Store(false)
	defer c.bus.Wait()
	return f()
}

// stop cancels the subscriptions, which ends their goroutines.
func (c *eventCounter) stop() {
	for _, sub := range c.subscriptions {
		sub.Cancel()
	}
}
