package collision

import (
	"fmt"
	"math"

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
//
// A shape is made of convex parts. A proxy is the index's AABB for one part, or for a whole tile map, and a hull is
// a part placed in the world. At time t of a sweep, its box has moved by t times its displacement.
type colliderSet struct {
	// solidLayers has the layers of every collider so far that was not a sensor. A search for solids can skip the other layers.
	solidLayers uint32

	broadphase.Index
	shapes   []colliderShape // by the collider's slot in the index
	tilemaps entity.Access[renderdata.Tilemap]
	// clearCells has, by slot, the cells in which a body was last found clear of tiles. It may be shorter than shapes.
	clearCells []tilesolids.ClearCells
	hull       narrowphase.Hull // scratch: the part that a search is visiting
}

// colliderShape is a copy of a collider's shape or, for a tile map, what is known of its tiles.
type colliderShape struct {
	Shape
	overhang    tilesolids.Overhang
	occupancy   *tilesolids.Occupancy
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

// search visits the parts that a sweep may touch at times from 0 to limit, of the proxies for which accept returns true.
// It may skip the colliders that are on none of some layers. The order depends on the history of the
// broad phase, and a part may come twice unless the sweep's displacement is zero.
func (s *colliderSet) search(sweep spatial.Sweep, limit float64, layers uint32, accept func(proxy int32) bool, visit partVisitor) {
	s.Sweep(sweep, limit, layers, func(proxy int32) float64 {
		if accept(proxy) {
			limit = s.searchProxy(&s.hull, proxy, sweep, limit, visit)
		}
		return limit
	})
}

// searchProxy is search within one proxy, which stands for a single part or for a whole tile map. It returns the last limit.
// It builds each part in hull and writes nothing else, so calls with different hulls may run in parallel.
func (s *colliderSet) searchProxy(hull *narrowphase.Hull, proxy int32, sweep spatial.Sweep, limit float64, visit partVisitor) float64 {
	p, owner := s.Proxy(proxy), s.OwnerOf(proxy)
	if !owner.IsTilemap {
		shape := s.primitiveOf(proxy)
		hull.Set(&shape, owner.Pose())
		return visit(convexPart{hull, owner, p.Part, owner.OneWay})
	}
	tiles := tilesolids.Search{Overhang: &s.shapes[s.SlotOfProxy(proxy)].overhang, LocalBounds: p.CoreBounds.Float64(), Pose: owner.Pose(), Hull: hull}
	tiles.Map, _ = s.tilemaps.Value(owner.ID)
	return tiles.Run(sweep, limit, func(oneWay bool) float64 { return visit(convexPart{hull, owner, 0, oneWay || owner.OneWay}) })
}

// primitiveOf returns the part that a proxy stands for, in its collider's space. The collider must not be a tile map.
func (s *colliderSet) primitiveOf(proxy int32) narrowphase.Primitive {
	return s.shapes[s.SlotOfProxy(proxy)].primitive(int(s.Proxy(proxy).Part))
}

// overlapTest is the scratch memory of eachOverlap.
type overlapTest struct {
	probe narrowphase.Probe
	part  narrowphase.Hull
}

// eachOverlap sets t.probe to proxy a, and t.part to each part of proxy b in turn. It calls visit for each part that the probe overlaps,
// until visit returns false. Moving the probe by depth along normal would part them.
// The caller must order a and b by [isProbe]. Tile maps never overlap each other.
func (s *colliderSet) eachOverlap(t *overlapTest, a, b int32, visit func(depth float64, normal spatial.Vec64) (more bool)) {
	if s.OwnerOf(a).IsTilemap {
		return
	}
	t.probe.Set(s.primitiveOf(a), s.OwnerOf(a).Pose())
	s.searchProxy(&t.part, b, spatial.Sweep{Box: t.probe.Bounds}, 0, func(convexPart) float64 {
		if depth, normal, overlaps := t.probe.Penetration(&t.part); overlaps && !visit(depth, normal) {
			return -1
		}
		return 0
	})
}

// isClearOfTiles is a cheap test that reports true only if eachOverlap would find nothing between a proxy
// and that of a tile map. The set must have been refreshed since the map was last edited.
func (s *colliderSet) isClearOfTiles(proxy, tilemap int32) bool {
	box := s.ProxyBounds(proxy)
	if c := s.OwnerOf(proxy); c.CircleRadius > 0 { // the proxy has a margin, so it would overlap a wall that the circle only touches
		box = spatial.PointRect(c.Position()).Grow(float64(c.CircleRadius))
	} else if p, m := s.Proxy(proxy), &c.Matrix; p.IsBox && m[1] == 0 && m[2] == 0 { // and likewise for an upright box
		part := s.primitiveOf(proxy)
		box = c.Pose().VectorBounds(part.Box()).Translate(c.Position())
	}
	depth := float64(narrowphase.Epsilon32 * box.MaxAbsCoordinate())
	var known tilesolids.ClearCells // a copy, since another core may be testing the same collider against another map
	if slot := s.SlotOfProxy(proxy); int(slot) < len(s.clearCells) {
		known = s.clearCells[slot]
	}
	return !s.tilesMayOverlap(tilemap, box, depth, &known)
}

// tilesMayOverlap is [tilesolids.Occupancy.MayOverlap] for the proxy of a tile map.
func (s *colliderSet) tilesMayOverlap(tilemap int32, box spatial.Rect64, depth float64, known *tilesolids.ClearCells) bool {
	return s.shapes[s.SlotOfProxy(tilemap)].occupancy.MayOverlap(&s.OwnerOf(tilemap).Matrix, box, depth, known)
}

// isProbe reports whether a, rather than b, is the probe when the two are tested against each other: the shape that is set once
// and tested against each part of the other.
// A fixed choice makes the rounding, and so the answer, the same in whichever order the pair was found.
func isProbe(a, b *broadphase.Collider) bool { return !a.IsTilemap && (b.IsTilemap || a.ID < b.ID) }

// setShape validates a collider's component, and replaces its proxies with one for each convex part
// of its shape. The caller must then update its bounds. After an error the collider has no proxies.
func (s *colliderSet) setShape(slot int32, component *Collider) error {
	c := &s.Slots()[slot]
	s.ClearProxies(c)
	c.Filter, c.Width = component.filter(), float32(math.Inf(1))
	if !c.Sensor {
		s.solidLayers |= c.Layer
	}
	if c.IsTilemap {
		if !component.Shape.equal(&Shape{}) {
			return fmt.Errorf("%w: the collider of a tile map takes its shape from the tiles", ErrShape)
		}
		return s.addTilemapProxy(slot)
	}
	if err := component.Shape.Validate(); err != nil {
		return err
	}
	s.shapes[slot].Shape = component.Shape.clone()
	for i := range component.Shape.partCount() {
		part := component.Shape.primitive(i)
		s.AddProxy(slot, i, part.CoreBounds(), part.Radius, part.IsSharpBox())
		s.hull.Set(&part, narrowphase.Identity())
		c.Width = min(c.Width, float32(s.hull.Width()))
	}
	return nil
}

// addTilemapProxy validates a tile map and gives it a single proxy round all its chunks, or none if no tile can collide.
func (s *colliderSet) addTilemapProxy(slot int32) error {
	c, shape := &s.Slots()[slot], &s.shapes[slot]
	m, _ := s.tilemaps.Value(c.ID)
	if collides, err := measureTilemap(&m, &shape.validChunks, &shape.overhang, &s.hull); err != nil || !collides {
		return err
	}
	bounds := tilesolids.Bounds(&m, &shape.overhang)
	if shape.occupancy == nil {
		shape.occupancy = new(tilesolids.Occupancy)
	}
	shape.occupancy.Load(&m, &shape.overhang, bounds)
	s.AddProxy(slot, 0, bounds, 0, false)
	c.Width = min(m.CellSize[0], m.CellSize[1])
	return nil
}

// measureTilemap validates a map and reports whether it may have a tile that collides. If so, it also sets overhang. It overwrites scratch.
func measureTilemap(m *renderdata.Tilemap, valid *checked.Slices[renderdata.Chunk], overhang *tilesolids.Overhang, scratch *narrowphase.Hull) (collides bool, err error) {
	if collides, err := validateTilesets(m); err != nil || !collides || len(m.Chunks) == 0 {
		return false, err
	}
	if err := valid.Check(m.Chunks, validateChunks); err != nil {
		return false, err
	}
	overhang.Measure(m, scratch)
	return true, nil
}

// validateTilesets reports whether any tile of a map's sets collides. If so, it checks the cell size and the tiles' shapes.
func validateTilesets(m *renderdata.Tilemap) (collides bool, err error) {
	for _, set := range m.Tilesets {
		for i := range set.Tiles {
			tile := &set.Tiles[i]
			collides = collides || tilesolids.Collides(tile)
			if collides && (!inRange(m.CellSize[:]...) || min(m.CellSize[0], m.CellSize[1]) <= 0) {
				return false, fmt.Errorf("%w: the tile map's cell size %v must be finite and above 0", ErrShape, m.CellSize)
			}
			for j, tileShape := range tile.Shapes {
				shape := Shape{Points: tileShape.Points, Radius: tileShape.Radius}
				if len(shape.Points) == 1 { // the centre of a circle
					shape.Offset, shape.Points = shape.Points[0], nil
				}
				if err := shape.Validate(); err != nil {
					return false, fmt.Errorf("tile %d, shape %d: %w", renderdata.FirstTile(&set)+tile.ID, j, err)
				}
			}
		}
	}
	return collides, nil
}

// validateChunks checks what package tilesolids relies on: that the chunks are whole, and sorted by row and then by column.
func validateChunks(chunks []renderdata.Chunk) error {
	for i := range chunks {
		c := &chunks[i]
		if len(c.Cells) != renderdata.ChunkSize*renderdata.ChunkSize {
			return fmt.Errorf("%w: chunk %d of the tile map has %d cells", ErrShape, i, len(c.Cells))
		}
		if before := &chunks[max(i-1, 0)]; i > 0 && (c.Y < before.Y || c.Y == before.Y && c.X <= before.X) {
			return fmt.Errorf("%w: chunk %d of the tile map is out of order", ErrShape, i)
		}
	}
	return nil
}
