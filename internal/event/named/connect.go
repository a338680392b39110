package named

import (
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/asaskevich/EventBus"
)

// link carries one name's events to and from a program's own bus.
type link struct {
	listener
	other   EventBus.Bus
	refused func(error)
	sending atomic.Pointer[any] // the event that is being published on other, until it has echoed
}

// Connect carries the named events both ways between b and other. What b
// refuses from other goes to refused, or if that is nil becomes b's failure.
func (b *Bus) Connect(other EventBus.Bus, refused func(error), names []string) (cancel func(), err error) {
	if v := reflect.ValueOf(other); v.Kind() != reflect.Pointer || v.IsNil() {
		return nil, fmt.Errorf("connect: %w: got %T, want a pointer to a bus, as EventBus.New returns", ErrWrongType, other)
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("connect: %w: none is given", ErrName)
	}
	var links []*link
	var listeners []*listener
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		r, err := b.route(name)
		if err != nil {
			return nil, err
		}
		k := &link{other: other, refused: refused}
		k.listener = listener{bus: b, name: name, route: r, lane: &b.out.ordered, call: k.send, connected: other}
		links, listeners = append(links, k), append(listeners, &k.listener)
	}
	if err := b.out.add(listeners...); err != nil {
		return nil, err
	}
	return subscribeLinks(other, links)
}

// subscribeLinks subscribes the links on the program's bus, and returns what cancels them all.
func subscribeLinks(other EventBus.Bus, links []*link) (cancel func(), err error) {
	handlerType, handlers := handlerTypes.take(), map[string]any{}
	var cancelled atomic.Bool
	cancel = func() {
		if cancelled.Swap(true) {
			return
		}
		for _, k := range links {
			k.cancel()
		}
		unsubscribe(other, handlers, handlerType)
	}
	for _, k := range links {
		if k.bus.outbound[k.route.typ] {
			continue
		}
		handlers[k.name] = newHandler(handlerType, k.arrive)
		if err := other.Subscribe(k.name, handlers[k.name]); err != nil {
			cancel()
			return nil, fmt.Errorf("connect %q: %w", k.name, err)
		}
	}
	return cancel, nil
}

func (k *link) send(event any) {
	k.sending.Store(&event)
	defer k.sending.Store(nil)
	k.other.Publish(k.name, event)
}

// arrive handles a publication on the other bus, under that bus's lock.
func (k *link) arrive(args []any) {
	if k.cancelled.Load() {
		return
	}
	var err error
	if len(args) != 1 {
		err = fmt.Errorf("publish %q: %w: got %d arguments, want one %s", k.name, ErrWrongType, len(args), k.route.typ)
	} else if !k.isEcho(args[0]) {
		err = k.bus.publishNamed(k.name, args[0], &k.listener)
	}
	switch {
	case err == nil:
	case k.refused != nil:
		k.refused(err)
	default:
		k.fail(fmt.Errorf("from a connected bus: %w", err), nil)
	}
}

// isEcho recognises the event that send published, once. It compares the two
// words of the interface values, which the library passes on unchanged. An
// event of the program's can have the same words only if it is equal, and
// then it takes the place of the echo.
func (k *link) isEcho(event any) bool {
	type words [2]unsafe.Pointer
	sent := k.sending.Load()
	return sent != nil && *(*words)(unsafe.Pointer(sent)) == *(*words)(unsafe.Pointer(&event)) &&
		k.sending.CompareAndSwap(sent, nil)
}
