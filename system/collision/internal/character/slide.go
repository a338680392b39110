package character

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// slider moves the body among the solids and records the surfaces that it touches. It slides the
// body along those surfaces, deals with other bodies in the way, and snaps the body to the ground (in surface.go).
type slider struct {
	outcome  *Outcome // of the move in progress; the slider writes Offset, Velocity, Touches and Pushed
	world    World
	body     *bodyShape
	surfaces *surfaceRules
	solids   *solidQuery

	legs   []leg       // the course of the last slide
	policy crowdPolicy // of the current slide
	pusher entity.ID   // with pushBodies: the solid behind the push
	pushed []entity.ID // the bodies that the current cast has pushed; each gets one push
}

// maxSlides is how many surfaces one slide may meet. What is left of the slide is then dropped.
const maxSlides = 8

// slide is move and slide: it moves the body by an offset, and deflects the rest of the move along each surface
// that it hits. It records the walls and ceilings in Touches, deflects the Velocity, and leaves the straight segments that it travelled in s.legs.
func (s *slider) slide(remaining spatial.Vec64) {
	var lastNormal spatial.Vec64
	s.legs = s.legs[:0]
	for by, i := remaining, 0; i < maxSlides && !by.IsZero(); i++ {
		h, ok := s.castAmongBodies(by)
		if !ok {
			s.advance(by)
			return
		}
		s.advance(by.Mul(h.time))
		if s.surfaces.sideOf(h.normal) == Floor { // the body may yet leave it, so detectSurfaces finds the floor to record
			s.outcome.Velocity = s.surfaces.deflectVelocity(s.outcome.Velocity, h.normal)
		} else {
			s.touch(h)
		}
		// The climb is not kept in remaining, so that a body does not fly off the top of a slope.
		remaining = s.surfaces.deflect(remaining.Mul(1-h.time), h.normal)
		by = s.surfaces.climb(remaining, h.normal)
		// If this surface turns the body back into the last one, the two wedge it, unless both are floors.
		if goesInto(by, lastNormal) && (s.surfaces.sideOf(lastNormal) != Floor || s.surfaces.sideOf(h.normal) != Floor) {
			if goesInto(s.outcome.Velocity, lastNormal) {
				s.outcome.Velocity = spatial.Vec64{}
			}
			return
		}
		lastNormal = h.normal
	}
}

func (s *slider) advance(by spatial.Vec64) {
	s.legs = append(s.legs, leg{s.outcome.Offset, by})
	s.outcome.Offset = s.outcome.Offset.Add(by)
}

// touch records a surface that the body is flush with, and deflects the velocity along it.
func (s *slider) touch(h hit) {
	s.touchAt(h.obstacle.ID, h.obstacle.contactPoint(s.outcome.Offset, h.normal), h.normal)
}

func (s *slider) touchAt(other entity.ID, point, normal spatial.Vec64) {
	s.outcome.Touches[s.surfaces.sideOf(normal)] = Touch{other, point.Vec2(), normal.Vec2()}
	s.outcome.Velocity = s.surfaces.deflectVelocity(s.outcome.Velocity, normal)
}

// slidePassively is slide for a move that is not the body's own doing, so it leaves the velocity alone.
// Carrier is the floor that the body is following, or 0. The policy says what to do about other bodies in the way.
func (s *slider) slidePassively(by spatial.Vec64, carrier entity.ID, policy crowdPolicy) {
	if by.Len() <= s.body.tolerance {
		s.outcome.Offset = s.outcome.Offset.Add(by)
		return
	}
	if !(by.Len() <= narrowphase.MaxMove) { // too long, or NaN
		return
	}
	if carrier != 0 && s.world.IsBody(carrier) { // the filter leaves out the bodies under such a carrier, for this slide only
		s.solids.obstacles.invalidate()
		defer s.solids.obstacles.invalidate()
	}
	velocity := s.outcome.Velocity
	s.solids.filter.carrier, s.policy = carrier, policy
	s.slide(by)
	s.solids.filter.carrier, s.policy, s.outcome.Velocity = 0, stopAtBodies, velocity
}

// sweepCarriedPath checks, after the fact, a move that ignored solids: that of a tween, a moving parent or the body's own rotation.
// The path ends where the body is. If it went through a solid, the body is put where a slide along the path would have ended.
// Solids with the given displacement came along with the body, and do not count.
func (s *slider) sweepCarriedPath(path narrowphase.Path, displacement spatial.Vec64) {
	end, back := s.outcome.Offset, path.DisplacementTo(s.body.centre).Neg()
	if !narrowphase.WorthSweeping(back, 0) {
		return
	}
	s.solids.filterGroup(solidGroup{displacement: displacement})
	defer s.solids.filterGroup(solidGroup{})
	start := end.Add(back)
	if !narrowphase.WorthSweeping(back, s.body.SafeStep) && !s.solids.centreIsBlocked(start, end, nil) {
		return
	}
	touches, chords := s.outcome.Touches, narrowphase.Chords(path.Rotation)
	s.outcome.Offset = start
	for i, from := 1, back; i <= chords; i++ {
		to := path.Rewind(s.body.centre, 1-float64(i)/float64(chords)).Sub(s.body.centre)
		s.slidePassively(to.Sub(from), 0, stopAtBodies)
		from = to
	}
	// The slide counts only if the path went right through a solid. A body that it just pressed into one is left to depenetration.
	stopped := s.outcome.Offset
	s.outcome.Offset = end
	if s.solids.centreIsBlocked(start, end, nil) ||
		narrowphase.WorthSweeping(stopped.Sub(end), 4*s.body.tolerance) && s.solids.deepestOverlap(end, false).ID == 0 {
		s.outcome.Offset = stopped
	} else {
		s.outcome.Touches = touches
	}
}

// Bodies move one at a time, so a body that a solid carries or pushes finds others in its way that
// the same solid is about to move too. A slide deals with each of those others by its [Status]:
//
//   - A Rider, which stands on the moving body, is ignored. It follows its floor in its own move.
//   - A Stalled body, which cannot move until this move ends, is ignored too if it is overhead or this is a push.
//     It depenetrates itself afterwards.
//   - A Waiting body, which has yet to move, makes its move first, since that may take it out of the way.
//   - A body that is Done with its move is pushed ahead of one that a solid pushes, and so on along a row.

// crowdPolicy says what a slide does about the bodies in its way.
type crowdPolicy uint8

const (
	stopAtBodies  crowdPolicy = iota // they are solids like any other; this is the policy of the body's own step
	waitForBodies                    // it ignores riders, lets the others move first, and then stops at them
	pushBodies                       // it does the same, but pushes them
)

// rider is a body that the moving body has run into and ignores, and where they met.
type rider struct {
	id     entity.ID
	normal spatial.Vec64
	point  spatial.Vec64 // where the contact would be if the moving body's offset were zero
}

// castAmongBodies is cast, after the bodies in the way have been dealt with as the policy says.
func (s *slider) castAmongBodies(by spatial.Vec64) (hit, bool) {
	s.pushed = s.pushed[:0]
	for {
		h, ok := s.solids.cast(s.outcome.Offset, by)
		if !ok || s.policy == stopAtBodies || !s.clearBody(h, by.Mul(1-h.time)) {
			return h, ok
		}
		s.solids.obstacles.invalidate()
	}
}

// clearBody tries to get what a cast has hit out of the way of the rest of the move. It reports whether the cast is worth making again.
func (s *slider) clearBody(h hit, rest spatial.Vec64) bool {
	id := h.obstacle.ID
	switch status := s.world.StatusOf(id); {
	case status == Rider, status == Stalled && (s.policy == pushBodies || s.surfaces.sideOf(h.normal) == Ceiling):
		s.solids.filter.riders = append(s.solids.filter.riders, rider{id, h.normal, h.obstacle.contactPoint(s.outcome.Offset, h.normal).Sub(s.outcome.Offset)})
		return true
	case status == Waiting:
		s.world.MoveFirst(id)
		return true
	case status == Done && s.policy == pushBodies && !slices.Contains(s.pushed, id):
		s.pushed = append(s.pushed, id)
		return s.world.Push(id, rest, s.pusher)
	}
	return false
}

// pushBodiesAside pushes the bodies that are in the way of a move out of a solid. It does not make that move.
func (s *slider) pushBodiesAside(by spatial.Vec64, solid entity.ID) {
	s.policy, s.pusher, s.outcome.Pushed = pushBodies, solid, true
	s.solids.filterBodies(onlyBodies)
	s.castAmongBodies(by)
	s.policy = stopAtBodies
	s.solids.filterBodies(anySolid)
}

// stopAtRiders returns what the riders leave of the body's own step. They have yet to follow the body, so no cast would find them.
func (s *slider) stopAtRiders(step spatial.Vec64) spatial.Vec64 {
	for _, r := range s.solids.filter.riders {
		if goesInto(step, r.normal) {
			step = s.surfaces.deflect(step, r.normal)
			s.touchAt(r.id, r.point.Add(s.outcome.Offset), r.normal)
		}
	}
	return step
}
