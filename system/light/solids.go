package light

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/light/internal/shadow"
	"github.com/diorama/diorama/system/render"
)

// solids has the outlines of the solid colliders and tiles near one view. They are gathered from the collision system
// in each frame in which the view has a shadow. Tiles are kept apart from colliders since they seldom change, and then need no further work.
type solids struct {
	world *entity.World
	space *collision.Space

	view     spatial.Rect32 // the part of the world that shows in this frame
	scale    float32        // the pixels in one of its units
	gathered bool           // in this frame
	region   spatial.Rect32 // the part of the world that was gathered last
	margin   float32        // the size of the largest light in this frame or the one before
	largest  float32        // that of the largest in this frame so far

	tiles, colliders           shadow.Outlines
	tileOwners, colliderOwners owners

	near []*shadow.Group // scratch
}

// owners numbers the entities of some solids, for [shadow.Edge.Solid].
type owners struct {
	list    []owner
	numbers map[entity.ID]int32
}

// owner is an entity with a solid collider.
type owner struct {
	id     entity.ID
	layers uint32
}

func (o *owners) reset() {
	clear(o.numbers)
	o.list = o.list[:0]
}

func (o *owners) number(w *entity.World, id entity.ID) int32 {
	n, known := o.numbers[id]
	if !known {
		collider, _ := entity.Value[collision.Collider](w, id)
		n = int32(len(o.list))
		o.numbers[id], o.list = n, append(o.list, owner{id, uint32(collider.On())})
	}
	return n
}

func newSolids(w *entity.World, space *collision.Space) *solids {
	s := &solids{world: w, space: space}
	s.colliders.Whole, s.tileOwners.numbers, s.colliderOwners.numbers = true, map[entity.ID]int32{}, map[entity.ID]int32{}
	return s
}

func (s *solids) beginFrame(view spatial.Rect32, scale float32) {
	s.view, s.scale, s.gathered, s.margin, s.largest = view, scale, false, s.largest, 0
}

// cover makes sure that the solids in a light's reach have been gathered. It gathers the whole view, plus a margin as wide as the largest light, so that later lights need no more.
// It keeps the region of the frame before while that will do, so that the tiles in it are the same.
func (s *solids) cover(reach spatial.Rect32) {
	size := reach.Size()
	s.largest = max(s.largest, size.X, size.Y)
	if s.gathered && s.region.Contains(reach) {
		return
	}
	s.margin = max(s.margin, s.largest)
	needed := s.view.Grow(s.margin).Union(reach)
	if !s.region.Contains(needed) || !needed.Grow(2*s.margin).Contains(s.region) {
		s.region = needed.Grow(s.margin / 4)
	}
	if !(s.region.MaxAbsCoordinate() <= collision.MaxCoordinate) {
		s.region = reach
	}
	s.gather()
}

func (s *solids) gather() {
	s.gathered = true
	s.tiles.Reset()
	s.colliders.Reset()
	s.tileOwners.reset()
	s.colliderOwners.reset()
	var latest entity.ID // the parts of one entity mostly come together
	var outlines *shadow.Outlines
	var number int32
	s.space.SolidParts(s.region.Min.Vec2(), s.region.Max.Vec2(), func(part collision.Convex) {
		if part.ID != latest {
			if _, isMap := entity.Value[render.Tilemap](s.world, part.ID); isMap {
				outlines, number = &s.tiles, s.tileOwners.number(s.world, part.ID)
			} else {
				outlines, number = &s.colliders, s.colliderOwners.number(s.world, part.ID)
			}
			latest = part.ID
		}
		outlines.Add(number, part.Points, part.Radius, s.scale)
	})
	s.tiles.Finish(s.region, s.margin)
	s.colliders.Finish(s.region, s.margin)
}

// blockers returns the edges within reach of a light that may cast its shadows. The result is good until the next call.
func (s *solids) blockers(reach spatial.Rect32, centre spatial.Vec32, light entity.ID, mask uint32) []*shadow.Group {
	s.cover(reach)
	// The tiles come first, since they hide the most, and an edge that is hidden already costs the least.
	s.near = slices.DeleteFunc(s.tiles.AppendNear(s.near[:0], reach), func(g *shadow.Group) bool {
		return s.tileOwners.list[g.Edges[0].Solid].layers&mask == 0
	})
	tiles := len(s.near)
	s.near = s.colliders.AppendNear(s.near, reach)
	colliders := slices.DeleteFunc(s.near[tiles:], func(g *shadow.Group) bool {
		o := s.colliderOwners.list[g.Edges[0].Solid]
		return o.layers&mask == 0 || g.Contains(centre) || s.isWithin(light, o.id)
	})
	return s.near[:tiles+len(colliders)]
}

// isWithin reports whether an entity is root or a descendant of root.
func (s *solids) isWithin(id, root entity.ID) bool {
	for id != 0 && id != root {
		id = s.world.Parent(id)
	}
	return id == root
}
