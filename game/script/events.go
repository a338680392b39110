package script

import (
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// readEvent returns the type of the event named n. For an unknown event in a
// step that must fail it returns an action instead, which does fail.
func (p *player) readEvent(n yamlform.Name) (reflect.Type, action, error) {
	bus := p.game.EventBus()
	t, known := bus.TypeOf(n.Text())
	switch {
	case known:
		return t, nil, nil
	case p.mustFail:
		return nil, func() error { return fmt.Errorf("unknown event %q", n.Text()) }, nil
	}
	return nil, nil, n.Unknown("event", bus.Names())
}

func readPublish(p *player, n yamlform.Node) (action, error) {
	arg := struct {
		Event yamlform.Name `key:"required"`
		Value yamlform.Node
	}{Value: n.Null()}
	if err := p.checker.Decode(n, &arg); err != nil {
		return nil, err
	}
	t, refusal, err := p.readEvent(arg.Event)
	if t == nil {
		return refusal, err
	}
	v, err := p.readValue(arg.Value, t)
	return func() error {
		e, err := p.resolve(v)
		if err != nil {
			return err
		}
		return p.game.EventBus().PublishNamed(arg.Event.Text(), e)
	}, yamlform.Within(arg.Event.Text(), err)
}

// eventCounts counts the events that a script has expectations of, on the named bus.
type eventCounts struct {
	bus           *eventbus.Bus
	byName        map[string]*atomic.Int64
	subscriptions []eventbus.Subscription
	muted         atomic.Bool
}

// watch returns a function that gives the count so far. It is called before subscribe.
func (c *eventCounts) watch(name string) func() int64 {
	if c.byName == nil {
		c.byName = map[string]*atomic.Int64{}
	}
	if c.byName[name] == nil {
		c.byName[name] = new(atomic.Int64)
	}
	return func() int64 {
		c.bus.Wait()
		return c.byName[name].Load()
	}
}

func (c *eventCounts) subscribe(bus *eventbus.Bus) error {
	c.bus = bus
	for name, count := range c.byName {
		sub, err := bus.SubscribeNamed(name, func(any) {
			if !c.muted.Load() {
				count.Add(1)
			}
		})
		if err != nil {
			return err
		}
		c.subscriptions = append(c.subscriptions, sub)
	}
	return nil
}

// without calls f and does not count what it publishes.
func (c *eventCounts) without(f func() error) error {
	if len(c.byName) == 0 {
		return f()
	}
	c.bus.Wait()
	c.muted.Store(true)
	defer c.muted.Store(false)
	defer c.bus.Wait()
	return f()
}

func (c *eventCounts) cancel() {
	for _, sub := range c.subscriptions {
		sub.Cancel()
	}
}
