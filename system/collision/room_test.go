package collision_test

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// room is a closed square, with bodies in it and solids that are thrown at them.
type room struct {
	*level
	*generator
	frame   pose    // from the room's space to the world
	half    float32 // from its middle to the inside of a wall
	walls   entity.ID
	tiled   entity.ID // the walls, if they are a tile map
	bodies  []entity.ID
	centres map[entity.ID]vec // of the bodies' shapes, in their own spaces
	thrown  []entity.ID
	// rewinds makes each tick come after a snapshot, two ticks that are thrown away, and a restore.
	rewinds bool
}

func newRoom(t tester, seed uint64) *room {
	r := &room{level: newLevel(t), generator: newGenerator(seed), centres: map[entity.ID]vec{}}
	cells := []int{2, 4, 8, 14}[r.IntN(4)]
	r.half, r.frame = float32(8*cells), pose{Position: r.origin}
	if !r.lattice && r.oneIn(2) {
		r.frame.Rotation = transform.Degrees(r.between(0, 360))
	}
	r.walls = r.spawn(r.frame)
	h, child := r.half, entity.ChildOf(r.walls)
	switch r.IntN(4) {
	case 0:
		r.spawn(pose{}, child, solid(collision.Polyline(vec{-h, -h}, vec{h, -h}, vec{h, h}, vec{-h, h}, vec{-h, -h})))
	case 1:
		rows := []string{strings.Repeat("#", cells+2)}
		for range cells {
			rows = append(rows, "#"+strings.Repeat(" ", cells)+"#")
		}
		r.tiled = r.spawn(at(-h-16, h+16), child, tiles(append(rows, rows[0])...))
	default:
		thick := []float32{0.25, 4, 100}[r.IntN(3)]
		for side := range 4 {
			r.spawn(pose{Rotation: transform.Degrees(float32(90 * side))}, child, solid(collision.Box(2*h+2*thick, thick).At(0, h+thick/2)))
		}
	}
	return r
}

// toLocal returns a point in the space of a pose that has no scale.
func toLocal(frame pose, p vec) vec { return frame.Rotation.Inverse().Apply(p.Sub(frame.Position)) }

func (r *room) tick() {
	if r.rewinds {
		snapshot, err := r.Snapshot()
		r.must(err, r.Step(2), r.Restore(snapshot))
	}
	r.step(1)
}

func (r *room) centre(id entity.ID) vec {
	global, _ := transform.Global(r.World(), id)
	return global.PointToWorld2d(r.centres[id])
}

// pointInside returns a place in the room: anywhere, in a corner, or on a body.
func (r *room) pointInside() vec {
	edge := r.half - 0.5
	switch choice := r.IntN(3); {
	case choice == 0 && len(r.bodies) > 0:
		p := toLocal(r.frame, r.centre(r.bodies[r.IntN(len(r.bodies))])).Add(r.vec([]float32{0, 6}[r.IntN(2)]))
		return r.frame.PointToParent(vec{max(-edge, min(p[0], edge)), max(-edge, min(p[1], edge))})
	case choice == 1:
		return r.frame.PointToParent(vec{edge - r.between(0, 12), r.between(0, 12) - edge})
	}
	return r.frame.PointToParent(r.vec(r.half - 4.5))
}

// displacement returns a move of any length from a crawl to many rooms.
func (r *room) displacement() vec { return r.vec([]float32{0.5, 4, 12, 40, 300, 1e4}[r.IntN(6)]) }

func (r *room) angle() float32 { return (r.Float32() - 0.5) * []float32{0.1, 1, 6}[r.IntN(3)] }

func (r *room) addBody() {
	shape := []collision.Shape{
		collision.Box(16, 16), collision.Box(4, 30), collision.Box(1, 1), collision.Circle(6), collision.Capsule(vec{0, -6}, vec{0, 6}, 4),
		collision.Polygon(vec{-9, -4}, vec{9, -4}, vec{0, 8}), collision.Group(collision.Box(10, 10), collision.Circle(2).At(12, 0)),
	}[r.IntN(7)]
	p, centre := pose{}, vec{}
	if r.oneIn(4) {
		centre = r.vec(12)
	}
	if r.oneIn(4) {
		p.Rotation = transform.Degrees(r.between(0, 360))
	}
	p.Position = r.pointInside().Sub(p.Rotation.Apply(centre))
	parts := []any{collision.Body{TopDown: r.oneIn(4)}, collision.Collider{Shape: shape.At(centre.Elem()), Sensor: r.oneIn(8)}, motion.Velocity{}, gravity}
	if r.oneIn(5) {
		hub := r.point()
		p.Position = p.Position.Sub(hub)
		parts = append(parts, entity.ChildOf(r.spawn(pose{Position: hub}, motion.Velocity{})))
	}
	id := r.spawn(append(parts, p)...)
	r.bodies, r.centres[id] = append(r.bodies, id), centre
}

// throw spawns a solid or a tile map that will pass through a point of the room in the next ticks.
func (r *room) throw() {
	parts, target, by := r.collider(), r.pointInside(), r.displacement()
	p := parts[0].(pose)
	p.Position = target.Sub(by.Mul(r.Float32() * 2))
	var id entity.ID
	switch r.IntN(7) {
	case 6: // attached to a body that nothing stops
		ghost := collision.Collider{Shape: collision.Box(4, 4), Mask: collision.Only(0)}
		id = r.spawn(pose{}, collision.Body{}, ghost, motion.Velocity{Linear: by.Mul(60), Angular: 6 * r.angle() * float32(r.IntN(2))})
		r.spawn(p, parts[1], entity.ChildOf(id))
	case 0:
		p.Position = target
		id = r.spawn(p, parts[1])
	case 1:
		id = r.spawn(p, parts[1], motion.Velocity{Linear: by.Mul(60), Angular: 60 * r.angle() * float32(r.IntN(2))})
	case 2:
		id = r.spawn(p, parts[1], motion.Velocity3d{Linear: by.Mul(60).Vec3(1)})
	case 3:
		id = r.spawn(p, parts[1], motion.MoveTo{To: target.Add(by), Ticks: 1 + r.IntN(8), Repeat: motion.Repeat(r.IntN(3))})
	case 4:
		p.Position = target
		id = r.spawn(p, parts[1], motion.ScaleTo{To: transform.Scaled(6, 6), Ticks: 1 + r.IntN(8), Repeat: motion.PingPong})
	default:
		p.Position = r.vec(100)
		id = r.spawn(pose{Position: target.Sub(p.Position)}, motion.Velocity{Angular: 60 * r.angle()})
		r.spawn(p, parts[1], entity.ChildOf(id))
	}
	r.thrown = append(r.thrown, id)
}

func (r *room) disturbSolid() {
	i := r.IntN(len(r.thrown))
	id, choice := r.thrown[i], r.IntN(5)
	switch choice {
	case 0:
		r.must(r.RemoveEntity(id))
		r.thrown = append(r.thrown[:i], r.thrown[i+1:]...)
	case 1:
		r.must(render.Teleport(r.World(), id, r.pointInside()))
	case 2:
		get[pose](r.level, id).Rotate(r.angle())
	default:
		get[pose](r.level, id).Position = r.pointInside().Add(r.displacement())
	}
}

func (r *room) disturbBody() {
	id, choice := r.bodies[r.IntN(len(r.bodies))], r.IntN(8)
	switch parent := r.World().Parent(id); {
	case choice == 0:
		r.must(entity.Set(r.World(), id, motion.MoveTo{To: value[pose](r.level, id).Position.Add(r.displacement()), Ticks: 1 + r.IntN(6)}))
	case choice >= 6:
		r.reshape(id)
	case choice == 1 && parent == 0:
		get[pose](r.level, id).Translate(r.pointInside().Sub(r.centre(id)))
	case choice < 4 && parent != 0:
		*get[motion.Velocity](r.level, parent) = motion.Velocity{Linear: r.vec(40).Mul(60), Angular: 60 * r.angle() * float32(r.IntN(2))}
	default:
		*get[motion.Velocity](r.level, id) = motion.Velocity{Linear: r.displacement().Mul(60), Angular: 60 * r.angle() * float32(r.IntN(4)/3)}
	}
}

// reshape moves the centre of a body's shape, and leaves its position alone.
func (r *room) reshape(id entity.ID) {
	p := get[pose](r.level, id)
	if footing := r.body(id).Footing; !footing.Known || footing.Position != p.Position {
		return // it is new or teleported, so wherever its centre ends up is where the game wants it
	}
	switch r.IntN(5) {
	case 0:
		p.Rotate(r.angle())
	case 1:
		r.must(entity.Set(r.World(), id, motion.TurnTo{To: transform.Radians(r.angle()), Ticks: 1 + r.IntN(3)}))
	case 2:
		r.centres[id] = r.vec(20)
		get[collision.Collider](r.level, id).Shape = collision.Box(r.between(2, 16), r.between(2, 16)).At(r.centres[id].Elem())
	default:
		scales := []float32{1, -1, 0.5, -2}
		p.Scale = transform.Scaled(scales[r.IntN(4)], scales[r.IntN(4)])
	}
}

// editTile fills or clears a cell of the room, among the bodies. Its neighbours inside the room
// stay open, since a body that is spawned deep in solid tiles has no side to stay on.
func (r *room) editTile() {
	cells := int32(r.half / 8)
	x, y, cell := 1+r.Int32N(cells), 1+r.Int32N(cells), render.Cell(r.IntN(4))
	if x%2 == 0 && y%2 == 0 {
		get[render.Tilemap](r.level, r.tiled).Set(x, y, cell)
	}
}

func (r *room) expectInside(id entity.ID, frame pose) {
	if p := toLocal(frame, r.centre(id)); !(math.Abs(float64(p[0])) < float64(r.half) && math.Abs(float64(p[1])) < float64(r.half)) {
		r.t.Fatalf("tick %d: %v is at %v in a room that reaches %v: %+v", r.Engine().Tick(), id, p, r.half, r.body(id))
	}
}

func TestNothingTakesABodyThroughTheWallOfAClosedRoom(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) { newRoom(t, rapid.Uint64().Draw(t, "seed")).playWithThrownSolids() })
	newRoom(t, 1201).playWithThrownSolids() // a floor jumps away, and its turn hardly moves the body's centre
}

// playWithThrownSolids throws solids at the bodies and disturbs both, and checks after each tick that every body is in the room.
func (r *room) playWithThrownSolids() {
	r.addBody()
	for range 40 {
		for range r.IntN(4) {
			switch choice := r.IntN(8); {
			case choice == 0 && len(r.bodies) < 8:
				r.addBody()
			case choice == 1 && r.tiled != 0:
				r.editTile()
			case choice < 4 && len(r.thrown) < 6:
				r.throw()
			case choice < 6 && len(r.thrown) > 0:
				r.disturbSolid()
			default:
				r.disturbBody()
			}
		}
		r.tick()
		for _, id := range r.bodies {
			r.expectInside(id, r.frame)
		}
	}
}

func TestABodyStaysInARoomHoweverThatIsMoved(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) { newRoom(t, rapid.Uint64().Draw(t, "seed")).playWithMovingWalls() })
}

// playWithMovingWalls moves and turns the whole room in every way, and checks after each tick that every body is in it.
func (r *room) playWithMovingWalls() {
	if r.half < 32 {
		return // some of the bodies do not fit at every angle
	}
	for range 1 + r.IntN(2)*int(r.half/16) {
		r.addBody()
	}
	r.tick()
	for range 30 {
		by, turn, w := r.displacement(), r.angle()/2*float32(r.IntN(2)), r.World()
		if turn != 0 {
			by = r.vec(8)
		}
		r.must(w.Insert(r.walls, motion.Velocity{}, motion.Velocity3d{}))
		choice := r.IntN(4)
		switch p := get[pose](r.level, r.walls); choice {
		case 0:
			p.Translate(by)
			p.Rotate(turn)
		case 1:
			r.must(w.Insert(r.walls, motion.Velocity{Linear: by.Mul(60), Angular: 60 * turn}))
		case 2:
			r.must(w.Insert(r.walls, motion.Velocity3d{Linear: by.Mul(60).Vec3(0), Angular: [3]float32{2: 60 * turn}}))
		default:
			r.must(w.Insert(r.walls, motion.MoveTo{To: p.Position.Add(by)}, motion.TurnTo{To: p.Rotation.Mul(transform.Radians(turn))}))
		}
		r.tick()
		for _, id := range r.bodies {
			r.expectInside(id, value[pose](r.level, r.walls))
		}
	}
}

func TestARoomHasTheSameFutureAfterEveryRestore(t *testing.T) {
	for seed := range uint64(8) {
		for _, play := range []func(*room){(*room).playWithThrownSolids, (*room).playWithMovingWalls} {
			plain, rewound := newRoom(t, seed), newRoom(t, seed)
			rewound.rewinds = true
			play(plain)
			if play(rewound); plain.Hash() != rewound.Hash() {
				t.Errorf("seed %d: the games differ", seed)
			}
		}
	}
}

// In a room a crowd soon runs out of space, and may then be anywhere. In the open there is always space.
func TestASolidKeepsACrowdAheadOfItInTheOpen(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) { pushCrowd(t, rapid.Uint64().Draw(t, "seed")) })
}

// pushCrowd drives a wall or a lift into bodies that walk about, in a row and on top of each other.
func pushCrowd(t tester, seed uint64) {
	l, gen := newLevel(t), newGenerator(seed)
	l.block(-1000, -10, 5000, 0)
	var crowd []entity.ID
	columns, rows, gap := 1+gen.IntN(12), 1+gen.IntN(3), []float32{16, 17, 25}[gen.IntN(3)]
	shapes := []collision.Shape{collision.Box(16, 16), collision.Box(10, 16), collision.Circle(8), collision.Capsule(vec{0, -3}, vec{0, 3}, 5)}[:1+gen.IntN(4)]
	for _, i := range gen.Perm(columns * rows) {
		crowd = append(crowd, l.hero(20+gap*float32(i/rows), float32(8+16*(i%rows)), solid(shapes[gen.IntN(len(shapes))])))
	}
	axis, speed := gen.IntN(2), []float32{0.5, 3, 9, 40, 150}[gen.IntN(5)]
	var step vec
	step[axis] = speed
	front, parts := [2]float32{0, -1}[axis], []any{pose{}}
	ram := solid([2]collision.Shape{collision.Box(2, 2000).At(-1, 0), collision.Box(4000, 2).At(0, -2)}[axis])
	attached, walking := gen.oneIn(3), gen.oneIn(2)
	if attached {
		parts = append(parts, collision.Body{}, collision.Collider{Shape: collision.Box(4, 4), Mask: collision.Only(0)})
	}
	base := l.spawn(append(parts, motion.Velocity{})...)
	l.spawn(pose{}, ram, entity.ChildOf(base))
	l.step(2)
	*get[motion.Velocity](l, base) = perTick(step.Elem())
	for range 20 {
		var before []vec
		for _, id := range crowd {
			if before = append(before, l.position(id)); walking {
				get[motion.Velocity](l, id).Linear[0] = gen.between(-120, 120)
			}
		}
		l.step(1)
		for i, id := range crowd {
			// Bodies move one at a time, so those in a heap that is not at rest can carry each other too far, or jam.
			p, heap := l.position(id), rows > 1 && (walking || len(shapes) > 1)
			jumped, crushed := !heap && !near(p, before[i], speed+12), l.body(id).Crushed && (!heap || rows <= 2)
			if p[axis] < l.position(base)[axis]+front+4 || jumped || crushed {
				t.Fatalf("tick %d: %v went from %v to %v, before a solid that went by %v to %v: %+v",
					l.Engine().Tick(), id, before[i], p, step, l.position(base), l.body(id))
			}
		}
	}
}
