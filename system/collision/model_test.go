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

func wide(v vec) point { return point{float64(v[0]), float64(v[1])} }

// blob is all that is within a radius of the convex hull of some points.
type blob struct {
	points []point
	radius float64
	oneWay bool
}

func dot(p point) blob { return blob{points: []point{p}} }

// swept returns all that b covers in moving.
func (b blob) swept(by point) blob {
	b.points = slices.Clone(b.points)
	for _, p := range b.points {
		b.points = append(b.points, p.Add(by))
	}
	return b
}

// gap is the distance between two blobs, or minus their depth: the best separation along any line through two of their points, or across one.
func gap(a, b blob) float64 {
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

func leastGap(as, bs []blob) float64 {
	least := math.Inf(1)
	for _, a := range as {
		for _, b := range bs {
			least = min(least, gap(a, b))
		}
	}
	return least
}

// blobsOf places a shape by a map that must not stretch it if it is round.
func blobsOf(s collision.Shape, toWorld func(point) point) (blobs []blob) {
	moved := func(p point) point { return toWorld(p.Add(wide(s.Offset))) }
	for _, part := range s.Parts {
		blobs = append(blobs, blobsOf(part, moved)...)
	}
	if blobs != nil {
		return blobs
	}
	points := s.Points
	if w, h := s.Size[0]/2, s.Size[1]/2; w > 0 {
		points = []vec{{-w, -h}, {w, -h}, {w, h}, {-w, h}}
	} else if points == nil {
		points = []vec{{}}
	}
	b := blob{radius: moved(point{float64(s.Radius), 0}).Sub(moved(point{})).Len()}
	for _, p := range points {
		b.points = append(b.points, moved(wide(p)))
	}
	return []blob{b}
}

func mapOf(origin vec, direction func(vec) vec) func(point) point {
	x, y := wide(direction(vec{1, 0})), wide(direction(vec{0, 1}))
	return func(p point) point { return wide(origin).Add(x.Mul(p[0])).Add(y.Mul(p[1])) }
}

// blobs reads an entity's collider or tiles from the world.
func (l *level) blobs(id entity.ID) (blobs []blob) {
	global, _ := transform.Global(l.World(), id)
	toWorld, collider := mapOf(global.Position2d(), global.DirectionToWorld2d), value[collision.Collider](l, id)
	m, tiled := entity.Value[render.Tilemap](l.World(), id)
	if !tiled {
		blobs = blobsOf(collider.Shape, toWorld)
		for i := range blobs {
			blobs[i].oneWay = collider.OneWay
		}
		return blobs
	}
	shapes := map[render.Cell]collision.Shape{
		1: collision.Box(16, 16), 2: collision.Box(16, 16), 4: collision.Circle(30),
		3:                collision.Polygon(vec{-8, -8}, vec{8, -8}, vec{8, 8}),
		3 | render.FlipX: collision.Polygon(vec{-8, -8}, vec{8, -8}, vec{-8, 8}),
	}
	for i := range int32(mapSide * mapSide) {
		x, y := i%mapSide-mapSide/2, i/mapSide-mapSide/2
		if shape, ok := shapes[m.At(x, y)]; ok {
			b := blobsOf(shape.At(float32(16*x+8), float32(-16*y-8)), toWorld)[0]
			b.oneWay = m.At(x, y) == 2
			blobs = append(blobs, b)
		}
	}
	return blobs
}

// mapSide is the width in cells of a random map, which lies round its origin, in four chunks.
const mapSide = 6

// dice makes random things near an origin. Half of its games keep to a lattice, where shapes are often flush.
type dice struct {
	*rand.Rand
	origin  vec
	spread  float32
	lattice bool
}

func newDice(seed uint64) *dice {
	r := rand.New(rand.NewPCG(seed, 0))
	return &dice{r, []vec{{}, {}, {-9000, 5000}}[r.IntN(3)], []float32{40, 120}[r.IntN(2)], r.IntN(2) == 0}
}

// tolerance is how nearly the model and the package must agree.
func (d *dice) tolerance() float64 { return 2e-6 * float64(d.origin.Len()+1000) }

func (d *dice) one(in int) bool { return d.IntN(in) == 0 }

func (d *dice) between(low, high float32) float32 {
	v := low + d.Float32()*(high-low)
	if d.lattice {
		return 4 * float32(math.Ceil(float64(v/4)))
	}
	return v
}

func (d *dice) vec(reach float32) vec { return vec{d.between(-reach, reach), d.between(-reach, reach)} }

func (d *dice) place() vec { return d.origin.Add(d.vec(d.spread)) }

func (d *dice) convex(round bool) (s collision.Shape) {
	size := []float32{3, 12, 12, 12, 60}[d.IntN(5)]
	switch kind := d.IntN(5); {
	case kind < 2 && round:
		return collision.Circle(d.between(1, size))
	case kind == 2:
		from := d.vec(size)
		s = collision.Segment(from, from.Add(vec{d.between(1, size), d.between(-size, size)}))
	case kind == 3:
		corners, way := 3+d.IntN(4), float32(1-2*d.IntN(2))
		for i := range corners {
			s.Points = append(s.Points, transform.Degrees(way*(float32(i)+d.Float32()/2)*360/float32(corners)).Apply(vec{size, 0}))
		}
	default:
		s = collision.Box(2*d.between(1, size), 2*d.between(1, size))
	}
	if round && d.one(3) {
		s.Radius = d.between(1, 4)
	}
	return s
}

func (d *dice) shape(round bool) collision.Shape {
	if d.one(5) {
		return collision.Group(d.convex(round).At(d.vec(20).Elem()), d.convex(round)).At(d.vec(8).Elem())
	}
	return d.convex(round)
}

// posed returns a shape and a pose, which stretches it only if it is not round.
func (d *dice) posed() (collision.Shape, pose) {
	round, p := !d.one(3), pose{Position: d.place()}
	if d.one(2) {
		p.Rotation = transform.Degrees(d.Float32() * 360)
		if d.lattice {
			p.Rotation = transform.Degrees(float32(90 * d.IntN(4)))
		}
	}
	if k := []float32{0.5, 1, 1, 2}[d.IntN(4)]; round {
		p.Scale = transform.Scaled(k*float32(1-2*d.IntN(2)), k)
	} else {
		p.Scale = transform.Scaled(k, -1.5)
	}
	return d.shape(round), p
}

func (d *dice) editTile(m *render.Tilemap) {
	m.Set(d.Int32N(mapSide)-mapSide/2, d.Int32N(mapSide)-mapSide/2, []render.Cell{0, 1, 1, 1, 1, 2, 3, 3 | render.FlipX, 4, 5}[d.IntN(10)])
}

// thing returns the components of a collider or a tile map.
func (d *dice) thing() []any {
	shape, p := d.posed()
	if d.one(10) {
		m := tiles()
		for range 12 {
			d.editTile(&m)
		}
		return []any{pose{Position: p.Position, Rotation: p.Rotation, Scale: transform.Scaled(float32(1-2*d.IntN(2)), 1)}, m}
	}
	c := collision.Collider{Shape: shape, Sensor: d.one(6), OneWay: d.one(8)}
	if d.one(4) {
		c.Layer, c.Mask = d.layers(), d.layers()
	}
	return []any{p, c}
}

// layers returns a Layer or a Mask, which may be left out or empty.
func (d *dice) layers() optional.Bits {
	return []optional.Bits{{}, collision.Only(1), collision.Only(2), collision.Only(3), collision.Only(0)}[d.IntN(5)]
}

func accepts(mask, layer optional.Bits) bool { return mask.Or(math.MaxUint32)&layer.Or(1) != 0 }

func (l *level) mayMeet(a, b entity.ID) bool {
	first, second := value[collision.Collider](l, a), value[collision.Collider](l, b)
	return a != b && accepts(first.Mask, second.Layer) && accepts(second.Mask, first.Layer)
}
