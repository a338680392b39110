package collision

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform/fmath"
)

type side uint8

const (
	floorSide side = iota
	wallSide
	ceilingSide
)

// maxSlides is how many surfaces one move may meet. What is left of it is then dropped.
const maxSlides = 8

// slider makes one body's move, in the world's space.
//
// It keeps no gap round the body. Instead a path counts as blocked only if it
// goes deeper than slack, a few roundings of the body's position, and it then ends flush.
type slider struct {
	world  *entity.World
	scenes []*bodies // those that run in this tick and have the body
	tick   system.Computation
	id     entity.ID
	self   *member

	shape      *Shape
	hulls      []geom.Hull // the body's parts, at its start
	partBounds []geom.Rect
	bounds     geom.Rect // of all of them
	// core is the thickest part. Its centre is the point that decides which side of a solid the body is on.
	core        *geom.Hull
	centre      geom.Vec
	localCentre optional.Vec2 // for lastPose.Centre; not set in a shift
	coreRadius  float64       // of a disc round the centre, well inside the core
	short       float64       // see Space.shortStep

	up            geom.Vec
	flattest      float64 // the cosine of the steepest floor
	topDown, drop bool
	slack         float64
	teleported    bool     // the body is new, or the game has written its position
	carried       geom.Vec // how far tweens and parents have moved the centre, before the start

	at        geom.Vec // the offset from the start
	velocity  geom.Vec
	touches   [3]Touch
	carrier   entity.ID // the floor, while it carries the body
	group     solidGroup
	separated bool // the body is known to be inside no solid

	neighbours

	obstacles []obstacle
	region    geom.Rect // the offsets for which they are complete, if searched
	searched  bool
	crowded   bool    // a region has had more than maxCached
	margin    float64 // of a region
	bumps     []bump
	legs      []leg // of the last slide
	pushes    []push
	holders   []entity.ID // the colliders that hold the centre, in an escape
}

// leg is a straight part of a move.
type leg struct{ from, by geom.Vec }

// placeParts sets the hulls and all that is measured from them.
func (m *slider) placeParts(pose geom.Pose) {
	n := m.shape.count()
	m.hulls, m.partBounds, m.coreRadius = slices.Grow(m.hulls[:0], n)[:n], m.partBounds[:0], math.Inf(-1)
	for i := range m.hulls {
		part := &m.hulls[i]
		m.shape.place(part, i, pose)
		if m.partBounds = append(m.partBounds, part.Bounds()); i == 0 {
			m.bounds = m.partBounds[0]
		} else {
			m.bounds = m.bounds.Union(m.partBounds[i])
		}
		centre := part.Centre()
		// Of parts that are about equally thick, the first stays the core wherever the body is.
		if gap, _ := part.Distance(centre); -gap/2 > m.coreRadius*1.01 {
			m.core, m.centre, m.coreRadius = part, centre, -gap/2
		}
	}
}

func (m *slider) begin(s *Space, slot int32, body *Body, velocity, by geom.Vec) {
	m.self, m.shape = &s.members[slot], &s.details[slot].shape
	pose := widePose(&m.self.pose)
	m.placeParts(pose)
	m.short = s.shortStep(m.self)
	m.up = cmp.Or(geom.Wide(body.Up).Unit(), geom.Vec{Y: 1})
	// The allowance makes a slope of exactly MaxSlope a floor.
	m.flattest = max(float64(fmath.Cos(body.MaxSlope.Or(DefaultMaxSlope)))-1e-5, 1e-3)
	m.topDown, m.drop = body.TopDown, body.Drop
	size := m.bounds.Size()
	longest := max(size.X, size.Y)
	m.slack = min(float64(grain*max(m.bounds.Reach(), geom.Around(pose.At).Reach())), longest/16)
	if len(m.hulls) > partsInSearch { // a wider margin would pair each of its parts with many others
		longest = float64(4 * m.short)
	}
	m.margin = min(float64(2.5*by.Len()), 2*longest) + float64(32*m.slack)
	m.at, m.carried, m.velocity, m.touches = geom.Vec{}, geom.Vec{}, velocity, [3]Touch{}
	m.searched, m.crowded, m.separated, m.teleported = false, false, false, false
	m.riders, m.attached = m.riders[:0], attachedMove{}
}

// member returns an entity's collider in any of the body's scenes, or nil.
func (m *slider) member(id entity.ID) *member {
	for _, scene := range m.scenes {
		if found := scene.space.member(id); found != nil {
			return found
		}
	}
	return nil
}

func (m *slider) sideOf(normal geom.Vec) side {
	switch height := normal.Dot(m.up); {
	case m.topDown || math.Abs(height) < m.flattest:
		return wallSide
	case height > 0:
		return floorSide
	}
	return ceilingSide
}

// deflect returns what a surface leaves of a move. A floor takes only the fall, so that a body
// neither slips nor slows on a slope. A ceiling takes the rise, so that it ends a jump. Running
// at a slanted wall neither lifts the body nor slows its fall.
func (m *slider) deflect(v, normal geom.Vec) geom.Vec {
	rise := v.Dot(m.up)
	switch side := m.sideOf(normal); {
	case side == floorSide:
		return v.Sub(m.up.Mul(min(rise, 0)))
	case side == ceilingSide:
		v = v.Sub(m.up.Mul(max(rise, 0)))
	case m.runsAtSlope(v, normal):
		v = m.up.Mul(rise)
	}
	return v.Sub(normal.Mul(min(v.Dot(normal), 0)))
}

// deflectVelocity is deflect for the velocity. Where the game drives the body into a slanted wall,
// by running or jumping, the velocity changes as at an upright wall. It would otherwise gain a
// sideways part, which would either last, or be overwritten by the game and take the fall with it.
func (m *slider) deflectVelocity(normal geom.Vec) {
	v, rise := m.velocity, m.velocity.Dot(m.up)
	overhang := !m.topDown && m.sideOf(normal) == wallSide && normal.Dot(m.up) < -upright && rise > 0
	switch {
	case !overhang && !m.runsAtSlope(v, normal):
		m.velocity = m.deflect(v, normal)
	case m.runsAt(v, normal):
		m.velocity = m.up.Mul(rise)
	}
}

// upright is the vertical part of a normal up to which a wall does not count as slanted.
const upright = 1e-6

// runsAt reports whether the horizontal part of v goes towards a surface.
func (m *slider) runsAt(v, normal geom.Vec) bool {
	across := m.up.Left()
	return float64(v.Dot(across)*normal.Dot(across)) < 0
}

// runsAtSlope is runsAt for a surface that faces upwards, and is too steep to be a floor.
func (m *slider) runsAtSlope(v, normal geom.Vec) bool {
	return !m.topDown && normal.Dot(m.up) > upright && m.sideOf(normal) == wallSide && v.Dot(normal) < 0 && m.runsAt(v, normal)
}

// follow lifts a move that would go into a floor until it runs along it.
func (m *slider) follow(v, normal geom.Vec) geom.Vec {
	if into := v.Dot(normal); into < 0 && m.sideOf(normal) == floorSide {
		return v.Sub(m.up.Mul(into / normal.Dot(m.up)))
	}
	return v
}

// against reports whether v goes into a surface by more than rounding.
func against(v, normal geom.Vec) bool { return v.Dot(normal) < -1e-5*v.Len() }

func (m *slider) touch(b bump) {
	m.touches[m.sideOf(b.normal)] = Touch{b.with.id, geom.Meeting(&b.with.part, b.with.own, m.at, b.normal).Narrow(), b.normal.Narrow()}
}

func (m *slider) advance(by geom.Vec) { m.legs, m.at = append(m.legs, leg{m.at, by}), m.at.Add(by) }

// slide moves the body by an offset, along what it meets.
func (m *slider) slide(want geom.Vec) {
	var last geom.Vec
	m.legs = m.legs[:0]
	for by, i := want, 0; i < maxSlides && by != (geom.Vec{}); i++ {
		b, hit := m.castAmongBodies(by)
		if !hit {
			m.advance(by)
			return
		}
		m.advance(by.Mul(b.t))
		m.touch(b)
		want = m.deflect(want.Mul(1-b.t), b.normal)
		m.deflectVelocity(b.normal)
		// Two surfaces wedge the body, unless both are floors.
		walks := m.sideOf(last) == floorSide && m.sideOf(b.normal) == floorSide
		if by = m.follow(want, b.normal); against(by, last) && !walks {
			if against(m.velocity, last) {
				m.velocity = geom.Vec{}
			}
			return
		}
		last = b.normal
	}
}

// ride moves the body by an offset that is not its own doing, such as that of its floor.
// What is in the way stops it, but leaves its velocity alone.
func (m *slider) ride(floor entity.ID, by geom.Vec, policy bodyPolicy) {
	if by.Len() <= m.slack {
		m.at = m.at.Add(by)
		return
	}
	if !(by.Len() <= 8*MaxCoordinate) {
		return
	}
	velocity := m.velocity
	filtered := floor != 0 && m.isBody(floor) // see movesAlong
	m.carrier, m.policy, m.searched = floor, policy, m.searched && !filtered
	m.slide(by)
	m.searched = m.searched && !filtered
	m.carrier, m.policy, m.velocity = 0, stopAtBodies, velocity
}

// feel finds the surfaces that the body ended flush with, and keeps one that was standing on a floor that falls away.
func (m *slider) feel(by geom.Vec, standing bool) {
	across, near := m.up.Left(), float64(3*m.slack)
	if speed := m.velocity.Dot(across); speed != 0 {
		m.press(across.Mul(math.Copysign(near, speed)), false)
	}
	m.touches[floorSide] = Touch{}
	switch rise := m.velocity.Dot(m.up); {
	case m.topDown && rise == 0:
	case m.topDown || against(m.velocity, m.up.Neg()):
		m.press(m.up.Mul(math.Copysign(near, rise)), false)
	default:
		reach := near / m.flattest
		if standing {
			steepest := math.Sqrt(1-float64(m.flattest*m.flattest)) / m.flattest
			reach += min(float64(math.Abs(by.Dot(across))*steepest), m.bounds.Size().Dot(m.up.Abs()))
		}
		m.press(m.up.Mul(-reach), true)
	}
}

// press puts the body flush with the surface within an offset of it, if that is a floor and one is wanted, or neither.
func (m *slider) press(by geom.Vec, floor bool) {
	b, hit := m.cast(by)
	if !hit {
		return
	}
	if floor != (m.sideOf(b.normal) == floorSide) {
		if floor {
			m.standIfWedged(b)
		}
		return
	}
	m.at = m.at.Add(by.Mul(b.t)).Sub(b.normal.Mul(min(b.gap, 0)))
	m.deflectVelocity(b.normal)
	m.touch(b)
}

// standIfWedged makes a floor of the steep surface under the body, if another keeps the body from sliding down it, as in a V.
func (m *slider) standIfWedged(under bump) {
	near, slope := float64(3*m.slack), under.normal
	if under.gap > near || slope.Dot(m.up) <= upright {
		return
	}
	floor := Touch{under.with.id, geom.Meeting(&under.with.part, under.with.own, m.at, slope).Narrow(), m.up.Narrow()}
	downhill := slope.Mul(slope.Dot(m.up)).Sub(m.up).Unit()
	if other, hit := m.cast(downhill.Mul(m.short)); hit && other.gap <= near {
		m.deflectVelocity(m.up)
		m.touches[floorSide] = floor
	}
}
