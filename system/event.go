package system

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama/diorama/internal/base/option"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/schedule"
)

// On subscribes the system to events of type E, which it hears while its scene
// runs. A paused scene hears only [Render] and the lifecycle events of scenes
// and entities. A subscription made after Setup ends when the scene restarts.
func On[E any](c *Context, handle func(E), opts ...Option) {
	m := c.member()
	host, event := m.Host(), reflect.TypeFor[E]()
	own := option.Apply(schedule.Options{}, opts)
	isTick := event == reflect.TypeFor[Computation]()
	switch {
	case host.Hub().Parallel():
		own.Err = ErrParallel
	case handle == nil:
		own.Err = fmt.Errorf("its handler: %w", schedule.ErrInvalid)
	case own.Every > 0 && !isTick:
		own.Err = fmt.Errorf("%w: Every applies only to Computation", ErrOption)
	}
	if own.Err != nil {
		c.Fail(fmt.Errorf("subscribing to %v: %w", event, own.Err))
		return
	}

	reach := host.Reach[event]
	for _, o := range []*schedule.Options{&own, m.Options()} {
		if o == &own || reach != schedule.Always {
			for _, condition := range slices.Backward(o.If) {
				handle = when(condition, handle)
			}
		}
		if every := uint64(o.Every); isTick && every > 1 {
			handle = when(func() bool { return c.Ticks()%every == 0 }, handle)
		}
	}
	if event == reflect.TypeFor[Render]() && host.World.Auditor().Enabled() {
		handle = harmless(c, handle)
	}
	m.Subscribe(dispatch.TopicOf[E](host.Hub()).Handler(m.Owner(), handle), reach, &own)
}

func when[E any](condition func() bool, handle func(E)) func(E) {
	return func(e E) {
		if condition() {
			handle(e)
		}
	}
}

// harmless fails the game if a handler changes its state.
func harmless[E any](c *Context, handle func(E)) func(E) {
	return func(e E) {
		hash := c.member().Host().Hash
		before := hash()
		if handle(e); hash() != before {
			c.Fail(fmt.Errorf("%w, but this handler changed a component, a resource or a scene's state", ErrRendering))
		}
	}
}

// Emit publishes an event that other scenes' systems do not hear. Subscribers and systems that belong to no scene do.
func Emit[E any](c *Context, e E) {
	dispatch.TopicOf[E](c.member().Host().Hub()).Publish(e, c.member().Owner())
}
