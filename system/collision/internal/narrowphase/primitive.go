package narrowphase

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/transform/fmath"
)

// This file has a shape in its own space, and places it in the world as a [Hull], under an affine transform (a [Pose]).

// MaxPoints is the most points that a [Primitive] may have.
const MaxPoints = 64

// Primitive is one convex shape in its own space: everything within Radius of a core.
// The core is a box if Size is set, a segment or a polygon if Points is, and otherwise a single point.
type Primitive struct {
	Points []mgl32.Vec2  // wound either way
	Offset spatial.Vec64 // moves the core; it is the centre of a box or a circle
	Size   mgl32.Vec2
	Radius float32
}

// IsSharpBox reports whether the primitive is a box with no radius.
func (p *Primitive) IsSharpBox() bool { return p.Size[0] != 0 && p.Radius == 0 }

// CoreBounds returns the AABB of the core, which leaves out the radius.
func (p *Primitive) CoreBounds() spatial.Rect64 {
	var buffer [MaxPoints]spatial.Vec64
	return spatial.BoundsOf(p.appendCore(buffer[:0])...)
}

// Box returns the core of a primitive whose Size is set.
func (p *Primitive) Box() spatial.Rect64 {
	half := spatial.FromVec2(p.Size).Mul(0.5)
	return spatial.Rect64{Min: p.Offset.Sub(half), Max: p.Offset.Add(half)}
}

func (p *Primitive) appendCore(core []spatial.Vec64) []spatial.Vec64 {
	if p.Size[0] != 0 {
		return p.Box().AppendCorners(core)
	}
	if len(p.Points) == 0 {
		return append(core, p.Offset)
	}
	for _, point := range p.Points {
		core = append(core, p.Offset.Add(spatial.FromVec2(point)))
	}
	return core
}

// EllipseVertices is the size of the polygon that stands for a circle under a non-uniform scale.
const EllipseVertices = 32

var unitCircle = func() (points [EllipseVertices]spatial.Vec64) {
	for i := range points {
		sin, cos := fmath.SincosDegrees(float32(i) * (360.0 / EllipseVertices))
		points[i] = spatial.Vec64{X: float64(cos), Y: float64(sin)}
	}
	return points
}()

// UnitCircle returns evenly spaced points on a circle of radius 1, anticlockwise from +X.
func UnitCircle() [EllipseVertices]spatial.Vec64 { return unitCircle }

// Set makes h a primitive as it lies under a pose. It reuses h's memory.
func (h *Hull) Set(p *Primitive, pose Pose) {
	radius := float64(p.Radius)
	if p.IsSharpBox() {
		h.SetRect(p.Box(), &pose)
		return
	}
	if radius == 0 {
		h.localCore = p.appendCore(h.localCore[:0])
		h.SetPolygon(h.localCore, &pose)
		return
	}
	scale, uniform := UniformScale(pose.X, pose.Y)
	if uniform && p.Size[0] == 0 && len(p.Points) == 0 { // a circle, which has no normals to work out
		h.Vertices, h.Radius = append(h.Vertices[:0], Vertex{At: pose.X.Mul(p.Offset.X).Add(pose.Y.Mul(p.Offset.Y)).Add(pose.Origin)}), float64(radius*scale)
		return
	}
	h.localCore = p.appendCore(h.localCore[:0])
	if uniform {
		h.Vertices, h.Radius = transformVertices(h.Vertices, h.localCore, &pose), float64(radius*scale)
	} else {
		h.setStretched(h.localCore, radius, &pose)
	}
}

// SetPolygon makes h a convex polygon with sharp corners, wound either way, as it lies under a pose.
func (h *Hull) SetPolygon(points []spatial.Vec64, pose *Pose) {
	h.Vertices, h.Radius = transformVertices(h.Vertices, points, pose), 0
}

// SetRect is SetPolygon for the corners of a rectangle. If the pose keeps the rectangle upright, as it does for
// most tiles and characters, then the normals are known, which saves a square root and two divisions for each.
func (h *Hull) SetRect(r spatial.Rect64, pose *Pose) {
	low := spatial.Vec64{X: pose.X.X * r.Min.X, Y: pose.Y.Y * r.Min.Y}.Add(pose.Origin)
	high := spatial.Vec64{X: pose.X.X * r.Max.X, Y: pose.Y.Y * r.Max.Y}.Add(pose.Origin)
	if pose.X.Y != 0 || pose.Y.X != 0 || !(low.X < high.X && low.Y < high.Y) {
		h.localCore = r.AppendCorners(h.localCore[:0])
		h.SetPolygon(h.localCore, pose)
		return
	}
	v := grow.Resized(h.Vertices, 4)
	v[0] = Vertex{low, spatial.Vec64{Y: -1}}
	v[1] = Vertex{spatial.Vec64{X: high.X, Y: low.Y}, spatial.Vec64{X: 1}}
	v[2] = Vertex{high, spatial.Vec64{Y: 1}}
	v[3] = Vertex{spatial.Vec64{X: low.X, Y: high.Y}, spatial.Vec64{X: -1}}
	h.Vertices, h.Radius = v, 0
}

// setStretched handles a pose that turns round corners into ellipses, which a hull's radius
// cannot describe. The hull becomes the Minkowski sum of the core and a polygon on that ellipse.
func (h *Hull) setStretched(core []spatial.Vec64, radius float64, pose *Pose) {
	var buffers [2][MaxPoints]Vertex
	sharp := transformVertices(buffers[0][:0], core, pose)
	ellipse := transformVertices(buffers[1][:0], unitCircle[:], &Pose{X: pose.X.Mul(radius), Y: pose.Y.Mul(radius)})
	// The ellipse is symmetric, so the difference is also the sum.
	h.Vertices, h.Radius = appendDifference(h.Vertices[:0], sharp, ellipse), 0
}

// transformVertices overwrites vertices with a core under a pose, anticlockwise and with normals.
// Points that rounding brings together become one.
func transformVertices(vertices []Vertex, core []spatial.Vec64, pose *Pose) []Vertex {
	vertices = vertices[:0]
	x, y, origin := pose.X, pose.Y, pose.Origin // in registers, which a whole Pose is too large for
	for _, p := range core {
		at := x.Mul(p.X).Add(y.Mul(p.Y)).Add(origin)
		if len(vertices) == 0 || at != vertices[len(vertices)-1].At && at != vertices[0].At {
			vertices = append(vertices, Vertex{At: at})
		}
	}
	if len(vertices) == 1 {
		return vertices
	}
	if (DoubleArea(core) < 0) != (x.Cross(y) < 0) {
		slices.Reverse(vertices)
	}
	for i := range vertices {
		vertices[i].Normal = vertices[i].At.Sub(vertices[next(i, len(vertices))].At).Perp().Unit()
	}
	return vertices
}
