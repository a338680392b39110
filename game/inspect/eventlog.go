package inspect

import (
	"reflect"
	"slices"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/system"
)

const (
	eventLogSize = 512
	// maxEventsPerType is how many events of one type are logged between two polls. The rest are only counted.
	maxEventsPerType = 16
)

type loggedEvent struct {
	Serial     uint64 // its number in the log, from 1
	Tick       uint64
	Name, Text string // of its type, and its value
}

type eventCount struct {
	Name  string
	Count uint64
}

// eventLog holds a game's latest events for the [monitor], whether or not they are exposed by name.
type eventLog struct {
	codec      yamlform.Codec
	ring       [eventLogSize]loggedEvent // indexed by serial number, modulo its size
	lastSerial uint64
	observers  []*eventObserver
	typesSeen  int // how many of the dispatcher's event types observe has been through
}

// eventObserver is the [dispatch.Observer] that counts and logs the events of one type.
type eventObserver struct {
	eventCount
	log     *eventLog
	engine  *game.Engine
	handler *dispatch.Handler
	quota   int // how many more events it may log before the next poll
}

// Wants is called once for each event, so it also counts them.
func (o *eventObserver) Wants() bool {
	o.Count++
	return o.quota > 0
}

func (o *eventObserver) Receive(event any) {
	o.quota--
	var text string
	// Formatting may panic in the type's own MarshalText, say, which the game itself never calls.
	if err := catchPanic(func() error { text = o.log.codec.Format(event); return nil }); err != nil {
		text = err.Error()
	}
	o.log.lastSerial++
	o.log.ring[o.log.lastSerial%eventLogSize] = loggedEvent{o.log.lastSerial, o.engine.Tick(), o.Name, text}
}

// observe attaches an observer to each type of event that is new since the last call, and refills every quota.
// It leaves out the engine's own events, which come with every tick or frame.
func (l *eventLog) observe(g *game.Game) {
	dispatcher := worldOf(g).Dispatcher()
	for _, t := range dispatcher.Types()[l.typesSeen:] {
		if t != reflect.TypeFor[system.Began]() && t != reflect.TypeFor[system.Computation]() && t != reflect.TypeFor[system.Render]() {
			o := &eventObserver{eventCount: eventCount{Name: t.String()}, log: l, engine: g.Engine()}
			o.handler, l.observers = dispatcher.Observe(t, o), append(l.observers, o)
		}
	}
	l.typesSeen = len(dispatcher.Types())
	for _, o := range l.observers {
		o.quota = maxEventsPerType
	}
}

// detach removes the observers, with their counts. The logged events stay.
func (l *eventLog) detach() {
	for _, o := range l.observers {
		o.handler.Detach()
	}
	l.observers, l.typesSeen = nil, 0
}

// since returns the events after a serial number that are still in the log, oldest first.
func (l *eventLog) since(serial uint64) (events []loggedEvent) {
	for s := l.lastSerial; s > serial && len(events) < eventLogSize; s-- {
		events = append(events, l.ring[s%eventLogSize])
	}
	slices.Reverse(events)
	return events
}

func (l *eventLog) counts() (counts []eventCount) {
	for _, o := range l.observers {
		if o.Count > 0 {
			counts = append(counts, o.eventCount)
		}
	}
	return counts
}
