package ability

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
)

// audience says which scenes receive an entity's events.
type audience struct {
	c         *system.Context // the system that publishes
	allScenes bool            // every running scene, rather than only the scene of c
}

// audienceOf returns the audience for the entities on a clock. It is the scene of c
// alone if the entities are in only that scene, or in none.
func (s *timerState) audienceOf(c *system.Context, clock int32) audience {
	return audience{c: c, allScenes: clock != stoppedClock && !slices.Equal(s.Clocks[clock].Scenes, []string{c.Scene()})}
}

func publish[E any](to audience, e E) {
	if to.allScenes {
		eventbus.Publish(to.c.Bus(), e)
	} else {
		system.Emit(to.c, e)
	}
}

// timerEvents is the resource that holds the events which the running [Timers] of one type will publish.
type timerEvents[E any] struct {
	Events []E // by countdown.EventIndex
	// Type equals the Type of the [eventPool] that allocates the indexes. Loading a save in which E had
	// another name leaves the old name in both, which lets the two be matched. Saves of format 1 lack it.
	Type string `entity:"unhashed"`
}

// take returns an event and zeroes its element, so that the state keeps nothing of a timer that has ended.
func (t *timerEvents[E]) take(index int32) (e E) {
	e, t.Events[index] = t.Events[index], e
	return e
}

func (t *timerEvents[E]) publishFor(to audience, d countdown) {
	if d.Every == 0 { // the timer does not repeat
		publish(to, t.take(d.EventIndex))
		return
	}
	e, err := entity.Copy(t.Events[d.EventIndex]) // handlers may change what they are given
	if to.c.Fail(err); err == nil {
		publish(to, e)
	}
}

func (t *timerEvents[E]) loadedAs() (typeName string, count int) { return t.Type, len(t.Events) }

func (t *timerEvents[E]) setType(name string) { t.Type = name }

// anyTimerEvents is a *[timerEvents] of any event type. The system needs it because a countdown knows its type only by name.
type anyTimerEvents interface {
	// publishFor publishes the event of a countdown that has just ended.
	publishFor(audience, countdown)
	// loadedAs returns Type and the length of Events, by which migration finds the [eventPool] that indexes these events.
	loadedAs() (typeName string, count int)
	setType(name string)
}

// eventRegistry finds the events of each type that [NewTimers] was called for, by the type's name. All of a game's
// scenes share one, so that a timer can follow its entity into a scene whose systems never mention the type.
type eventRegistry struct{ byName map[string]anyTimerEvents }

// add registers a type's events. It reports false if another type has the name.
func (r *eventRegistry) add(typeName string, events anyTimerEvents) bool {
	if known := r.byName[typeName]; known != nil {
		return known == events
	}
	if r.byName == nil {
		r.byName = map[string]anyTimerEvents{}
	}
	r.byName[typeName] = events
	return true
}
