package motion

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/claim"
	"github.com/diorama/diorama/transform"
)

// External is the component that marks an entity which another system integrates. Motion neither
// accelerates nor moves it, so that system is free to use its [Velocity] and [Gravity]. Tweens still apply.
//
// The exception is a collision.Body, which the collision system marks. On a tick on
// which no running collision system has the body, motion moves it despite the marker.
type External struct{}

// externalView matches the [External] entities that could be character bodies.
// It has no writable column, so that the entities which motion leaves alone do not count as changed.
type externalView struct {
	ID      []entity.ID
	Gravity []Gravity `cache:"read,optional"`
	_       []transform.Transform2d
	_       []Velocity
	_       []External
}

// newBodyFallback returns a function to call on each tick. It applies gravity and velocity, with no collision,
// to the character bodies that no running collision system has claimed. See package claim.
func newBodyFallback(c *system.Context, phase system.Option) func(system.Computation) {
	w, cache, claims := c.World(), system.NewCache[externalView](c), claim.Of(c)
	has, transforms, velocities := cache.Has, entity.Of[transform.Transform2d](w), entity.Of[Velocity](w)
	// began is the tick of the last Began event. If this system missed the current tick's, it was enabled in mid-tick.
	// Collision may have been too, and has then had no chance to claim its bodies, so no body is moved on that tick.
	var began uint64
	system.On(c, func(e system.Began) { began = e.Tick }, phase)
	system.On(c, func(system.Restored) { began = 0 })
	return func(e system.Computation) {
		if began != e.Tick || cache.Len() == 0 {
			return
		}
		for batch := range cache.Batches() {
			// A batch's entities have the same components and are in the same systems, so the first stands for all.
			if first := batch.ID[0]; claims.Claimed(e.Tick, first) || !claim.IsBody(w, first) {
				continue
			}
			for i, id := range batch.ID {
				velocity, local := velocities.Get(id), transforms.Get(id)
				if batch.Gravity != nil {
					velocity.Linear = batch.Gravity[i].Apply(velocity.Linear, e.Delta)
				}
				// move2d works on batches, so give it a batch of one.
				moved := []transform.Transform2d{*local}
				move2d(moved, []Velocity{*velocity}, e.Delta)
				*local = moved[0]
			}
		}
		claims.ForMotion(e.Tick, has)
	}
}
