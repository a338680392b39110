package narrowphase

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/transform/fmath"
)

// Hull is a convex shape in the world: everything within Radius of a core, which is a point, a segment or a convex polygon.
type Hull struct {
	Vertices []Vertex // of the core, anticlockwise
	Radius   float64

	localCore []spatial.Vec64 // scratch for Set; an array on the stack would have to be zeroed in each call
}

// Vertex is a corner of a hull's core, with the outward unit normal of the edge to the next vertex.
type Vertex struct{ At, Normal spatial.Vec64 }

// next returns the index after i in a ring of n.
func next(i, n int) int {
	if i+1 == n {
		return 0
	}
	return i + 1
}

// support returns the index of the first vertex that lies farthest in a direction.
func support(vertices []Vertex, direction spatial.Vec64) (best int) {
	for i := range vertices {
		if vertices[i].At.Sub(vertices[best].At).Dot(direction) > 0 {
			best = i
		}
	}
	return best
}

// Bounds returns the hull's AABB.
func (h *Hull) Bounds() spatial.Rect64 {
	bounds := spatial.PointRect(h.Vertices[0].At)
	for i := 1; i < len(h.Vertices); i++ {
		bounds = bounds.Union(spatial.PointRect(h.Vertices[i].At))
	}
	return bounds.Grow(h.Radius)
}

// Width returns the least distance between two parallel lines that hold the hull between them.
func (h *Hull) Width() float64 {
	width := math.Inf(1)
	for _, v := range h.Vertices {
		opposite := h.Vertices[support(h.Vertices, v.Normal.Neg())]
		width = min(width, v.At.Sub(opposite.At).Dot(v.Normal))
	}
	return width + float64(2*h.Radius)
}

// Centre returns the mean of the vertices, which is inside the hull.
func (h *Hull) Centre() (centre spatial.Vec64) {
	for _, v := range h.Vertices {
		centre = centre.Add(v.At)
	}
	return centre.Mul(1 / float64(len(h.Vertices)))
}

// SetDifference makes h the Minkowski difference of two hulls: the set of the offsets by which mover would
// overlap fixed. Questions about the two shapes then become questions about a point and h.
func (h *Hull) SetDifference(fixed, mover *Hull) {
	h.Vertices = appendDifference(h.Vertices[:0], fixed.Vertices, mover.Vertices)
	h.Radius = fixed.Radius + mover.Radius
}

// appendDifference appends the vertices of the Minkowski difference a - b. Its edges are
// those of a and of the negation of b, merged in the order of their directions.
func appendDifference(out, a, b []Vertex) []Vertex {
	switch {
	case len(b) == 1:
		for _, v := range a {
			out = append(out, Vertex{v.At.Sub(b[0].At), v.Normal})
		}
		return out
	case len(a) == 1:
		for _, v := range b {
			out = append(out, Vertex{a[0].At.Sub(v.At), v.Normal.Neg()})
		}
		return out
	}
	normal := a[0].Normal
	i, j := 1, support(b, normal.Neg())
	out = append(out, Vertex{a[0].At.Sub(b[j].At), normal})
	// i and j are the next edges of a and b, and leftA and leftB count the edges of each that have yet to be merged.
	for leftA, leftB := len(a)-1, len(b); leftA+leftB > 0; {
		at, normalA, normalB := a[i].At.Sub(b[j].At), a[i].Normal, b[j].Normal.Neg()
		if leftB == 0 || leftA > 0 && comesFirst(normal, normalA, normalB) {
			normal, i, leftA = normalA, next(i, len(a)), leftA-1
		} else {
			normal, j, leftB = normalB, next(j, len(b)), leftB-1
		}
		out = append(out, Vertex{at, normal})
	}
	return out
}

// comesFirst reports whether a direction that turns anticlockwise from start reaches a no later than b.
// Both must be within half a turn of start.
func comesFirst(start, a, b spatial.Vec64) bool {
	if a.Dot(b) > 0 {
		return a.Cross(b) >= 0
	}
	return a.Dot(start) >= b.Dot(start)
}

// ContactPoint returns the point on fixed's surface at which mover, moved by an offset, touches it. The normal
// points out of fixed. Where two edges touch, the point is the middle of the stretch that they share.
func ContactPoint(fixed, mover *Hull, offset, normal spatial.Vec64) spatial.Vec64 {
	tangent := normal.Perp()
	height, own := fixed.supportFace(normal, tangent)
	_, other := mover.supportFace(normal.Neg(), tangent)
	shift := offset.Dot(tangent)
	middle := (max(own.From, other.From+shift) + min(own.To, other.To+shift)) * 0.5
	return normal.Mul(height + fixed.Radius).Add(tangent.Mul(min(max(middle, own.From), own.To)))
}

// supportFace finds the edge or the vertex of the core that lies farthest along a normal.
// It returns how far that is, and the interval that the edge or vertex covers along a tangent.
func (h *Hull) supportFace(normal, tangent spatial.Vec64) (height float64, extent spatial.Interval) {
	top := h.Vertices[support(h.Vertices, normal)].At
	extent = spatial.Interval{From: math.Inf(1), To: math.Inf(-1)}
	for _, v := range h.Vertices {
		if below := top.Sub(v.At); below.Dot(normal) <= math.Abs(below.Dot(tangent))*1e-9 {
			extent = spatial.Interval{From: min(extent.From, v.At.Dot(tangent)), To: max(extent.To, v.At.Dot(tangent))}
		}
	}
	return top.Dot(normal), extent
}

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

func (p *Primitive) appendCore(core []spatial.Vec64) []spatial.Vec64 {
	if p.Size[0] != 0 {
		half := spatial.FromVec2(p.Size).Mul(0.5)
		return spatial.Rect64{Min: p.Offset.Sub(half), Max: p.Offset.Add(half)}.AppendCorners(core)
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
	h.localCore = p.appendCore(h.localCore[:0])
	core, radius := h.localCore, float64(p.Radius)
	if radius == 0 {
		h.SetPolygon(core, pose)
	} else if scale, uniform := UniformScale(pose.X, pose.Y); uniform {
		h.Vertices, h.Radius = transformVertices(h.Vertices, core, pose), float64(radius*scale)
	} else {
		h.setStretched(core, radius, pose)
	}
}

// SetPolygon makes h a convex polygon with sharp corners, wound either way, as it lies under a pose.
func (h *Hull) SetPolygon(points []spatial.Vec64, pose Pose) {
	h.Vertices, h.Radius = transformVertices(h.Vertices, points, pose), 0
}

// setStretched handles a pose that turns round corners into ellipses, which a hull's radius
// cannot describe. The hull becomes the Minkowski sum of the core and a polygon on that ellipse.
func (h *Hull) setStretched(core []spatial.Vec64, radius float64, pose Pose) {
	var buffers [2][MaxPoints]Vertex
	sharp := transformVertices(buffers[0][:0], core, pose)
	ellipse := transformVertices(buffers[1][:0], unitCircle[:], Pose{X: pose.X.Mul(radius), Y: pose.Y.Mul(radius)})
	// The ellipse is symmetric, so the difference is also the sum.
	h.Vertices, h.Radius = appendDifference(h.Vertices[:0], sharp, ellipse), 0
}

// transformVertices overwrites vertices with a core under a pose, anticlockwise and with normals.
// Points that rounding brings together become one.
func transformVertices(vertices []Vertex, core []spatial.Vec64, pose Pose) []Vertex {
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
