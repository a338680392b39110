package named

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/asaskevich/EventBus"
)

// link carries the events of one name both ways between a [Bus] and a remote bus, which is a program's
// own EventBus.Bus. On this side it is a subscriber, like those of [Bus.SubscribeNamed],
// and on the remote side it has a handler. "The library" below is asaskevich/EventBus.
type link struct {
	subscriber
	refused func(error)         // see Connect
	sending atomic.Pointer[any] // the event that send is publishing, until it comes back to receiveRemote
}

// Connect carries the named events both ways between b and remote. When b refuses an event from
// remote, the error goes to refused, or becomes b's failure if refused is nil.
func (b *Bus) Connect(remote EventBus.Bus, refused func(error), names []string) (cancel func(), err error) {
	if v := reflect.ValueOf(remote); v.Kind() != reflect.Pointer || v.IsNil() {
		return nil, fmt.Errorf("connect: %w: got %T, want a pointer to a bus, as EventBus.New returns", ErrWrongType, remote)
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("connect: %w: none is given", ErrName)
	}
	var links []*link
	var subscribers []*subscriber
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		t, err := b.lookUp(name)
		if err != nil {
			return nil, err
		}
		l := &link{refused: refused}
		l.subscriber = subscriber{bus: b, name: name, exposed: t, queue: &b.outbox.shared, call: l.send, remote: remote}
		links, subscribers = append(links, l), append(subscribers, &l.subscriber)
	}
	if err := b.outbox.add(subscribers...); err != nil {
		return nil, err
	}

	// The links now send. Give each its handler on the remote bus, so that it also receives.
	handlerType, handlers := takeHandlerType(), map[string]any{}
	cancel = sync.OnceFunc(func() {
		for _, l := range links {
			l.cancel()
		}
		unsubscribeRemote(remote, handlers, handlerType)
	})
	for _, l := range links {
		if b.outboundOnly[l.exposed.typ] {
			continue
		}
		handlers[l.name] = newHandler(handlerType, l.receiveRemote)
		if err := remote.Subscribe(l.name, handlers[l.name]); err != nil {
			cancel()
			return nil, fmt.Errorf("connect %q: %w", l.name, err)
		}
	}
	return cancel, nil
}

// send publishes one of the game's events on the remote bus.
func (l *link) send(event any) {
	l.sending.Store(&event)
	defer l.sending.Store(nil)
	l.remote.Publish(l.name, event)
}

// receiveRemote posts an event that was published on the remote bus. It runs under that bus's lock.
func (l *link) receiveRemote(args []any) {
	if l.cancelled.Load() {
		return
	}
	var err error
	if len(args) != 1 {
		err = fmt.Errorf("publish %q: %w: got %d arguments, want one %s", l.name, ErrWrongType, len(args), l.exposed.typ)
	} else if !l.isEcho(args[0]) {
		err = l.bus.publishNamed(l.name, args[0], &l.subscriber)
	}
	switch {
	case err == nil:
	case l.refused != nil:
		l.refused(err)
	default:
		l.fail(fmt.Errorf("from a connected bus: %w", err), nil)
	}
}

// isEcho reports whether event is the one that send is publishing, which must not be posted back.
// It is true at most once for each send.
//
// It compares the two words of the interface values, which the library passes on unchanged. An event
// that the program publishes meanwhile can have the same words only if it is equal. That event is then
// dropped and the echo is posted in its place, to the same effect.
func (l *link) isEcho(event any) bool {
	type words [2]unsafe.Pointer
	sent := l.sending.Load()
	return sent != nil && *(*words)(unsafe.Pointer(sent)) == *(*words)(unsafe.Pointer(&event)) &&
		l.sending.CompareAndSwap(sent, nil)
}

// Each live connection has a function type of its own for its handlers on the remote bus. The library's
// Unsubscribe finds a handler by its type and the address of its code, so it cannot tell two closures
// of one type apart, and could remove another connection's. The types are func(...any) [n]struct{}.
//
// handlerTypesInUse has a key for each n that is taken. Numbers are reused because package reflect never frees a type.
var handlerTypesInUse sync.Map

// takeHandlerType returns the free type with the lowest n. unsubscribeRemote frees it again.
func takeHandlerType() reflect.Type {
	for n := 1; ; n++ {
		if _, taken := handlerTypesInUse.LoadOrStore(n, true); !taken {
			result := reflect.ArrayOf(n, reflect.TypeFor[struct{}]())
			return reflect.FuncOf([]reflect.Type{reflect.TypeFor[[]any]()}, []reflect.Type{result}, true)
		}
	}
}

// newHandler returns a function of a type from takeHandlerType that passes its arguments to handle.
func newHandler(t reflect.Type, handle func(args []any)) any {
	result := []reflect.Value{reflect.Zero(t.Out(0))}
	return reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value {
		handle(in[0].Interface().([]any))
		return result
	}).Interface()
}

// unsubscribeRemote takes a connection's handlers, keyed by event name, off the remote bus, and frees
// their type. The caller may itself be a handler on that bus, and so hold its lock. Another
// goroutine therefore does the work, and the wait for it is bounded.
func unsubscribeRemote(remote EventBus.Bus, handlers map[string]any, t reflect.Type) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		for name, handler := range handlers {
			_ = remote.Unsubscribe(name, handler) // it fails only if the name has no handler left
		}
		handlerTypesInUse.Delete(t.Out(0).Len())
	}()
	select {
	case <-done:
	case <-time.After(100 * time.Millisecond):
	}
}
