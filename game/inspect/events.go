package inspect

import (
	"reflect"
	"slices"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/base/recovered"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/system"
)

const (
	eventsKept = 512
	// eventsOfAType is how many of one type are written down between two requests. The rest are only counted.
	eventsOfAType = 16
)

type event struct {
	Serial, Tick uint64
	Name, Text   string
}

type eventCount struct {
	Name  string
	Count uint64
}

// eventLog holds a game's latest events, whether or not they are exposed by name.
type eventLog struct {
	codec  yamlform.Codec
	latest [eventsKept]event // by serial
	serial uint64
	ears   []*ear
	types  int // how many of the hub's it has considered
}

// ear hears the events of one type.
type ear struct {
	eventCount
	log     *eventLog
	engine  *game.Engine
	handler *dispatch.Handler
	room    int
}

func (e *ear) Wants() bool {
	e.Count++
	return e.room > 0
}

func (e *ear) Receive(value any) {
	e.room--
	l := e.log
	l.serial++
	l.latest[l.serial%eventsKept] = event{l.serial, e.engine.Tick(), e.Name, l.describe(value)}
}

// describe writes an event on one line.
func (l *eventLog) describe(value any) (text string) {
	defer func() {
		if r := recover(); r != nil { // in the type's own MarshalText, say, which the game itself never calls
			text = (&recovered.Panic{Value: r}).Err().Error()
		}
	}()
	return l.codec.Format(value)
}

// listen makes room for more events, and starts to hear the types that the game has met since the last call.
func (l *eventLog) listen(g *game.Game) {
	hub := storeOf(g).Hub()
	for _, t := range hub.Types()[l.types:] {
		if t != reflect.TypeFor[system.Began]() && t != reflect.TypeFor[system.Computation]() && t != reflect.TypeFor[system.Render]() {
			e := &ear{eventCount: eventCount{Name: t.String()}, log: l, engine: g.Engine()}
			e.handler, l.ears = hub.Observe(t, e), append(l.ears, e)
		}
	}
	l.types = len(hub.Types())
	for _, e := range l.ears {
		e.room = eventsOfAType
	}
}

func (l *eventLog) deafen() {
	for _, e := range l.ears {
		e.handler.Detach()
	}
	l.ears, l.types = nil, 0
}

// since returns the events that are kept and come after a serial, oldest first.
func (l *eventLog) since(serial uint64) (events []event) {
	for s := l.serial; s > serial && len(events) < eventsKept; s-- {
		events = append(events, l.latest[s%eventsKept])
	}
	slices.Reverse(events)
	return events
}

func (l *eventLog) counts() (counts []eventCount) {
	for _, e := range l.ears {
		if e.Count > 0 {
			counts = append(counts, e.eventCount)
		}
	}
	return counts
}
