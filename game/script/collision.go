package script

import (
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/debug"
)

// collisionNames are those of colliders, bodies and their debug drawing.
func collisionNames() []Option {
	return []Option{
		System(collision.System),
		System(debug.System),
		Event[collision.Entered]("Entered"),
		Event[collision.Exited]("Exited"),
		Event[collision.Landed]("Landed"),
		Event[collision.HitWall]("HitWall"),
		Event[collision.HitCeiling]("HitCeiling"),
	}
}
