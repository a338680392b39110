package scanline

import (
	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/perspective"
)

// edgeSink passes the edges of a shape to a scanner. If the shape lies on a plane that is tilted to a 3D camera, it projects
// them to the screen first. Scanning there keeps the edges exact, and bounds the cost by the size of the screen.
type edgeSink struct {
	scanner *scanner
	plane   *perspective.Projector // nil if the edges are in screen pixels already
}

// add passes on one edge. Whatever the near plane clips off a tilted edge is laid along that
// plane instead, which keeps the path closed, and the winding number of every visible pixel as it was.
func (s edgeSink) add(from, to spatial.Vec32, region Region) {
	if s.plane == nil {
		s.scanner.addEdge(from, to, region)
		return
	}
	start := s.plane.Project(s.plane.ClampToNear(from))
	if crossing, ok := s.plane.NearCrossing(from, to); ok {
		middle := s.plane.Project(crossing)
		s.scanner.addEdge(start, middle, region)
		start = middle
	}
	s.scanner.addEdge(start, s.plane.Project(s.plane.ClampToNear(to)), region)
}

// addTiltedHairline strokes a path on a plane one screen pixel wide, so that an outline shows however steep the tilt.
// The shape's transform m has been applied to the path. The edges wind the same way as those of
// a wider stroke through m, so that where the two overlap they do not cancel out.
func addTiltedHairline(s *scanner, plane *perspective.Projector, path []spatial.Vec32, closed bool, m *renderdata.Affine) {
	hairline := stroker{edgeSink{s, nil}, &identity, 0.5}
	if mirrors := float32(m.AX*m.BY) < float32(m.AY*m.BX); mirrors != plane.IsBackFacing() {
		hairline.halfWidth = -hairline.halfWidth
	}
	for i, to := range path {
		if i == 0 && !closed {
			continue
		}
		from := path[(i+len(path)-1)%len(path)]
		switch crossing, crosses := plane.NearCrossing(from, to); {
		case plane.BeyondNear(from) < 0 && !crosses:
			continue
		case plane.BeyondNear(from) < 0:
			from = crossing
		case crosses:
			to = crossing
		}
		if ends := [...]spatial.Vec32{plane.Project(from), plane.Project(to)}; ends[0] != ends[1] {
			hairline.stroke(ends[:], false)
		}
	}
}
