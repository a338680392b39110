package shadow

import (
	"math"
	"math/bits"
	"slices"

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

// Outlines has the edges around some solids, each of which is made of convex parts, such as the tiles of a map.
// Call Reset, Add for each part, and then Finish. The zero value is empty.
type Outlines struct {
	// Whole keeps all the edges of a solid in one [Group]. Otherwise each edge has its own, as suits a solid that is much larger than a light.
	Whole bool

	added, finished input          // since Reset, and at the latest Finish that did any work
	region          spatial.Rect32 // of that Finish

	edges   []Edge
	index   index
	table   []int32 // an open-addressed hash table of edges by their From: an index in edges plus 1, or 0
	rounded []mgl32.Vec2
}

// input is the edges of the parts that have been added.
type input struct {
	edges    []Edge
	segments []Edge // of parts with no area, whose two edges are the reverse of each other and must not cancel
}

// Reset removes every part.
func (o *Outlines) Reset() { o.added = input{o.added.edges[:0], o.added.segments[:0]} }

// maxSides is the most sides of the polygon that stands for a circle.
const maxSides = 64

var compass = func() (directions [maxSides]mgl32.Vec2) {
	for i := range directions {
		directions[i][1], directions[i][0] = fmath.SincosDegrees(360 / float32(maxSides) * (float32(i) + 0.5))
	}
	return directions
}()

// sidesFor returns how many sides keep a polygon within about half a pixel of a circle. With n sides the gap is about radius*π²/2n².
func sidesFor(radiusInPixels float32) int {
	sides := 8
	for sides < maxSides && 9*radiusInPixels > float32(sides*sides) {
		sides *= 2
	}
	return sides
}

// Add adds a convex part: its corners, anticlockwise, grown by a radius. With two corners it is a segment, and with one a point.
func (o *Outlines) Add(solid int32, corners []mgl32.Vec2, radius, pixelsPerUnit float32) {
	if radius > 0 {
		o.rounded = o.rounded[:0]
		for i, step := 0, maxSides/sidesFor(radius*pixelsPerUnit); i < maxSides; i += step {
			direction := compass[i]
			furthest := corners[0]
			for _, corner := range corners[1:] {
				if fmath.Dot2(corner.Sub(furthest), direction) > 0 {
					furthest = corner
				}
			}
			o.rounded = append(o.rounded, fmath.AddScaled2(furthest, direction, radius))
		}
		corners = o.rounded
	}
	edges := &o.added.edges
	if len(corners) < 3 {
		edges = &o.added.segments
	}
	from := corners[len(corners)-1]
	for _, to := range corners {
		if to != from {
			*edges = append(*edges, Edge{spatial.Vec32{X: from[0], Y: from[1]}, spatial.Vec32{X: to[0], Y: to[1]}, solid})
		}
		from = to
	}
}

// Finish makes the parts ready for AppendNear, in a region where lights have about a size. If they are the parts of the time before, it has nothing to do.
func (o *Outlines) Finish(region spatial.Rect32, lightSize float32) {
	if region == o.region && slices.Equal(o.added.edges, o.finished.edges) && slices.Equal(o.added.segments, o.finished.segments) {
		return
	}
	o.added, o.finished, o.region = o.finished, o.added, region
	o.edges = append(o.edges[:0], o.finished.edges...)
	o.simplify()
	if o.edges = append(o.edges, o.finished.segments...); o.Whole {
		slices.SortStableFunc(o.edges, func(a, b Edge) int { return int(a.Solid - b.Solid) })
	}
	groups := o.index.groups[:0]
	for i, e := range o.edges {
		box := spatial.PointRect(e.From).Union(spatial.PointRect(e.To))
		if last := len(groups) - 1; o.Whole && last >= 0 && o.edges[i-1].Solid == e.Solid {
			groups[last] = Group{groups[last].Box.Union(box), groups[last].Edges[:len(groups[last].Edges)+1]}
		} else {
			groups = append(groups, Group{box, o.edges[i : i+1]})
		}
	}
	o.index.groups = groups
	o.index.build(region, lightSize/2)
}

// AppendNear appends the groups whose boxes overlap another.
func (o *Outlines) AppendNear(near []*Group, box spatial.Rect32) []*Group {
	return o.index.appendNear(near, box)
}

// removed marks an edge that simplify is to drop, in place of its Solid.
const removed = -1

// simplify drops the edges that two parts of one solid share, which would cast shadows inside it, and joins the edges that continue each other.
func (o *Outlines) simplify() {
	o.fillTable()
	for i := range o.edges {
		if e := &o.edges[i]; e.Solid != removed {
			if twin := o.follower(e, func(next *Edge) bool { return next.To == e.From }); twin != nil {
				e.Solid, twin.Solid = removed, removed
			}
		}
	}
	for i := range o.edges {
		for e := &o.edges[i]; e.Solid != removed; {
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
	o.edges = slices.DeleteFunc(o.edges, func(e Edge) bool { return e.Solid == removed })
}

func (o *Outlines) fillTable() {
	o.table = grow.Resized(o.table, 2<<bits.Len(uint(len(o.edges))))
	clear(o.table)
	for i := range o.edges {
		slot := o.slotOf(o.edges[i].From, o.edges[i].Solid)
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
		if next := &o.edges[o.table[slot]-1]; next.From == e.To && next.Solid == e.Solid && accept(next) {
			return next
		}
	}
	return nil
}

// Contains reports whether a point is inside a whole solid, by the winding number of its edges.
func (g *Group) Contains(p spatial.Vec32) bool {
	if !g.Box.ContainsPoint(p) {
		return false
	}
	winding := 0
	for _, e := range g.Edges {
		side := e.From.Sub(p).Cross(e.To.Sub(p))
		if e.From.Y <= p.Y && e.To.Y > p.Y && side > 0 {
			winding++
		} else if e.From.Y > p.Y && e.To.Y <= p.Y && side < 0 {
			winding--
		}
	}
	return winding != 0
}
