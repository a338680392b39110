package system

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/inline"
	"github.com/diorama/diorama/internal/base/option"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/event/journal"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/internal/schedule/scene"
)

// On subscribes the system to events of type E, which it hears while its scene
// runs. A paused scene hears only [Render] and the lifecycle events of scenes
// and entities. A subscription made after Setup ends when the scene restarts.
func On[E any](c *Context, handle func(E), opts ...Option) {
	if h, own := newHandler(c, handle, opts); h != nil {
		c.system().Subscribe(h, deliveryOf[E](), own)
	}
}

// newHandler returns a handler that obeys its own options and its system's, and the former.
// If an argument is bad, it fails the system and returns nil.
func newHandler[E any](c *Context, handle func(E), opts []Option) (*dispatch.Handler, *schedule.Options) {
	sys, r := c.system(), c.runtime()
	event, own := reflect.TypeFor[E](), option.Apply(schedule.Options{}, opts)
	isTick := event == reflect.TypeFor[Computation]()
	switch {
	case r.Dispatcher.Parallel():
		own.Err = ErrParallel
	case handle == nil:
		own.Err = fmt.Errorf("its handler: %w", schedule.ErrInvalid)
	case own.Every > 0 && !isTick:
		own.Err = fmt.Errorf("%w: Every applies only to Computation", ErrOption)
	}
	if own.Err != nil {
		c.Fail(fmt.Errorf("subscribing to %v: %w", event, own.Err))
		return nil, nil
	}

	if own.Hearing = cmp.Or(own.Hearing, sys.Options().Hearing); sys.IsObserver() {
		if handle = runLocally(sys, handle); !sys.IsInEveryRun() {
			own.Hearing = cmp.Or(own.Hearing, journal.Deduplicated)
		}
	}
	// The conditions go around this wrapper, so that they are tested when an event is published, however late it is heard.
	if own.Hearing != journal.EveryRun {
		handle = dispatch.Outside(r.Dispatcher, sys.Owner(), own.Hearing, handle)
	}

	// Wrap the handler in its own conditions, and then in its system's.
	// The outermost wrapper is tested first, so each list of conditions is wrapped backwards.
	delivery := deliveryOf[E]()
	for _, o := range []*schedule.Options{&own, sys.Options()} {
		if o == &own || delivery != schedule.Always { // a system's If must not make it miss a restore
			for _, condition := range slices.Backward(o.If) {
				handle = onlyIf(condition, handle)
			}
		}
		if every := uint64(o.Every); isTick && every > 1 {
			handle = onlyIf(func() bool { return c.Ticks()%every == 0 }, handle)
		}
	}
	if event == reflect.TypeFor[Render]() && r.World.Auditor().Enabled() {
		handle = failIfStateChanges(c, handle)
	}
	return dispatch.TopicOf[E](r.Dispatcher).Handler(sys.Owner(), handle), &own
}

// deliveryOf returns the states of a scene in which its systems receive events of type E.
func deliveryOf[E any]() schedule.Delivery {
	switch any((*E)(nil)).(type) {
	case *Restored, *scene.Renamed:
		return schedule.Always
	case *Render, *entity.Removed, *scene.Activated, *scene.Deactivated, *scene.Paused, *scene.Resumed, *scene.Transferred:
		return schedule.WhileActive
	}
	return schedule.WhileRunning
}

func onlyIf[E any](condition func() bool, handle func(E)) func(E) {
	return func(e E) {
		if condition() {
			handle(e)
		}
	}
}

// runLocally wraps a local system's handler of a simulated event, so that it runs under the local game's rules.
func runLocally[E any](observer *schedule.System, handle func(E)) func(E) {
	return func(e E) { observer.RunLocally(func() { handle(e) }) }
}

// failIfStateChanges wraps a Render handler so that the game fails if the handler changes the game's hash.
// Hashing is slow, so this is done only in an audited game, such as those of package gametest.
func failIfStateChanges[E any](c *Context, handle func(E)) func(E) {
	return func(e E) {
		before := c.runtime().Hash()
		if handle(e); c.runtime().Hash() != before {
			c.Fail(fmt.Errorf("%w, but this handler changed a component, a resource or a scene's state", ErrRendering))
		}
	}
}

// Emit publishes an event that other scenes' systems do not hear. Subscribers and systems that belong to no scene do.
func Emit[E any](c *Context, e E) {
	inline.Do(func() { dispatch.TopicOf[E](c.runtime().Dispatcher).Publish(e, c.system().Owner()) })
}

// This lets a game's package inline all of Emit; see package inline.
var _ = func(c *Context) { Emit(c, 0) }
