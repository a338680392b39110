package character

import (
	"math"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// This file pushes the body out of the solids that it overlaps. An offset is a position of the body, relative to where its move
// started. The body's centre is that of its thickest convex part. Its tolerance is the depth of overlap that still counts as touching.

const (
	// maxDepenetrations is how often a body is pushed out of its deepest overlap before a free place is searched for instead.
	maxDepenetrations = 8
	// maxEscapeDiagonals is how far that search goes, in diagonals of the body's AABB.
	maxEscapeDiagonals = 2
)

// depenetrator resolves the body's overlaps: first along their normals, and failing that by a search for the nearest free place.
type depenetrator struct {
	outcome  *Outcome // of the move in progress; the depenetrator writes Offset
	world    World
	body     *bodyShape
	surfaces *surfaceRules
	motions  *solidMotions
	solids   *solidQuery
	slider   *slider // pushes other bodies out of the way

	enclosers []entity.ID // scratch for findEnclosers
}

// depenetrate takes the body out of the solids that have moved into it, or that it was put in. With includeOneWay, one-way
// platforms that have risen into it count. It reports false if the body is crushed: a moving solid has
// squeezed it against another, or it can reach no free place.
// Overrun says that the body is crushed already, having failed to get out of the way of a swept solid.
//
// The body's centre never enters a solid on the way, so the body stays on its own side of every wall.
// Nor does the body go down through a one-way platform.
func (d *depenetrator) depenetrate(includeOneWay, overrun bool) bool {
	start := d.outcome.Offset
	d.solids.depenetrated = d.pushOutOfOverlaps(includeOneWay)
	if d.solids.depenetrated {
		return !overrun
	}
	// Only a body or a solid that has just been placed justifies a distant free place. Otherwise the player would see the body jump.
	d.outcome.Offset = start
	squeezed, reach := false, float64(maxEscapeDiagonals*d.body.diagonal())
	d.solids.eachOverlap(d.outcome.Offset, func(o *obstacle, _ float64, _ spatial.Vec64) {
		if o.oneWay() {
			return
		}
		motion := d.world.MotionOf(o.ID)
		squeezed = squeezed || motion.Moved && !d.motions.bodyTeleported
		if (motion.Placed || d.motions.bodyTeleported) && !overrun {
			reach = math.Inf(1)
		}
	})
	cost := d.findFreePlace(start, reach)
	d.solids.depenetrated = !math.IsInf(cost, 1)
	// A squeeze is forgiven if the way out is short, as from a sharp wedge, where pushing out makes little progress.
	near := cost <= d.body.diagonal()/16
	if !near && !overrun && d.stayIfOnlyRounding(start) {
		return true
	}
	return d.solids.depenetrated && !overrun && (!squeezed || near)
}

// maxRoundingOverlap is the deepest overlap, in tolerances, that is put down to rounding.
const maxRoundingOverlap = 4

// stayIfOnlyRounding is for a body that is wedged in, as in a crowd. Each body may end a move up to its own tolerance inside the
// next, and its position is then rounded, so it can start the next move a little too deep on opposite sides.
// If the overlaps at an offset are no more than that, the body goes there, and its tolerance is widened for this move to allow them.
func (d *depenetrator) stayIfOnlyRounding(at spatial.Vec64) bool {
	deepest := d.solids.deepestOverlap(at, false)
	if !deepest.Found() || -deepest.Score > maxRoundingOverlap*d.body.tolerance {
		return false
	}
	d.outcome.Offset, d.body.tolerance, d.solids.depenetrated = at, float64(-deepest.Score*1.001), true
	d.solids.obstacles.invalidate()
	return true
}

// pushOutOfOverlaps moves the body out of its deepest overlap, again and again. It reports whether
// that has freed the body, without taking it through a solid or down through a one-way platform.
func (d *depenetrator) pushOutOfOverlaps(includeOneWay bool) bool {
	start := d.outcome.Offset
	for i := range maxDepenetrations {
		deepest := d.solids.deepestOverlap(d.outcome.Offset, includeOneWay && i == 0)
		if !deepest.Found() {
			return i == 0 || !d.solids.centreIsBlocked(start, d.outcome.Offset, nil) && !d.solids.fellThroughOneWay(start, d.outcome.Offset)
		}
		by := deepest.Normal.Mul(-deepest.Score)
		// A solid that has come to the body pushes the bodies behind it too.
		if motion := d.world.MotionOf(deepest.ID); !d.motions.bodyTeleported && (motion.Moved || motion.Placed && !d.world.IsBody(deepest.ID)) {
			d.slider.pushBodiesAside(by, deepest.ID)
		}
		d.outcome.Offset = d.outcome.Offset.Add(by)
	}
	return false
}

// maxSolidsPassed is how many solids the search for a free place goes past, in each direction.
const maxSolidsPassed = 256

// findFreePlace is the last resort of depenetration. It puts the body in the nearest free place that its centre can reach
// in a straight line from a start, and returns the cost of going there: the distance, or more if that is downwards.
// If there is no such place within reach, the body stays at the start and the cost is infinite.
func (d *depenetrator) findFreePlace(start spatial.Vec64, reach float64) (cost float64) {
	up, left := d.surfaces.up, d.surfaces.up.Perp()
	directions := [...]spatial.Vec64{up, left, left.Neg(), up.Neg(), up.Add(left), up.Sub(left), left.Sub(up), up.Add(left).Neg()}
	inBody, buriedIn := d.findEnclosers(start, directions[:])
	passable := func(id entity.ID) bool { return id == buriedIn || inBody && d.world.IsBody(id) }

	cost, place := math.Inf(1), start
	try := func(direction spatial.Vec64) {
		if lower, ok := d.findFreePlaceAlong(start, direction.Unit(), reach, cost, passable); ok {
			cost, place = lower, d.outcome.Offset
		}
	}
	for _, direction := range directions {
		try(direction)
	}
	if math.IsInf(cost, 1) { // a gap may lie between those directions
		for _, direction := range narrowphase.UnitCircle() {
			try(direction.Rotate(math.Pi / narrowphase.EllipseVertices))
		}
	}
	d.outcome.Offset = place
	return cost
}

// findFreePlaceAlong moves the body to the first free place in a unit direction. It reports false
// if there is none within reach that costs less than costLimit, and the body's offset is then anywhere.
func (d *depenetrator) findFreePlaceAlong(start, direction spatial.Vec64, reach, costLimit float64, passable func(entity.ID) bool) (cost float64, ok bool) {
	weight := 1.0
	if !d.surfaces.topDown && direction.Dot(d.surfaces.up) < -0.5 {
		weight = 8 // under the floor is seldom a good place
	}
	for distance, i := 0.0, 0; i < maxSolidsPassed && distance <= reach && distance*weight < costLimit; i++ {
		d.outcome.Offset = start.Add(direction.Mul(distance))
		further := 0.0 // to be out of all that the body is inside here
		d.solids.eachOverlap(d.outcome.Offset, func(o *obstacle, _ float64, _ spatial.Vec64) {
			if !o.oneWay() {
				further = max(further, o.minkowski().ExitDistance(d.outcome.Offset, direction))
			}
		})
		// Each check of the centre covers the whole way so far, so one is made only at the end and when i is a power of 2.
		if (further == 0 || i&(i-1) == 0) && d.solids.centreIsBlocked(start, d.outcome.Offset, passable) {
			break
		}
		if further == 0 {
			return distance * weight, !d.solids.fellThroughOneWay(start, d.outcome.Offset)
		}
		distance += further
	}
	return 0, false
}

// findEnclosers detects the two cases in which the body has no side to stay on, so that its centre may pass through solids.
//
// InBody says that the centre is inside another body. The body is then in a pile, and may climb out through the other bodies.
// BuriedIn is a collider of many parts, such as a tile map, into which the game has teleported the
// body so deep that in every direction one part leads into another. The body may leave through those parts.
func (d *depenetrator) findEnclosers(at spatial.Vec64, directions []spatial.Vec64) (inBody bool, buriedIn entity.ID) {
	d.enclosers = d.enclosers[:0]
	d.solids.eachSolidAtCentre(at, func(s *Solid) { d.enclosers = append(d.enclosers, s.ID) })
	slices.Sort(d.enclosers)
	for _, id := range slices.Compact(d.enclosers) {
		leadsOut := func(direction spatial.Vec64) bool { return d.centreEmerges(id, at, direction.Unit()) }
		if d.world.IsBody(id) {
			inBody = true
		} else if d.motions.bodyTeleported && buriedIn == 0 && !slices.ContainsFunc(directions, leadsOut) {
			buriedIn = id
		}
	}
	return inBody, buriedIn
}

// centreEmerges reports whether the body's centre is outside a collider once it has left, in a unit
// direction, the parts of that collider that it is inside at an offset.
func (d *depenetrator) centreEmerges(id entity.ID, from, direction spatial.Vec64) bool {
	depth, outside := 0.0, true
	d.solids.eachSolidAtCentre(from, func(s *Solid) {
		if s.ID == id {
			depth = max(depth, s.Hull.ExitDistance(d.body.centre.Add(from), direction))
		}
	})
	d.solids.eachSolidAtCentre(from.Add(direction.Mul(depth+float64(16*d.body.tolerance))), func(s *Solid) { outside = outside && s.ID != id })
	return outside
}
