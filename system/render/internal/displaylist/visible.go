package displaylist

import (
	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/geom"
)

// QuadVisible reports whether a quad's bounding box overlaps a rectangle of the screen. It is false for a quad that is not finite.
func QuadVisible(q *Quad, clip *spatial.Rect32) bool {
	centreX, centreY := q.X+(q.AX+q.BX)/2, q.Y+(q.AY+q.BY)/2
	halfX, halfY := (geom.Abs(q.AX)+geom.Abs(q.BX))/2, (geom.Abs(q.AY)+geom.Abs(q.BY))/2
	return centreX+halfX > clip.Min.X && centreX-halfX < clip.Max.X &&
		centreY+halfY > clip.Min.Y && centreY-halfY < clip.Max.Y && renderdata.IsFinite(halfX+halfY)
}

// TriangleVisible is [QuadVisible] for a triangle.
func TriangleVisible(a, b, c *Vertex, clip *spatial.Rect32) bool {
	box := spatial.Rect32{
		Min: spatial.Vec32{X: min(a.X, b.X, c.X), Y: min(a.Y, b.Y, c.Y)},
		Max: spatial.Vec32{X: max(a.X, b.X, c.X), Y: max(a.Y, b.Y, c.Y)},
	}
	return box.Overlaps(*clip) && renderdata.IsFinite(box.Max.X-box.Min.X+box.Max.Y-box.Min.Y)
}
