// Package shadow has the geometry of 2D shadows: [Outlines] turns convex parts into the edges that stop light, and [Polygon] finds what a light can see among them.
package shadow

import (
	"math"
	"slices"

	"github.com/diorama/diorama/internal/base/spatial"
)

// Polygon is a visibility polygon: the part of the square from -1 to 1 that can be seen from the origin. Call Reset before the first use.
//
// It is a list of sectors around the origin, each of which ends at one wall. Adding a wall replaces the walls of
// the sectors in which it is the nearer, and splits a sector where the two cross, so solids may overlap in any way.
type Polygon struct {
	sectors []sector // anticlockwise from the X axis, and then one that only marks the end
	spliced []sector // scratch
	// Only the angles from low to high are of interest.
	low, high float64
}

// sector reaches from its own ray to that of the next.
type sector struct {
	ray
	// wall is the line of the points p with wall·p = 1. So along a direction d it is met at d/(wall·d), and the greater wall·d is the nearer.
	wall spatial.Vec64
}

// ray is a direction of any length, with its pseudo-angle.
type ray struct {
	angle     float64
	direction spatial.Vec64
}

// fullTurn is the pseudo-angle of 360°.
const fullTurn = 4

// rayTo returns the ray through a point. Its pseudo-angle rises with the true one, from 0 to fullTurn, and needs no trigonometry.
func rayTo(p spatial.Vec64) ray {
	angle := p.Y / (math.Abs(p.X) + math.Abs(p.Y))
	if p.X < 0 {
		angle = 2 - angle
	} else if p.Y < 0 {
		angle += fullTurn
	}
	return ray{angle, p}
}

var (
	firstRay = ray{0, spatial.Vec64{X: 1}}
	lastRay  = ray{fullTurn, spatial.Vec64{X: 1}}
	square   = []sector{
		{firstRay, spatial.Vec64{X: 1}},
		{rayTo(spatial.Vec64{X: 1, Y: 1}), spatial.Vec64{Y: 1}},
		{rayTo(spatial.Vec64{X: -1, Y: 1}), spatial.Vec64{X: -1}},
		{rayTo(spatial.Vec64{X: -1, Y: -1}), spatial.Vec64{Y: -1}},
		{rayTo(spatial.Vec64{X: 1, Y: -1}), spatial.Vec64{X: 1}},
		{ray: lastRay},
	}
)

// Reset makes the polygon the whole square.
func (p *Polygon) Reset() { p.sectors, p.low, p.high = append(p.sectors[:0], square...), 0, fullTurn }

// Narrow promises that only a wedge of the polygon will be used, as for [Polygon.AppendWedge], so that Block can skip the edges outside it.
func (p *Polygon) Narrow(from, to spatial.Vec64) { p.low, p.high = rayTo(from).angle, rayTo(to).angle }

// Block hides what lies beyond an edge, if the edge runs anticlockwise as the origin sees it. Of a solid whose own edges run
// anticlockwise, those are the far ones. It skips an edge that misses the unit circle, since no light reaches that far.
func (p *Polygon) Block(from, to spatial.Vec64) {
	cross := from.Cross(to)
	if !(cross > 1e-12) {
		return
	}
	back := from.Sub(to)
	lineMisses := cross*cross >= back.Dot(back)
	if lineMisses || from.Dot(back) <= 0 && from.Dot(from) >= 1 || to.Dot(back) >= 0 && to.Dot(to) >= 1 { // or its nearest point is an end, which misses
		return
	}
	wall := back.Perp().Mul(1 / cross)
	if first, last := rayTo(from), rayTo(to); first.angle <= last.angle {
		p.insert(first, last, wall)
	} else if first.angle-last.angle > 1 { // it crosses the X axis; a smaller step back is rounding in an edge that is seen end on
		p.insert(first, lastRay, wall)
		p.insert(firstRay, last, wall)
	}
}

// find returns the index of the sector that holds an angle below fullTurn.
func (p *Polygon) find(angle float64) int {
	i := 0
	for n := len(p.sectors) - 1; n > 1; n -= n / 2 { // a binary search, whose one condition compiles to a conditional move
		if middle := i + n/2; p.sectors[middle].angle <= angle {
			i = middle
		}
	}
	return i
}

// insert adds a wall between two rays, wherever it is nearer than the wall that is there.
func (p *Polygon) insert(first, last ray, wall spatial.Vec64) {
	if !(first.angle < last.angle) || last.angle < p.low || first.angle > p.high {
		return
	}
	start := p.find(first.angle)
	end, changed := start, false
	p.spliced = p.spliced[:0]
	if s := p.sectors[start]; s.angle < first.angle {
		p.spliced = append(p.spliced, s)
	}
	for from := first; from.angle < last.angle; end++ {
		old, to := p.sectors[end].wall, p.sectors[end+1].ray
		if to.angle > last.angle {
			to = last
		}
		nearer := wall.Sub(old) // its product with a direction is above 0 where the new wall is the nearer
		atFrom, atTo := nearer.Dot(from.direction), nearer.Dot(to.direction)
		switch {
		case atFrom <= 0 && atTo <= 0:
			p.push(from, old)
		case atFrom >= 0 && atTo >= 0:
			p.push(from, wall)
			changed = true
		default: // the walls cross
			before, after := old, wall
			if atFrom > 0 {
				before, after = wall, old
			}
			crossing := rayTo(from.direction.Mul(math.Abs(atTo)).Add(to.direction.Mul(math.Abs(atFrom))))
			p.push(from, before)
			if crossing.angle >= from.angle && crossing.angle < to.angle { // otherwise rounding has put it at the end
				p.push(crossing, after)
			}
			changed = true
		}
		from = to
	}
	if !changed {
		return
	}
	if last.angle < p.sectors[end].angle {
		p.push(last, p.sectors[end-1].wall)
	}
	p.sectors = slices.Replace(p.sectors, start, end, p.spliced...)
}

// push appends a sector to p.spliced, unless it continues the one before.
func (p *Polygon) push(from ray, wall spatial.Vec64) {
	if n := len(p.spliced); n == 0 || p.spliced[n-1].wall != wall {
		p.spliced = append(p.spliced, sector{from, wall})
	}
}

// AppendWhole appends three points for each of some triangles that cover the polygon.
func (p *Polygon) AppendWhole(points []spatial.Vec64) []spatial.Vec64 {
	return p.appendBetween(points, firstRay, lastRay)
}

// AppendWedge is AppendWhole for the part that lies anticlockwise from one direction to another. The positive X axis must not be in that part.
func (p *Polygon) AppendWedge(points []spatial.Vec64, from, to spatial.Vec64) []spatial.Vec64 {
	return p.appendBetween(points, rayTo(from), rayTo(to))
}

// appendBetween appends the triangles between two rays. Where a sector is longer than its neighbour, it gets a corner at the
// neighbour's end. Two triangles then always share a whole edge, so that rounding on the screen cannot open a crack between them.
func (p *Polygon) appendBetween(points []spatial.Vec64, from, last ray) []spatial.Vec64 {
	for i := p.find(from.angle); from.angle < last.angle; i++ {
		wall, to := p.sectors[i].wall, p.sectors[i+1].ray
		before, after := wall, wall
		if from.angle == p.sectors[i].angle {
			before = p.wallOf(i - 1)
		}
		if to.angle > last.angle {
			to = last
		} else {
			after = p.wallOf(i + 1)
		}
		farA, nearA := ends(wall, before, from.direction)
		farB, nearB := ends(wall, after, to.direction)
		points = append(points, spatial.Vec64{}, nearA, nearB)
		if farA != nearA {
			points = append(points, nearA, farA, farB)
		}
		if farB != nearB {
			points = append(points, nearA, farB, nearB)
		}
		from = to
	}
	return points
}

// wallOf returns the wall of a sector, whose index may be one beyond either end.
func (p *Polygon) wallOf(i int) spatial.Vec64 {
	count := len(p.sectors) - 1
	if i < 0 {
		i += count
	} else if i == count {
		i = 0
	}
	return p.sectors[i].wall
}

// ends returns where a direction meets a wall, and where it meets the nearer of that wall and another. If those are all but the same, they are made the same.
func ends(wall, other, direction spatial.Vec64) (far, near spatial.Vec64) {
	own := nearness(wall, direction)
	nearest := spatial.Max(own, other.Dot(direction))
	if near = direction.Mul(1 / nearest); nearest-own < 1e-9*own {
		return near, near
	}
	return direction.Mul(1 / own), near
}

// nearness returns what a direction is divided by to reach a wall. It keeps within the square even if rounding has spoilt a wall that is seen end on.
func nearness(wall, direction spatial.Vec64) float64 {
	return spatial.Max(wall.Dot(direction), spatial.Max(math.Abs(direction.X), math.Abs(direction.Y)))
}
