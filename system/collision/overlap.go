package collision

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/collision/internal/grid"
)

// grain is the share of a coordinate by which rounding to float32 may leave two flush shapes apart, or in each other.
const grain = 0x1p-22

// overlapSlack is the depth to which two shapes that reach so far from the origin only touch.
// It is twice what a body lets pass, so one that rests on a slope never overlaps it.
func overlapSlack(reachA, reachB float64) float64 { return float64(2 * grain * min(reachA, reachB)) }

// hulls is the memory in which two parts are compared.
type hulls struct{ found, probe, difference geom.Hull }

// depth returns how far two hulls are in each other, and the way out for mover, if they overlap. It leaves their difference in h.
func (h *hulls) depth(fixed, mover *geom.Hull) (depth float64, out geom.Vec, ok bool) {
	h.difference.Difference(fixed, mover)
	gap, out := h.difference.Distance(geom.Vec{})
	return -gap, out, gap < 0 && -gap > overlapSlack(fixed.Bounds().Reach(), mover.Bounds().Reach())
}

// castProbe returns the share of a move after which h.probe, whose bounds are given, runs into a hull. It is 0 if they start with an overlap.
func (h *hulls) castProbe(fixed *geom.Hull, bounds geom.Rect, by geom.Vec) (t float64, normal geom.Vec, ok bool) {
	if _, normal, ok = h.depth(fixed, &h.probe); ok {
		return 0, normal, true
	}
	return h.difference.Enter(geom.Vec{}, by, 1, overlapSlack(bounds.Reach(), fixed.Bounds().Reach()))
}

// probeDepth is depth for h.probe, whose bounds are given, and spares the work where those do not overlap the other's.
func (h *hulls) probeDepth(fixed *geom.Hull, inner geom.Rect) (depth float64, out geom.Vec, ok bool) {
	if o := fixed.Bounds(); o.Min.X >= inner.Max.X || o.Min.Y >= inner.Max.Y || inner.Min.X >= o.Max.X || inner.Min.Y >= o.Max.Y {
		return 0, out, false
	}
	return h.depth(fixed, &h.probe)
}

func discsOverlap(a, b *member) bool {
	at, to := geom.Vec{X: float64(a.pose[4]), Y: float64(a.pose[5])}, geom.Vec{X: float64(b.pose[4]), Y: float64(b.pose[5])}
	apart, near := to.Sub(at).Dot(to.Sub(at)), float64(a.disc)+float64(b.disc)
	if apart >= near*near {
		return false
	}
	near -= overlapSlack(max(math.Abs(at.X), math.Abs(at.Y))+float64(a.disc), max(math.Abs(to.X), math.Abs(to.Y))+float64(b.disc))
	return near > 0 && apart < near*near
}

// boxesOverlap gives the answer that their hulls would, unless the two are nearly flush. The
// margin is twice what overlapSlack and the rounding of the pieces' cores can come to.
func boxesOverlap(p, q *piece, a, b *member) (overlap, sure bool) {
	var one, other geom.Slab
	reach := p.slab(&one, &a.pose) + q.slab(&other, &b.pose)
	return one.Overlaps(&other, float64(4*grain*reach))
}

// slab makes s the piece's core under a pose, and returns a bound on its coordinates in the world.
func (p *piece) slab(s *geom.Slab, m *mgl32.Mat2x3) (reach float64) {
	pose, c := widePose(m), &p.core
	low, high := geom.Vec{X: float64(c.MinX), Y: float64(c.MinY)}, geom.Vec{X: float64(c.MaxX), Y: float64(c.MaxY)}
	half, axes := high.Sub(low).Mul(0.5), pose.X.Abs().Add(pose.Y.Abs())
	s.Centre, s.A, s.B = pose.Apply(low.Add(half)), pose.X.Mul(half.X), pose.Y.Mul(half.Y)
	corner := farther(farther(c.MinX, c.MaxX), farther(c.MinY, c.MaxY))
	return float64(farther(m[4], m[5])) + float64((axes.X+axes.Y)*float64(corner))
}

// piecesOverlap compares pieces of two members that are not tile maps. It gives the same answer whichever comes first.
func (s *Space) piecesOverlap(h *hulls, pair grid.Pair, a, b *member) bool {
	if a.disc > 0 && b.disc > 0 {
		return discsOverlap(a, b)
	}
	if p, q := &s.pieces[pair.A], &s.pieces[pair.B]; p.box && q.box {
		if overlap, sure := boxesOverlap(p, q, a, b); sure {
			return overlap
		}
	}
	if swapped(a, b) {
		pair.A, pair.B = pair.B, pair.A
	}
	s.placePiece(&h.probe, pair.A)
	s.placePiece(&h.found, pair.B)
	_, _, ok := h.probeDepth(&h.found, h.probe.Bounds())
	return ok
}

// tilesOverlap is piecesOverlap where one is a tile map.
func (s *Space) tilesOverlap(a, b int32) (overlap bool) {
	if swapped(s.ownerOf(a), s.ownerOf(b)) {
		a, b = b, a
	}
	s.eachOverlap(a, b, func(solid, float64, geom.Vec) bool {
		overlap = true
		return false
	})
	return overlap
}

// swapped reports whether b, rather than a, is to be searched for in the other.
func swapped(a, b *member) bool { return a.tiled || !b.tiled && b.id < a.id }

// eachOverlap visits the parts of piece b that piece a, which it leaves in s.probe, overlaps. Tile maps do not meet each other.
func (s *Space) eachOverlap(a, b int32, visit func(part solid, depth float64, out geom.Vec) (more bool)) {
	if s.ownerOf(a).tiled {
		return
	}
	s.placePiece(&s.probe, a)
	inner := s.probe.Bounds()
	s.searchPiece(b, inner, geom.Vec{}, 0, func(part solid) float64 {
		if depth, out, ok := s.probeDepth(part.hull, inner); ok && !visit(part, depth, out) {
			return -1
		}
		return 0
	})
}

// Penetration returns the deepest overlap of two colliders, whatever their
// layers. Moving id by the hit's Normal times its Distance would end that overlap.
func (s *Space) Penetration(id, other entity.ID) (Hit, bool) {
	if !s.ready() {
		return Hit{}, false
	}
	a, okA := s.slotOf(id)
	b, okB := s.slotOf(other)
	if !okA || !okB || a == b || s.members[a].absent || s.members[b].absent {
		return Hit{}, false
	}
	way := 1.0
	if swapped(&s.members[a], &s.members[b]) {
		a, b, way = b, a, -1
	}
	var deepest best
	for p := s.members[a].first; p != none; p = s.pieces[p].next {
		s.grid.Sweep(s.grid.Box(p).Rect(), geom.Vec{}, 0, func(q int32) float64 {
			if s.pieces[q].owner == b {
				s.eachOverlap(p, q, func(part solid, depth float64, out geom.Vec) bool {
					deepest.offer(-depth, other, out.Mul(way), geom.Meeting(part.hull, &s.probe, geom.Vec{}, out))
					return true
				})
			}
			return 0
		})
	}
	return deepest.hit(-1)
}
