package collision

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

type (
	movingBodies struct {
		ID       []entity.ID
		Velocity []motion.Velocity `cache:"read"`
		_        []Body
		_        []Collider
		_        []transform.Transform2d
		_        []render.Tilemap `cache:"without"`
	}
	unclaimedBodies struct {
		_ []Body
		_ []Collider
		_ []transform.Transform2d
		_ []motion.Velocity
		_ []render.Tilemap  `cache:"without"`
		_ []motion.External `cache:"without"`
	}
)

// bodies moves a scene's bodies one after another, each among the others as they then are.
type bodies struct {
	space         *Space
	cache         *system.Cache[movingBodies]
	body          entity.Access[Body]
	transform     entity.Access[transform.Transform2d]
	velocity      entity.Access[motion.Velocity]
	gravity       entity.Access[motion.Gravity]
	global        entity.Access[transform.GlobalTransform]
	ignore        entity.Access[transform.Ignore]
	slider        slider
	strides       strides
	stack         []entity.ID
	pass          uint64
	arrivals      []arrival
	movedByMotion func(id entity.ID, tick uint64) bool
}

// arrival is an event that waits until every body has moved.
type arrival struct {
	side  side
	event Landed
}

func newBodies(s *Space) *bodies {
	c, w := s.c, s.c.World()
	b := &bodies{
		space: s, cache: system.NewCache[movingBodies](c), slider: slider{space: s},
		body: entity.Of[Body](w), transform: entity.Of[transform.Transform2d](w),
		velocity: entity.Of[motion.Velocity](w), gravity: entity.Of[motion.Gravity](w),
		global: entity.Of[transform.GlobalTransform](w), ignore: entity.Of[transform.Ignore](w),
		strides: strides{of: map[entity.ID]stride{}},
	}
	b.slider.strides = &b.strides
	b.movedByMotion = motion.Claim[Body](c, b.cache.Has, system.In(system.Propagate))
	motion.Watch(c, func() bool { return b.cache.Len() > 0 }, func(steps []motion.Step) { b.strides.steps, b.strides.tick = steps, c.Ticks() })
	// A body that leaves one scene for another is released by the first, and so claimed again by the second.
	external, unclaimed := entity.Of[motion.External](w), system.NewCache[unclaimedBodies](c)
	unclaimed.OnEnter(func(id entity.ID) { c.Fail(external.Set(id, motion.External{})) })
	b.cache.OnLeave(func(id entity.ID) {
		if _, claimed := external.Value(id); claimed {
			c.Fail(external.Remove(id))
		}
	})
	return b
}

func (b *bodies) moveAll(e system.Computation) {
	delta := e.Delta
	b.pass++
	b.arrivals = b.arrivals[:0]
	b.findStrides(delta)
	for id := range b.cache.IDs() {
		if !b.movedByMotion(id, e.Tick) {
			b.move(id, delta)
		}
	}
}

// move moves a body once in a pass, and before it any body that it stands on.
func (b *bodies) move(id entity.ID, delta float32) {
	s := b.space
	slot, ok := s.slotOf(id)
	if !ok || s.details[slot].movedAt == b.pass {
		return
	}
	s.details[slot].movedAt = b.pass
	body, velocity := b.body.Get(id), b.velocity.Get(id)
	if floor := body.Floor.Other; floor != 0 && b.cache.Has(floor) {
		b.move(floor, delta)
	}
	if gravity, ok := b.gravity.Value(id); ok {
		velocity.Linear = gravity.Apply(velocity.Linear, delta)
	}
	if err := body.check(velocity, &s.details[slot].shape); err != nil {
		s.fail(id, err)
		return
	}
	if velocity.Angular != 0 {
		b.transform.Get(id).Rotate(float32(velocity.Angular * delta))
	}
	parented := s.c.World().Parent(id) != 0
	if parented || velocity.Angular != 0 {
		s.catchUp(slot)
	}
	local, _ := b.transform.Value(id)
	step := fmath.Mul2(velocity.Linear, delta)
	to := local.Position.Add(step)
	if m := &s.members[slot]; m.absent {
		body.Floor, body.Wall, body.Ceiling, body.Crushed, body.Footing = Touch{}, Touch{}, Touch{}, false, Footing{}
	} else {
		frame := geom.Pose{X: geom.Vec{X: 1}, Y: geom.Vec{Y: 1}}
		if parented {
			frame = frameOf(&m.pose, local)
		}
		to = b.slide(slot, body, &velocity.Linear, local.Position, step, frame)
	}
	if to != local.Position {
		b.transform.Get(id).Position = to
		s.catchUp(slot)
	}
}

// frameOf returns the space of an entity's parent, as far as the entity does not ignore it.
func frameOf(global *mgl32.Mat2x3, local transform.Transform2d) geom.Pose {
	own := poseOf(local)
	return widePose(global).Times(widePose(&own).Inverse())
}

func (b *Body) check(v *motion.Velocity, shape *Shape) error {
	for i := range shape.count() {
		if part, _ := shape.part(i); len(part.Points) == 2 && part.Radius == 0 {
			return fmt.Errorf("%w: a body's segment needs a radius, or it would slip through seams", ErrShape)
		}
	}
	if !inRange(v.Linear[0], v.Linear[1], v.Angular) {
		return fmt.Errorf("%w: the body's velocity %v must be finite and within %g", ErrRange, *v, MaxCoordinate)
	}
	return b.Validate()
}

// Validate returns the [ErrRange] with which the body's own fields would fail a game, or nil.
func (b Body) Validate() error {
	switch {
	case !inRange(b.Up[:]...):
		return fmt.Errorf("%w: the body's Up, %v, must be finite", ErrRange, b.Up)
	case !(b.MaxSlope >= 0 && b.MaxSlope < math.Pi/2):
		return fmt.Errorf("%w: the body's MaxSlope, %v, must be in radians, from 0 to less than a right angle", ErrRange, b.MaxSlope)
	}
	return nil
}

// slide makes one move, records it in the body and its velocity, and returns the
// new position. The frame turns directions in the parent's space to the world's.
func (b *bodies) slide(slot int32, body *Body, velocity *mgl32.Vec2, from, step mgl32.Vec2, frame geom.Pose) mgl32.Vec2 {
	s, m := b.space, &b.slider
	start, by, was := widePose(&s.members[slot].pose).At, frame.Turn(geom.Wide(step)), *body
	m.begin(slot, body, frame.Turn(geom.Wide(*velocity)), by)
	incoming := m.velocity

	steady := was.Footing.Known && was.Footing.Position == from
	floor, standing := s.slotOf(was.Floor.Other)
	standing = standing && steady && !s.members[floor].absent
	lift, ridden := steady && !was.Footing.Passing, geom.Vec{}
	if standing {
		anchor := geom.Vec{X: was.Footing.Anchor[0], Y: was.Footing.Anchor[1]}
		ridden = b.strides.of[was.Floor.Other].made
		m.heed(convoy{stride: ridden})
		m.ride(was.Floor.Other, widePose(&s.members[floor].pose).Apply(anchor).Sub(start))
		m.heed(convoy{})
	}
	free := b.shoveAll(ridden, lift)
	body.Crushed = !m.separate(lift) || !free
	m.slide(by)
	m.feel(by, standing)
	b.cross(by)

	to := geom.Wide(from).Add(frame.Unturn(m.at)).Narrow()
	body.Floor, body.Wall, body.Ceiling = m.touches[floorSide], m.touches[wallSide], m.touches[ceilingSide]
	body.Footing = Footing{Known: true, Position: to, Passing: m.passing()}
	if floor, ok := s.slotOf(body.Floor.Other); ok {
		anchor := widePose(&s.members[floor].pose).Undo(start.Add(m.at))
		body.Footing.Anchor = [2]float64{anchor.X, anchor.Y}
	}
	for which, before := range [...]Touch{floorSide: was.Floor, wallSide: was.Wall, ceilingSide: was.Ceiling} {
		now := m.touches[which]
		if now.Other != 0 && (before.Other == 0 || side(which) == wallSide && fmath.Dot2(now.Normal, before.Normal) <= 0) {
			b.arrivals = append(b.arrivals, arrival{side(which), Landed{m.self.id, now.Other, now.Normal, *velocity}})
		}
	}
	if m.velocity != incoming {
		*velocity = frame.Unturn(m.velocity).Narrow()
	}
	return to
}

func (b *bodies) announce() {
	slices.SortFunc(b.arrivals, func(x, y arrival) int {
		return cmp.Or(x.event.ID.Index()-y.event.ID.Index(), int(x.side)-int(y.side))
	})
	for _, a := range b.arrivals {
		switch c := b.space.c; {
		case !c.World().Alive(a.event.ID):
		case a.side == floorSide:
			system.Emit(c, a.event)
		case a.side == wallSide:
			system.Emit(c, HitWall(a.event))
		default:
			system.Emit(c, HitCeiling(a.event))
		}
	}
	b.arrivals = b.arrivals[:0]
}
