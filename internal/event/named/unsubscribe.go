package named

import (
	"reflect"
	"sync"
	"time"

	"github.com/asaskevich/EventBus"
)

// handlerTypes gives each live connection a function type of its own, for its handlers on the remote bus.
//
// The library's Unsubscribe finds a handler by its type and the address of its code, so it cannot tell
// two closures apart, and could remove another connection's. The types are func(...any) [n]struct{},
// for different values of n.
var handlerTypes typePool

// typePool makes such types, and reuses them because package reflect never frees one.
type typePool struct {
	mu   sync.Mutex
	made int
	free []reflect.Type
}

func (p *typePool) take() reflect.Type {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.free) > 0 {
		return popFront(&p.free)
	}
	p.made++
	result := reflect.ArrayOf(p.made, reflect.TypeFor[struct{}]())
	return reflect.FuncOf([]reflect.Type{reflect.TypeFor[[]any]()}, []reflect.Type{result}, true)
}

func (p *typePool) put(t reflect.Type) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free = append(p.free, t)
}

// newHandler returns a function of one of the pool's types that passes its arguments to handle.
func newHandler(t reflect.Type, handle func(args []any)) any {
	result := []reflect.Value{reflect.Zero(t.Out(0))}
	return reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value {
		handle(in[0].Interface().([]any))
		return result
	}).Interface()
}

// unsubscribeRemote takes a connection's handlers, keyed by event name, off the remote bus, and returns
// their type to the pool. The caller may itself be a handler on that bus, and so hold its lock. Another
// goroutine therefore does the work, and the wait for it is bounded.
func unsubscribeRemote(remote EventBus.Bus, handlers map[string]any, t reflect.Type) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		for name, handler := range handlers {
			_ = remote.Unsubscribe(name, handler) // it fails only if the name has no handler left
		}
		handlerTypes.put(t)
	}()
	select {
	case <-done:
	case <-time.After(100 * time.Millisecond):
	}
}
