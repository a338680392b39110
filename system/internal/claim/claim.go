// Package claim decides which system moves a character body in a tick: collision if a running
// collision system has the body, and otherwise motion. Each of the two claims its bodies once a tick.
//
// The motion.External marker cannot decide that. It is saved and copied like
// any component, so a body keeps it even when no collision system runs.
package claim

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/once"
)

// IsBody reports whether an entity has a collision.Body. Motion cannot import collision, so
// collision sets this as the program starts. A program without that package has no bodies.
var IsBody = func(*entity.World, entity.ID) bool { return false }

// These key the two lists of claims. A claim is a function that reports whether one scene's system has an entity.
type (
	byCollision struct{}
	byMotion    struct{}
)

// Claims is one system's handle on the game's claims of the current tick.
type Claims struct {
	scene     string
	collision *once.SceneList
	motion    *once.SceneList
}

// Of returns a system's handle. Call it in Setup.
func Of(c *system.Context) Claims {
	return Claims{c.Scene(), once.SceneListOf[byCollision](c), once.SceneListOf[byMotion](c)}
}

// ForCollision claims the bodies of the system's scene for which has returns true. Call it as the tick begins.
func (c Claims) ForCollision(tick uint64, has func(entity.ID) bool) {
	c.collision.Add(tick, c.scene, has)
}

// ForMotion records that motion has moved the bodies of its scene for which has returns true, unless they were claimed already.
func (c Claims) ForMotion(tick uint64, has func(entity.ID) bool) { c.motion.Add(tick, c.scene, has) }

// Claimed reports whether any system has claimed a body in this tick.
func (c Claims) Claimed(tick uint64, id entity.ID) bool {
	return c.collision.Has(tick, id) || c.motion.Has(tick, id)
}

// MovedByMotion reports whether motion has moved a body in this tick. That can be so for
// a body of a collision system which was enabled in the middle of the tick, and has claimed nothing.
func (c Claims) MovedByMotion(tick uint64, id entity.ID) bool {
	return c.motion.Has(tick, id) && !c.collision.Has(tick, id)
}
