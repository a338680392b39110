package motion

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/once"
	"github.com/diorama/diorama/transform"
)

// External is the component that marks an entity which another system integrates, such as
// a character body. Motion neither accelerates nor moves it, so that system is free to
// use its [Velocity] and [Gravity]. Tweens still apply. See [Claim] for the one exception.
type External struct{}

// Claim says that a system integrates the [External] entities with a component C for which has
// returns true. They must be in the system's scene, as those of a cache are.
//
// On a tick on which no running system claims such an entity, because the system's
// scene is not running or the system is disabled, motion moves it by its Velocity and Gravity.
//
// Call it in Setup, with the options of the handler that integrates. A system that is enabled
// in the middle of a tick may find that motion has moved an entity already, which moved reports.
func Claim[C any](c *system.Context, has func(entity.ID) bool, opts ...system.Option) (moved func(id entity.ID, tick uint64) bool) {
	markers, component := entity.Transient[claimMarkers](c.World()), entity.Of[C](c.World())
	if known := entity.Transient[claimMarker[C]](c.World()); !*known {
		*known, *markers = true, append(*markers, func(id entity.ID) bool {
			_, ok := component.Value(id)
			return ok
		})
	}
	claims, taken := once.SceneListOf[claim](c), once.SceneListOf[takeover](c)
	system.On(c, func(e system.Began) { claims.Add(e.Tick, c.Scene(), has) }, opts...)
	return func(id entity.ID, tick uint64) bool {
		return taken.Any(tick, id, func(t takeover) bool { return t.Has(id) }) && !claimed(claims, tick, id)
	}
}

type (
	// claim reports whether a running system integrates an entity.
	claim func(entity.ID) bool
	// claimMarkers has a test for each component C of the game's claims.
	claimMarkers []func(entity.ID) bool
	// claimMarker says that C is among those.
	claimMarker[C any] bool
	// takeover is the cache of a motion system that has moved its unclaimed entities.
	takeover = *once.Cache[externals]
)

func claimed(claims *once.SceneList[claim], tick uint64, id entity.ID) bool {
	return claims.Any(tick, id, func(has claim) bool { return has(id) })
}

// externals only reads, so that claimed entities do not count as written.
type externals struct {
	ID      []entity.ID
	Gravity []Gravity `cache:"read,optional"`
	_       []transform.Transform2d
	_       []Velocity
	_       []External
}

// unclaimed moves the External entities whose own system is not running.
type unclaimed struct {
	cache     *once.Cache[externals]
	claims    *once.SceneList[claim]
	markers   *claimMarkers
	transform entity.Access[transform.Transform2d]
	velocity  entity.Access[Velocity]
	// began is the last tick whose start motion heard. If motion was enabled later in a tick, the
	// claiming system may have been too, and has then had no chance to make its claim.
	began uint64
}

func newUnclaimed(c *system.Context, phase system.Option) *unclaimed {
	w := c.World()
	u := &unclaimed{
		cache: once.NewCache[externals](c), claims: once.SceneListOf[claim](c), markers: entity.Transient[claimMarkers](w),
		transform: entity.Of[transform.Transform2d](w), velocity: entity.Of[Velocity](w),
	}
	system.On(c, func(e system.Began) { u.began = e.Tick }, phase)
	system.On(c, func(system.Restored) { u.began = 0 })
	return u
}

func (u *unclaimed) move(e system.Computation) {
	if u.began != e.Tick || !u.cache.Begin(e.Tick) {
		return
	}
	for batch := range u.cache.Batches() {
		first := batch.ID[0] // a batch's entities have the same components, and are in the same systems
		if claimed(u.claims, e.Tick, first) || u.cache.Done(batch.ID) ||
			!slices.ContainsFunc(*u.markers, func(has func(entity.ID) bool) bool { return has(first) }) {
			continue
		}
		for i, id := range batch.ID {
			velocity, pose := u.velocity.Get(id), u.transform.Get(id)
			if batch.Gravity != nil {
				velocity.Linear = batch.Gravity[i].Apply(velocity.Linear, e.Delta)
			}
			moved := []transform.Transform2d{*pose}
			move2d(moved, []Velocity{*velocity}, e.Delta)
			*pose = moved[0]
		}
	}
}
