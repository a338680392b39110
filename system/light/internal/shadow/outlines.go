package shadow

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/transform/fmath"
)

// Edge is a side of a solid, which lies to its left.
type Edge struct {
	From, To spatial.Vec32
	Solid    int32 // the caller's number for the solid
}

// Outlines has the edges around some solids, each of which is made of convex parts, such as the tiles of a map. The zero value is empty.
type Outlines struct {
	// Edges is sorted by Solid, once Simplify has been called.
	Edges []Edge

	segments []Edge  // those of parts with no area, which are the reverse of each other and must not cancel
	table    []int32 // an open-addressed hash table of edges by their From: an index in Edges plus 1, or 0
	rounded  []mgl32.Vec2
}

// Reset removes every edge.
func (o *Outlines) Reset() { o.Edges, o.segments = o.Edges[:0], o.segments[:0] }

// roundSides is the number of sides of the polygon that stands for a circle.
const roundSides = 16

var compass = func() (directions [roundSides]mgl32.Vec2) {
	for i := range directions {
		directions[i][1], directions[i][0] = fmath.SincosDegrees(360 / float32(roundSides) * (float32(i) + 0.5))
	}
	return directions
}()

// Add adds a convex part: its corners, anticlockwise, grown by a radius. With two corners it is a segment, and with one a point.
func (o *Outlines) Add(solid int32, corners []mgl32.Vec2, radius float32) {
	if radius > 0 {
		o.rounded = o.rounded[:0]
		for _, direction := range compass {
			furthest := slices.MaxFunc(corners, func(a, b mgl32.Vec2) int { return cmp.Compare(fmath.Dot2(a.Sub(b), direction), 0) })
			o.rounded = append(o.rounded, fmath.AddScaled2(furthest, direction, radius))
		}
		corners = o.rounded
	}
	edges := &o.Edges
	if len(corners) < 3 {
		edges = &o.segments
	}
	from := corners[len(corners)-1]
	for _, to := range corners {
		if to != from {
			*edges = append(*edges, Edge{spatial.Vec32{X: from[0], Y: from[1]}, spatial.Vec32{X: to[0], Y: to[1]}, solid})
		}
		from = to
	}
}

// removed marks an edge that Simplify is to drop, in place of its Solid.
const removed = -1

// Simplify drops the edges that two parts of one solid share, which would cast shadows inside it, and joins the edges that continue each other.
func (o *Outlines) Simplify() {
	o.index()
	for i := range o.Edges {
		if e := &o.Edges[i]; e.Solid != removed {
			if twin := o.follower(e, func(next *Edge) bool { return next.To == e.From }); twin != nil {
				e.Solid, twin.Solid = removed, removed
			}
		}
	}
	for i := range o.Edges {
		for e := &o.Edges[i]; e.Solid != removed; {
			along := e.To.Sub(e.From)
			next := o.follower(e, func(next *Edge) bool {
				onward := next.To.Sub(next.From)
				return along.Cross(onward) == 0 && along.Dot(onward) > 0
			})
			if next == nil {
				break
			}
			e.To, next.Solid = next.To, removed
		}
	}
	o.Edges = append(slices.DeleteFunc(o.Edges, func(e Edge) bool { return e.Solid == removed }), o.segments...)
	slices.SortStableFunc(o.Edges, func(a, b Edge) int { return int(a.Solid - b.Solid) })
}

// index fills the hash table.
func (o *Outlines) index() {
	o.table = grow.Resized(o.table, 2<<bits.Len(uint(len(o.Edges))))
	clear(o.table)
	for i := range o.Edges {
		slot := o.slotOf(o.Edges[i].From, o.Edges[i].Solid)
		for o.table[slot] != 0 {
			slot = (slot + 1) & (len(o.table) - 1)
		}
		o.table[slot] = int32(i) + 1
	}
}

func (o *Outlines) slotOf(p spatial.Vec32, solid int32) int {
	key := uint64(math.Float32bits(p.X+0))<<32 | uint64(math.Float32bits(p.Y+0)) // adding 0 turns -0 into 0
	key = (key ^ key>>29 + uint64(solid)) * 0x9e3779b97f4a7c15
	return int((key^key>>32)*0x9e3779b97f4a7c15>>33) & (len(o.table) - 1)
}

// follower returns an edge of the same solid that starts where e ends and that accept takes, or nil.
func (o *Outlines) follower(e *Edge, accept func(*Edge) bool) *Edge {
	for slot := o.slotOf(e.To, e.Solid); o.table[slot] != 0; slot = (slot + 1) & (len(o.table) - 1) {
		if next := &o.Edges[o.table[slot]-1]; next.From == e.To && next.Solid == e.Solid && accept(next) {
			return next
		}
	}
	return nil
}

// Contains reports whether a point is inside a solid, by the winding number of its edges. Call it after Simplify.
func (o *Outlines) Contains(solid int32, p spatial.Vec32) bool {
	winding := 0
	for _, e := range o.Edges[sort.Search(len(o.Edges), func(i int) bool { return o.Edges[i].Solid >= solid }):] {
		if e.Solid != solid {
			break
		}
		side := e.From.Sub(p).Cross(e.To.Sub(p))
		if e.From.Y <= p.Y && e.To.Y > p.Y && side > 0 {
			winding++
		} else if e.From.Y > p.Y && e.To.Y <= p.Y && side < 0 {
			winding--
		}
	}
	return winding != 0
}
