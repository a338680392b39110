package collision

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
)

// Cast is a ray or shape cast that has been made.
type Cast struct {
	From, To mgl32.Vec2
	// Hit is zero if it met nothing.
	Hit Hit
}

// Watch has see called after each ray and shape cast in the plane, for a tool
// that shows or counts them. The function must not change the simulation.
func (s *Space) Watch(see func(Cast)) { s.watchers = append(s.watchers, see) }

func (s *Space) notifyWatchers(c Cast) {
	for _, see := range s.watchers {
		see(c)
	}
}

// Convex is a convex part of a collider, or of a tile, as it lies in the world.
type Convex struct {
	ID entity.ID
	// Points are the corners, anticlockwise, or the ends of a segment, or the centre of a circle.
	Points []mgl32.Vec2
	// Radius is how far the part reaches beyond them.
	Radius         float32
	Sensor, OneWay bool
}

// Parts visits the parts in and near a rectangle, for drawing. Their order is not fixed, so the
// simulation must not depend on it. The points are good only for the visit, which must not make a query.
func (s *Space) Parts(low, high mgl32.Vec2, visit func(Convex)) {
	if !s.beginQuery("Parts", low[0], low[1], high[0], high[1]) {
		return
	}
	s.searchArea(spatial.BoundsOf(spatial.FromVec2(low), spatial.FromVec2(high)), Filter{}, func(part convexPart) {
		s.points = s.points[:0]
		for _, v := range part.hull.Vertices {
			s.points = append(s.points, v.At.Vec2())
		}
		visit(Convex{part.owner.ID, s.points, float32(part.hull.Radius), part.owner.Sensor, part.oneWay})
	})
}
