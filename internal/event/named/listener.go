package named

import (
	"fmt"
	"reflect"
	"runtime/debug"
	"sync/atomic"

	"github.com/diorama/diorama/internal/base/recovered"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// Options are what a subscriber asks for.
type Options struct {
	Once bool // end with the first event
	Skip bool // miss events rather than make the game wait
}

// listener is a subscriber by name.
type listener struct {
	bus       *Bus
	name      string
	route     *route
	lane      *lane
	call      func(event any)
	once      bool
	cancelled atomic.Bool
	// heard is the serial of the last parcel that it heard, or that was sent
	// before it subscribed. After that only its lane's goroutine uses it.
	heard uint64

	connected any // the program's bus, if it forwards to one
}

// SubscribeNamed has fn called with each event exposed under name, off the
// game's goroutine. Any goroutine may call it, and the function that it returns.
func (b *Bus) SubscribeNamed(name string, fn any, terms Options) (cancel func(), err error) {
	r, err := b.route(name)
	if err != nil {
		return nil, err
	}
	f := reflect.ValueOf(fn)
	if !accepts(f, r.typ) {
		return nil, fmt.Errorf("subscribe to %q: %w: got %T, want a func(%s) or func(any) that is not nil", name, ErrWrongType, fn, r.typ)
	}
	l := &listener{bus: b, name: name, route: r, lane: &b.out.ordered, once: terms.Once}
	l.call = func(e any) { f.Call([]reflect.Value{reflect.ValueOf(e)}) }
	if terms.Skip {
		l.lane = &lane{skips: true}
	}
	if err := b.out.add(l); err != nil {
		return nil, err
	}
	return l.cancel, nil
}

func accepts(f reflect.Value, event reflect.Type) bool {
	if f.Kind() != reflect.Func || f.IsNil() {
		return false
	}
	t := f.Type()
	return t.NumIn() == 1 && t.NumOut() == 0 && !t.IsVariadic() && event.AssignableTo(t.In(0))
}

func (l *listener) cancel() {
	if !l.cancelled.Swap(true) {
		l.bus.out.remove(l)
	}
}

// receive is the listener's handler on its lane's library bus.
func (l *listener) receive(p *parcel) {
	if p.serial <= l.heard || p.origin == l || l.cancelled.Load() {
		return
	}
	l.heard = p.serial
	if l.once {
		l.cancel()
	}
	defer func() {
		if r := recover(); r != nil {
			panicked := recovered.Panic{Value: r}
			l.fail(fmt.Errorf("subscriber to %q: %w", l.name, panicked.Err()), debug.Stack())
		}
	}()
	l.call(l.route.copy(p.event))
}

func (l *listener) fail(err error, stack []byte) {
	l.bus.in.fail(&dispatch.Failure{Event: l.route.typ.String(), Stack: string(stack), Err: err})
}
