package named

import (
	"reflect"
	"sync"
	"time"

	"github.com/asaskevich/EventBus"
)

// The library's Unsubscribe finds a handler by its type and the address of its code, so it cannot
// tell two closures apart. Each live connection therefore has a handler type of its own:
// func(...any) [n]struct{}, for an n that no other has.
var handlerTypes typePool

// typePool reuses the types, because package reflect never frees one.
type typePool struct {
	mu   sync.Mutex
	made int
	free []reflect.Type
}

func (p *typePool) take() reflect.Type {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.free) > 0 {
		return takeFirst(&p.free)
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

// unsubscribe takes handlers, by topic, off a program's bus. The caller may itself be a handler on
// that bus, and so hold its lock. So another goroutine does the work, and the wait for it is bounded.
func unsubscribe(bus EventBus.Bus, handlers map[string]any, t reflect.Type) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		for topic, handler := range handlers {
			_ = bus.Unsubscribe(topic, handler) // it fails only if the topic has no handler left
		}
		handlerTypes.put(t)
	}()
	select {
	case <-done:
	case <-time.After(100 * time.Millisecond):
	}
}
