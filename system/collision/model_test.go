package collision_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// This file is a slow, plain model of the geometry, which shares no code or method with the package.

type point = mgl64.Vec2

func toPoint(v vec) point { return point{float64(v[0]), float64(v[1])} }

// hull is the model's convex shape: all that is within a radius of the convex hull of some points.
type hull struct {
	points []point
	radius float64
	oneWay bool
}

func pointHull(p point) hull { return hull{points: []point{p}} }

// swept returns all that the hull covers in moving by an offset.
func (b hull) swept(by point) hull {
	b.points = slices.Clone(b.points)
	for _, p := range b.points {
		b.points = append(b.points, p.Add(by))
	}
	return b
}

// gap returns the distance between two hulls, or minus the depth of their overlap. It is a brute-force separating
// axis test, which tries each line from a point of one hull to a point of the other, and the normal of each line within one hull.
func gap(a, b hull) float64 {
	best := math.Inf(-1)
	try := func(axis point) {
		if axis.Len() == 0 {
			return
		}
		axis = axis.Normalize()
		lowA, highA, lowB, highB := math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)
		for _, p := range a.points {
			lowA, highA = min(lowA, p.Dot(axis)), max(highA, p.Dot(axis))
		}
		for _, p := range b.points {
			lowB, highB = min(lowB, p.Dot(axis)), max(highB, p.Dot(axis))
		}
		best = max(best, lowB-highA, lowA-highB)
	}
	try(point{1, 0})
	for _, p := range a.points {
		for _, q := range b.points {
			try(q.Sub(p))
		}
	}
	for _, points := range [][]point{a.points, b.points} {
		if best-a.radius-b.radius > 1e4 { // too far to matter
			break
		}
		for i, p := range points {
			for _, q := range points[:i] {
				try(point{p[1] - q[1], q[0] - p[0]})
			}
		}
	}
	return best - a.radius - b.radius
}

func leastGap(as, bs []hull) float64 {
	least := math.Inf(1)
	for _, a := range as {
		for _, b := range bs {
			least = min(least, gap(a, b))
		}
	}
	return least
}

// hullsOf places a shape in the world. If the shape has a radius, toWorld must scale it uniformly.
func hullsOf(s collision.Shape, toWorld func(point) point) (hulls []hull) {
	moved := func(p point) point { return toWorld(p.Add(toPoint(s.Offset))) }
	for _, part := range s.Parts {
		hulls = append(hulls, hullsOf(part, moved)...)
	}
	if hulls != nil {
		return hulls
	}
	points := s.Points
	if w, h := s.Size[0]/2, s.Size[1]/2; w > 0 {
		points = []vec{{-w, -h}, {w, -h}, {w, h}, {-w, h}}
	} else if points == nil {
		points = []vec{{}}
	}
	b := hull{radius: moved(point{float64(s.Radius), 0}).Sub(moved(point{})).Len()}
	for _, p := range points {
		b.points = append(b.points, moved(toPoint(p)))
	}
	return []hull{b}
}

func affineMap(origin vec, direction func(vec) vec) func(point) point {
	x, y := toPoint(direction(vec{1, 0})), toPoint(direction(vec{0, 1}))
	return func(p point) point { return toPoint(origin).Add(x.Mul(p[0])).Add(y.Mul(p[1])) }
}

// hulls reads an entity's collider or tiles from the world.
func (l *level) hulls(id entity.ID) (hulls []hull) {
	global, _ := transform.Global(l.World(), id)
	toWorld, collider := affineMap(global.Position2d(), global.DirectionToWorld2d), value[collision.Collider](l, id)
	m, tiled := entity.Value[render.Tilemap](l.World(), id)
	if !tiled {
		hulls = hullsOf(collider.Shape, toWorld)
		for i := range hulls {
			hulls[i].oneWay = collider.OneWay
		}
		return hulls
	}
	shapes := map[render.Cell]collision.Shape{
		1: collision.Box(16, 16), 2: collision.Box(16, 16), 4: collision.Circle(30),
		3:                collision.Polygon(vec{-8, -8}, vec{8, -8}, vec{8, 8}),
		3 | render.FlipX: collision.Polygon(vec{-8, -8}, vec{8, -8}, vec{-8, 8}),
	}
	for i := range int32(mapSide * mapSide) {
		x, y := i%mapSide-mapSide/2, i/mapSide-mapSide/2
		if shape, ok := shapes[m.At(x, y)]; ok {
			b := hullsOf(shape.At(float32(16*x+8), float32(-16*y-8)), toWorld)[0]
			b.oneWay = m.At(x, y) == 2
			hulls = append(hulls, b)
		}
	}
	return hulls
}

// mapSide is the width in cells of a random map, which lies round its origin, in four chunks.
const mapSide = 6

// generator makes random shapes, poses and colliders near an origin. Half of all seeds keep to a lattice, where shapes are often flush.
type generator struct {
	*rand.Rand
	origin  vec
	spread  float32
	lattice bool
}

func newGenerator(seed uint64) *generator {
	r := rand.New(rand.NewPCG(seed, 0))
	return &generator{r, []vec{{}, {}, {-9000, 5000}}[r.IntN(3)], []float32{40, 120}[r.IntN(2)], r.IntN(2) == 0}
}

// tolerance is how nearly the model and the package must agree.
func (gen *generator) tolerance() float64 { return 2e-6 * float64(gen.origin.Len()+1000) }

func (gen *generator) oneIn(n int) bool { return gen.IntN(n) == 0 }

func (gen *generator) between(low, high float32) float32 {
	v := low + gen.Float32()*(high-low)
	if gen.lattice {
		return 4 * float32(math.Ceil(float64(v/4)))
	}
	return v
}

func (gen *generator) vec(reach float32) vec {
	return vec{gen.between(-reach, reach), gen.between(-reach, reach)}
}

func (gen *generator) point() vec { return gen.origin.Add(gen.vec(gen.spread)) }

func (gen *generator) convex(round bool) (s collision.Shape) {
	size := []float32{3, 12, 12, 12, 60}[gen.IntN(5)]
	switch choice := gen.IntN(5); {
	case choice < 2 && round:
		return collision.Circle(gen.between(1, size))
	case choice == 2:
		from := gen.vec(size)
		s = collision.Segment(from, from.Add(vec{gen.between(1, size), gen.between(-size, size)}))
	case choice == 3:
		corners, way := 3+gen.IntN(4), float32(1-2*gen.IntN(2))
		for i := range corners {
			s.Points = append(s.Points, transform.Degrees(way*(float32(i)+gen.Float32()/2)*360/float32(corners)).Apply(vec{size, 0}))
		}
	default:
		s = collision.Box(2*gen.between(1, size), 2*gen.between(1, size))
	}
	if round && gen.oneIn(3) {
		s.Radius = gen.between(1, 4)
	}
	return s
}

func (gen *generator) shape(round bool) collision.Shape {
	if gen.oneIn(5) {
		return collision.Group(gen.convex(round).At(gen.vec(20).Elem()), gen.convex(round)).At(gen.vec(8).Elem())
	}
	return gen.convex(round)
}

// shapeAndPose returns a shape and a pose, whose scale is uniform if the shape has a radius.
func (gen *generator) shapeAndPose() (collision.Shape, pose) {
	round, p := !gen.oneIn(3), pose{Position: gen.point()}
	if gen.oneIn(2) {
		p.Rotation = transform.Degrees(gen.Float32() * 360)
		if gen.lattice {
			p.Rotation = transform.Degrees(float32(90 * gen.IntN(4)))
		}
	}
	if k := []float32{0.5, 1, 1, 2}[gen.IntN(4)]; round {
		p.Scale = transform.Scaled(k*float32(1-2*gen.IntN(2)), k)
	} else {
		p.Scale = transform.Scaled(k, -1.5)
	}
	return gen.shape(round), p
}

func (gen *generator) editTile(m *render.Tilemap) {
	m.Set(gen.Int32N(mapSide)-mapSide/2, gen.Int32N(mapSide)-mapSide/2, []render.Cell{0, 1, 1, 1, 1, 2, 3, 3 | render.FlipX, 4, 5}[gen.IntN(10)])
}

// collider returns the components of a collider or a tile map.
func (gen *generator) collider() []any {
	shape, p := gen.shapeAndPose()
	if gen.oneIn(10) {
		m := tiles()
		for range 12 {
			gen.editTile(&m)
		}
		return []any{pose{Position: p.Position, Rotation: p.Rotation, Scale: transform.Scaled(float32(1-2*gen.IntN(2)), 1)}, m}
	}
	c := collision.Collider{Shape: shape, Sensor: gen.oneIn(6), OneWay: gen.oneIn(8)}
	if gen.oneIn(4) {
		c.Layer, c.Mask = gen.layers(), gen.layers()
	}
	return []any{p, c}
}

// layers returns a Layer or a Mask, which may be left out or empty.
func (gen *generator) layers() optional.Bits {
	return []optional.Bits{{}, collision.Only(1), collision.Only(2), collision.Only(3), collision.Only(0)}[gen.IntN(5)]
}

func accepts(mask, layer optional.Bits) bool { return mask.Or(math.MaxUint32)&layer.Or(1) != 0 }

func (l *level) mayMeet(a, b entity.ID) bool {
	first, second := value[collision.Collider](l, a), value[collision.Collider](l, b)
	return a != b && accepts(first.Mask, second.Layer) && accepts(second.Mask, first.Layer)
}
