package collision

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
)

// DefaultMaxSlope is the steepest floor of a [Body] that names none: 50°, in radians.
const DefaultMaxSlope = 0.87266463

// Body is the component of a character that moves by its motion.Velocity and
// motion.Gravity, and slides along the solid colliders that it meets instead of
// entering them. The entity also needs a Transform2d, a Velocity and a
// [Collider]. The zero value suits a platformer.
//
// Solids also stop a body that a tween or a parent carries. Writing its position teleports it.
// Which side of a solid a body is on is judged by the centre of its thickest part. Solids stop
// that centre when a change of scale, rotation or shape moves it, as mirroring does to a collider with an offset.
//
// A body that is in several running scenes moves once a tick, among the solids of all of them, and the first
// of them hears its events. On a tick on which no collision system has it, motion moves it and nothing stops it.
type Body struct {
	// TopDown makes every surface a wall, for a game seen from above.
	TopDown bool
	// Up points away from floors, in the world. Zero, which is no direction, means +Y.
	Up mgl32.Vec2
	// MaxSlope is the steepest floor, in radians, below a right angle. At 0 only level
	// ground is a floor. Left out, it is [DefaultMaxSlope].
	MaxSlope optional.Float `unit:"radians"`
	// Drop lets it fall through one-way platforms for as long as it is set.
	Drop bool

	// Floor, Wall and Ceiling are what it touched in its last move. The system writes them.
	// A body that rests between two surfaces which are too steep to stand on has one of them as its Floor, with Up as the Normal.
	Floor, Wall, Ceiling Touch
	// Crushed says that it had no room in its last move: a moving solid squeezed it against something
	// else, or it is inside a solid and can reach no free place. The system writes it.
	//
	// A squeezed body is put in a free place within twice its own diagonal, if it can reach one without passing
	// through a solid. A body that is spawned or teleported into a solid, or has one spawned or teleported
	// onto it, goes to the nearest such place however far that is, and is crushed only if there is none.
	Crushed bool
	// Footing belongs to the system.
	Footing Footing
}

// OnFloor reports whether the body ended its last move standing.
func (b Body) OnFloor() bool { return b.Floor.Other != 0 }

// OnWall reports whether the body's last move was against a wall.
func (b Body) OnWall() bool { return b.Wall.Other != 0 }

// OnCeiling reports whether the body's last move was against a ceiling.
func (b Body) OnCeiling() bool { return b.Ceiling.Other != 0 }

// Touch is a surface that a [Body] is against. The zero value is none.
type Touch struct {
	Other entity.ID
	// Point is where they met, and Normal points out of the surface there, with length 1. Both are in the world.
	Point, Normal mgl32.Vec2
}

// Footing is what a [Body] remembers of its last move. It is exported so that it can be saved.
type Footing struct {
	// Known is false until the first move.
	Known bool
	// Position is where the move left the body. If it is elsewhere now, the game has put it there.
	Position mgl32.Vec2
	// Anchor is the same place in the floor's own space.
	Anchor [2]float64
	// Passing says that the body was partly through a one-way platform.
	Passing bool
}

// Landed is emitted when a [Body] that was not on a floor ends its move on one.
type Landed struct {
	ID, Other entity.ID
	Normal    mgl32.Vec2
	// Velocity is the body's before it landed.
	Velocity mgl32.Vec2
}

// HitWall is emitted when a [Body] comes against a wall that it was not against in the tick before.
type HitWall Landed

// HitCeiling is emitted when a [Body] comes against a ceiling that it was not against in the tick before.
type HitCeiling Landed

// check validates all that a move reads: the body's fields, its velocity and its shape.
func (b *Body) check(v *motion.Velocity, shape *Shape) error {
	for i := range shape.partCount() {
		if part := shape.primitive(i); isBareSegment(&part) {
			return fmt.Errorf("%w: a body's segment needs a radius, or it would slip through seams", ErrShape)
		}
	}
	if !inRange(v.Linear[0], v.Linear[1], v.Angular) {
		return fmt.Errorf("%w: the body's velocity %v must be finite and within %g", ErrRange, *v, MaxCoordinate)
	}
	return b.Validate()
}

func isBareSegment(part *narrowphase.Primitive) bool {
	return len(part.Points) == 2 && part.Radius == 0
}

// Validate returns the [ErrRange] with which the body's own fields would fail a game, or nil.
func (b Body) Validate() error {
	switch slope := b.MaxSlope.Or(DefaultMaxSlope); {
	case !inRange(b.Up[:]...):
		return fmt.Errorf("%w: the body's Up, %v, must be finite", ErrRange, b.Up)
	case !(slope >= 0 && slope < math.Pi/2):
		return fmt.Errorf("%w: the body's MaxSlope, %v, must be in radians, from 0 to less than a right angle", ErrRange, b.MaxSlope)
	}
	return nil
}
