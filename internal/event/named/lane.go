package named

import (
	"slices"

	"github.com/asaskevich/EventBus"
)

// lane is a queue of parcels, with a goroutine for as long as it holds any.
// Its fields are under the outbox's lock.
type lane struct {
	skips     bool
	queue     []*parcel
	current   *parcel // the one that listeners are hearing
	listeners roster
	hearing   map[string]int // how many listeners each name has
	// library calls the listeners. When their list changes it is dropped and
	// built anew, because its Unsubscribe cannot tell two listeners apart, and
	// its lock is held while one runs.
	library EventBus.Bus
}

func (ln *lane) add(l *listener) {
	if ln.hearing == nil {
		ln.hearing = map[string]int{}
	}
	ln.hearing[l.name]++
	ln.listeners.add(l)
	ln.library = nil
}

// remove also drops the parcels that only l was waiting for.
func (ln *lane) remove(l *listener) {
	if ln.listeners.leave() {
		ln.library = nil
	}
	if ln.hearing[l.name]--; ln.hearing[l.name] == 0 {
		ln.queue = slices.DeleteFunc(ln.queue, func(p *parcel) bool { return p.name == l.name })
	}
}

func (o *outbox) start(ln *lane) {
	if _, running := o.running[ln]; running {
		return
	}
	if o.running == nil {
		o.running = map[*lane]struct{}{}
	}
	o.running[ln] = struct{}{}
	go o.drain(ln, nil)
}

// drain empties the lane, beginning with an unfinished parcel if there is one.
func (o *outbox) drain(ln *lane, unfinished *parcel) {
	defer func() {
		if unfinished != nil { // a listener called runtime.Goexit, as t.Fatal does
			go o.drain(ln, unfinished)
		}
	}()
	for {
		var library EventBus.Bus
		if unfinished, library = o.next(ln, unfinished); unfinished == nil {
			return
		}
		library.Publish(unfinished.name, unfinished)
		unfinished = nil
	}
}

// next returns the parcel to work on. With none left, the lane stops running.
func (o *outbox) next(ln *lane, unfinished *parcel) (*parcel, EventBus.Bus) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.changed.Broadcast()
	ln.current = unfinished
	if ln.current == nil {
		if len(ln.queue) == 0 {
			delete(o.running, ln)
			return nil, nil
		}
		ln.current = takeFirst(&ln.queue)
	}
	if ln.library == nil {
		ln.library = EventBus.New()
		for _, l := range ln.listeners.all {
			_ = ln.library.Subscribe(l.name, l.receive) // it refuses only what is not a function
		}
	}
	return ln.current, ln.library
}
