package collision

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/collision/internal/broadphase"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/system/collision/internal/tilesolids"
	"github.com/diorama/diorama/system/internal/checked"
)

// colliderSet joins the broad phase to the narrow phase. The embedded index finds candidates by their AABBs,
// and the set keeps their shapes, so that it can turn each candidate into hulls. A [colliderSync] writes it.
type colliderSet struct {
	broadphase.Index
	shapes   []colliderShape // by slot
	tilemaps entity.Access[renderdata.Tilemap]
	hull     narrowphase.Hull // scratch: the part that a search is visiting
}

// colliderShape is a copy of a collider's shape or, for a tile map, what is known of its tiles.
type colliderShape struct {
	Shape
	overhang    tilesolids.Overhang
	validChunks checked.Slices[renderdata.Chunk]
}

// convexPart is a convex part of a collider, or of a tile, in the world. Its hull is good only during one visit.
type convexPart struct {
	hull   *narrowphase.Hull
	owner  *broadphase.Collider
	index  int32 // among the parts of the owner's shape; 0 for a tile
	oneWay bool
}

// partVisitor is called for each part that a search finds. It returns the time at which the
// sweep ends from then on. A negative time stops the search. It must not search the set itself.
type partVisitor func(convexPart) (limit float64)

// search visits the parts that a sweep may touch at times from 0 to limit, of the colliders for which accept returns true.
// The order depends on the index's history, and a part may come twice unless the sweep's displacement is zero.
func (s *colliderSet) search(sweep spatial.Sweep, limit float64, accept func(*broadphase.Collider) bool, visit partVisitor) {
	s.Sweep(sweep, limit, func(proxy int32) float64 {
		if accept(s.OwnerOf(proxy)) {
			limit = s.searchProxy(proxy, sweep, limit, visit)
		}
		return limit
	})
}

// searchProxy is search within one proxy, which stands for a single part or for a whole tile map. It returns the last limit.
func (s *colliderSet) searchProxy(proxy int32, sweep spatial.Sweep, limit float64, visit partVisitor) float64 {
	p, owner := s.Proxy(proxy), s.OwnerOf(proxy)
	if !owner.IsTilemap {
		shape := s.primitiveOf(proxy)
		s.hull.Set(&shape, owner.Pose())
		return visit(convexPart{&s.hull, owner, p.Part, owner.OneWay})
	}
	tiles := tilesolids.Search{Overhang: &s.shapes[p.Slot].overhang, Bounds: p.Core.Float64(), Pose: owner.Pose(), Hull: &s.hull}
	tiles.Map, _ = s.tilemaps.Value(owner.ID)
	return tiles.Run(sweep, limit, func(oneWay bool) float64 { return visit(convexPart{&s.hull, owner, 0, oneWay || owner.OneWay}) })
}

// primitiveOf returns the part that a proxy stands for, in its collider's space. The collider must not be a tile map.
func (s *colliderSet) primitiveOf(proxy int32) narrowphase.Primitive {
	p := s.Proxy(proxy)
	return s.shapes[p.Slot].primitive(int(p.Part))
}

// eachOverlap sets a probe to one proxy, and visits the parts of another proxy that the probe overlaps, until visit returns false.
// Moving the probe by depth along normal would part them. The caller orders the two by [isProbe]. Tile maps never overlap each other.
func (s *colliderSet) eachOverlap(probe *narrowphase.Probe, a, b int32, visit func(part *narrowphase.Hull, depth float64, normal spatial.Vec64) bool) {
	if s.OwnerOf(a).IsTilemap {
		return
	}
	probe.Set(s.primitiveOf(a), s.OwnerOf(a).Pose())
	s.searchProxy(b, spatial.Sweep{Box: probe.Bounds}, 0, func(part convexPart) float64 {
		if depth, normal, overlaps := probe.Penetration(part.hull); overlaps && !visit(part.hull, depth, normal) {
			return -1
		}
		return 0
	})
}

// isProbe reports whether a, rather than b, is the probe when the two are tested against each other.
// A fixed choice makes the rounding, and so the answer, the same in whichever order the pair was found.
func isProbe(a, b *broadphase.Collider) bool { return !a.IsTilemap && (b.IsTilemap || a.ID < b.ID) }
