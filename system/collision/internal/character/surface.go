package character

import (
	"cmp"
	"math"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/transform/fmath"
)

// Side is what a surface is to a body, as its normal decides.
type Side uint8

// The sides.
const (
	Floor Side = iota
	Wall
	Ceiling
)

// surfaceRules sorts surfaces into floors, walls and ceilings, and says what each does to a move that runs into it.
// Every normal here has length 1, and points out of the surface.
type surfaceRules struct {
	up          spatial.Vec64 // has length 1
	minFloorCos float64       // the cosine of the steepest floor: the least that its normal may point up
	topDown     bool          // every surface is a wall
	maxSlope    float32       // what minFloorCos was computed from
}

func (s *surfaceRules) set(body *Body) {
	s.up, s.topDown = spatial.Vec64{Y: 1}, body.TopDown
	if !body.Up.IsZero() {
		s.up = cmp.Or(body.Up.Unit(), s.up)
	}
	if s.minFloorCos == 0 || s.maxSlope != body.MaxSlope { // one body after another has the same MaxSlope, and a cosine is slow
		s.maxSlope = body.MaxSlope
		s.minFloorCos = max(float64(fmath.Cos(body.MaxSlope))-1e-5, 1e-3) // the allowance makes a slope of exactly MaxSlope a floor
	}
}

// uprightTolerance is how far a wall's normal may point up or down before the wall counts as slanted.
const uprightTolerance = 1e-6

func (s *surfaceRules) sideOf(normal spatial.Vec64) Side {
	switch height := normal.Dot(s.up); {
	case s.topDown || math.Abs(height) < s.minFloorCos:
		return Wall
	case height > 0:
		return Floor
	}
	return Ceiling
}

// deflect returns what remains of a move v after it hits a surface. A floor removes only the downward part, so that a body
// neither slips nor slows on a slope. A ceiling removes the upward part, so that it ends a jump. Running
// at a steep slope neither lifts the body nor slows its fall.
func (s *surfaceRules) deflect(v, normal spatial.Vec64) spatial.Vec64 {
	rise := v.Dot(s.up)
	switch side := s.sideOf(normal); {
	case side == Floor:
		return v.Sub(s.up.Mul(min(rise, 0)))
	case side == Ceiling:
		v = v.Sub(s.up.Mul(max(rise, 0)))
	case s.runsAtSteepSlope(v, normal):
		v = s.up.Mul(rise)
	}
	return v.Sub(normal.Mul(min(v.Dot(normal), 0)))
}

// deflectVelocity is deflect for the body's velocity. Where the game drives the body into a slanted wall,
// by running or jumping, the velocity changes as at an upright wall. It would otherwise gain a
// sideways part, which would either last, or be overwritten by the game and take the fall with it.
func (s *surfaceRules) deflectVelocity(v, normal spatial.Vec64) spatial.Vec64 {
	rise := v.Dot(s.up)
	jumpsAtOverhang := !s.topDown && s.sideOf(normal) == Wall && normal.Dot(s.up) < -uprightTolerance && rise > 0
	switch {
	case !jumpsAtOverhang && !s.runsAtSteepSlope(v, normal):
		return s.deflect(v, normal)
	case s.runsAt(v, normal):
		return s.up.Mul(rise)
	}
	return v
}

// runsAt reports whether the horizontal part of v goes towards a surface.
func (s *surfaceRules) runsAt(v, normal spatial.Vec64) bool {
	across := s.up.Perp()
	return float64(v.Dot(across)*normal.Dot(across)) < 0
}

// runsAtSteepSlope is runsAt for a surface that faces upwards, and is too steep to be a floor.
func (s *surfaceRules) runsAtSteepSlope(v, normal spatial.Vec64) bool {
	return !s.topDown && normal.Dot(s.up) > uprightTolerance && s.sideOf(normal) == Wall && v.Dot(normal) < 0 && s.runsAt(v, normal)
}

// climb lifts a move that would go into a floor until it runs along that floor. It returns any other move as it is.
func (s *surfaceRules) climb(v, normal spatial.Vec64) spatial.Vec64 {
	if into := v.Dot(normal); into < 0 && s.sideOf(normal) == Floor {
		return v.Sub(s.up.Mul(into / normal.Dot(s.up)))
	}
	return v
}

// goesInto reports whether v goes into a surface by more than rounding.
func goesInto(v, normal spatial.Vec64) bool { return v.Dot(normal) < -1e-5*v.Len() }

// detectSurfaces ends a move. With short casts, it finds the wall that the body is pushing against and the
// floor or the ceiling that the body is flush with. A body that was standing also snaps down to a floor that slopes away.
// Step is the displacement that the body's own velocity asked for.
func (s *slider) detectSurfaces(step spatial.Vec64, wasStanding bool) {
	across, near := s.surfaces.up.Perp(), s.flushDistance()
	if speed := s.outcome.Velocity.Dot(across); speed != 0 {
		s.snapToWallOrCeiling(across.Mul(math.Copysign(near, speed)))
	}
	s.outcome.Touches[Floor] = Touch{} // the body may have met a rider as a floor, and then left it
	switch rise := s.outcome.Velocity.Dot(s.surfaces.up); {
	case s.surfaces.topDown && rise == 0:
	case s.surfaces.topDown || goesInto(s.outcome.Velocity, s.surfaces.up.Neg()):
		s.snapToWallOrCeiling(s.surfaces.up.Mul(math.Copysign(near, rise)))
	default:
		reach := near / s.surfaces.minFloorCos
		if wasStanding { // add what the steepest floor drops over the step, up to the body's height
			gradient := math.Sqrt(1-float64(s.surfaces.minFloorCos*s.surfaces.minFloorCos)) / s.surfaces.minFloorCos
			reach += min(float64(math.Abs(step.Dot(across))*gradient), s.body.bounds.Size().Dot(s.surfaces.up.Abs()))
		}
		s.snapToFloor(s.surfaces.up.Mul(-reach))
	}
}

// flushDistance is how far from a surface the body may be and still count as touching it.
func (s *slider) flushDistance() float64 { return float64(3 * s.body.tolerance) }

// snapToWallOrCeiling puts the body flush with the first surface within an offset of it, unless that is a floor.
func (s *slider) snapToWallOrCeiling(by spatial.Vec64) {
	if h, ok := s.solids.cast(s.outcome.Offset, by); ok && s.surfaces.sideOf(h.normal) != Floor {
		s.snap(h, by)
	}
}

// snapToFloor puts the body flush with the first surface within an offset of it, if that is a floor.
func (s *slider) snapToFloor(by spatial.Vec64) {
	switch h, ok := s.solids.cast(s.outcome.Offset, by); {
	case !ok:
	case s.surfaces.sideOf(h.normal) == Floor:
		s.snap(h, by)
	default:
		s.standIfWedged(h)
	}
}

// snap moves the body up to the hit of a cast, and out of any overlap within the tolerance, and records the touch.
func (s *slider) snap(h hit, by spatial.Vec64) {
	s.outcome.Offset = s.outcome.Offset.Add(by.Mul(h.time)).Sub(h.normal.Mul(min(h.distance, 0)))
	s.touch(h)
}

// standIfWedged makes a floor of the steep surface under the body, if another keeps the body from sliding down it, as in a V.
func (s *slider) standIfWedged(under hit) {
	up, slope := s.surfaces.up, under.normal
	if under.distance > s.flushDistance() || slope.Dot(up) <= uprightTolerance {
		return
	}
	id, point := under.obstacle.ID, under.obstacle.contactPoint(s.outcome.Offset, slope) // the next cast may overwrite the obstacle
	downhill := slope.Mul(slope.Dot(up)).Sub(up).Unit()
	if other, ok := s.solids.cast(s.outcome.Offset, downhill.Mul(s.body.SafeStep)); ok && other.distance <= s.flushDistance() {
		s.touchAt(id, point, up)
	}
}
