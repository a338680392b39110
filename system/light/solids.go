package light

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/light/internal/shadow"
	"github.com/diorama/diorama/system/render"
)

// solids has the outlines of the solid colliders and tiles near one view, in a spatial grid. It is gathered afresh for each view that has a shadow.
type solids struct {
	world *entity.World
	space *collision.Space

	gathered bool
	region   spatial.Rect32 // the part of the world that has been gathered
	outlines shadow.Outlines
	grid     spatial.Grid // by index in outlines.Edges
	owners   []owner      // by shadow.Edge.Solid
	indexes  map[entity.ID]int32

	ancestors []entity.ID // scratch: a light's entity and its ancestors
	near      []int32     // scratch: the edges near a light
}

// owner is an entity with a solid collider.
type owner struct {
	id     entity.ID
	layers uint32
	isMap  bool
}

// cover makes sure that the solids in a light's reach have been gathered. It takes in the view too, with room for lights as large all round it.
func (s *solids) cover(reach, view spatial.Rect32) {
	if s.gathered && s.region.Contains(reach) {
		return
	}
	size := reach.Size()
	region := reach.Union(view.GrowXY(size.X, size.Y))
	if s.gathered { // for a larger light than any before; the extra room bounds how often that can happen
		region = region.Union(s.region).GrowXY(size.X/2, size.Y/2)
	}
	if !(region.MaxAbsCoordinate() <= collision.MaxCoordinate) {
		region = reach
	}
	s.gather(region)
}

func (s *solids) gather(region spatial.Rect32) {
	if s.indexes == nil {
		s.indexes, s.grid.QueryOnly = map[entity.ID]int32{}, true
	}
	clear(s.indexes)
	s.gathered, s.region, s.owners = true, region, s.owners[:0]
	s.outlines.Reset()
	latest, index := entity.ID(0), int32(0) // the parts of one map come together
	s.space.Parts(region.Min.Vec2(), region.Max.Vec2(), func(part collision.Convex) {
		if part.Sensor || part.OneWay {
			return
		}
		if part.ID != latest {
			latest, index = part.ID, s.ownerIndex(part.ID)
		}
		s.outlines.Add(index, part.Points, part.Radius)
	})
	s.outlines.Simplify()
	s.grid.Clear()
	for i, e := range s.outlines.Edges {
		s.grid.Set(int32(i), spatial.PointRect(e.From).Union(spatial.PointRect(e.To)))
	}
	s.grid.SortBulkEdits()
}

func (s *solids) ownerIndex(id entity.ID) int32 {
	index, known := s.indexes[id]
	if !known {
		collider, _ := entity.Value[collision.Collider](s.world, id)
		_, isMap := entity.Value[render.Tilemap](s.world, id)
		index = int32(len(s.owners))
		s.indexes[id], s.owners = index, append(s.owners, owner{id: id, layers: uint32(collider.On()), isMap: isMap})
	}
	return index
}

// eachBlocker visits the edges within reach of a light that cast its shadows. Each runs anticlockwise round its solid.
func (s *solids) eachBlocker(reach spatial.Rect32, centre spatial.Vec32, light entity.ID, mask uint32, visit func(from, to spatial.Vec32)) {
	s.ancestors, s.near = s.ancestors[:0], s.near[:0]
	for id := light; id != 0; id = s.world.Parent(id) {
		s.ancestors = append(s.ancestors, id)
	}
	s.grid.Sweep(spatial.Sweep{Box: reach.Float64()}, 0, func(edge int32) float64 { // with no displacement, this is an overlap query
		s.near = append(s.near, edge)
		return 0
	})
	slices.Sort(s.near) // the edges of a solid then come together, and in the same order whatever the grid's state

	latest, casts := int32(-1), false
	for _, i := range s.near {
		e := &s.outlines.Edges[i]
		if e.Solid != latest {
			o := &s.owners[e.Solid]
			latest, casts = e.Solid, o.layers&mask != 0 && (o.isMap || !slices.Contains(s.ancestors, o.id) && !s.outlines.Contains(e.Solid, centre))
		}
		if casts {
			visit(e.From, e.To)
		}
	}
}
