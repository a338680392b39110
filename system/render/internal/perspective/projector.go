// Package perspective shows a flat drawing on a plane that is tilted to a 3D camera.
//
// Back ends interpolate texture coordinates linearly across the screen, with no perspective correction. So an entity
// on a tilted plane is first drawn flat, in pixels of its own, and a [Projector] then takes that drawing to the screen.
// Textured quads and triangles are clipped and subdivided by [Projector.Flush]. The outlines of shapes are
// projected by [Projector.Project] and filled on the screen, so that their edges are exact.
package perspective

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/transform/fmath"
)

// Projector places a flat drawing before a camera. In the camera's space, the first two coordinates
// go right and down, in logical pixels before the division by depth, and the third is the depth.
type Projector struct {
	// The point (x, y) of the drawing lies at Origin + x*X + y*Y in the camera's space.
	X, Y, Origin mgl32.Vec3

	Perspective bool          // false for an orthographic camera, which does not divide by depth
	Near        float32       // the depth of the near clipping plane, above 0
	Scale       float32       // screen pixels in a logical one
	Centre      spatial.Vec32 // of the viewport, in screen pixels

	Flat displaylist.Builder  // receives the flat drawing
	Out  *displaylist.Builder // the frame's own

	source *displaylist.Batch // the batch of Flat that Flush is projecting
}

// Project returns where a point of the drawing is on the screen. The point must not be one that the near plane clips.
func (p *Projector) Project(point spatial.Vec32) spatial.Vec32 {
	return p.toScreen(p.toCamera(point.X, point.Y))
}

func (p *Projector) toCamera(x, y float32) mgl32.Vec3 {
	return fmath.AddScaled3(fmath.AddScaled3(p.Origin, p.X, x), p.Y, y)
}

func (p *Projector) toScreen(inCamera mgl32.Vec3) spatial.Vec32 {
	k := p.Scale
	if p.Perspective {
		k /= geom.Max(inCamera[2], p.Near)
	}
	return spatial.Vec32{X: inCamera[0], Y: inCamera[1]}.Mul(k).Add(p.Centre)
}

// BeyondNear returns a point's depth minus that of the near plane. It is negative for a point of the drawing that is clipped.
func (p *Projector) BeyondNear(point spatial.Vec32) float32 {
	return float32(p.X[2]*point.X) + float32(p.Y[2]*point.Y) + p.Origin[2] - p.Near
}

// ClampToNear moves a clipped point of the drawing straight to the line in which the near plane cuts the drawing. It leaves others alone.
func (p *Projector) ClampToNear(point spatial.Vec32) spatial.Vec32 {
	if beyond := p.BeyondNear(point); beyond < 0 {
		gradient := spatial.Vec32{X: p.X[2], Y: p.Y[2]}
		return point.Sub(gradient.Mul(beyond / gradient.Dot(gradient)))
	}
	return point
}

// NearCrossing returns the point at which a segment of the drawing passes through the near plane, or false if it does not.
func (p *Projector) NearCrossing(from, to spatial.Vec32) (spatial.Vec32, bool) {
	a, b := p.BeyondNear(from), p.BeyondNear(to)
	if (a < 0) == (b < 0) {
		return spatial.Vec32{}, false
	}
	return from.Add(to.Sub(from).Mul(a / (a - b))), true
}

// IsBackFacing reports whether the camera sees the drawing from behind, and so mirrored.
func (p *Projector) IsBackFacing() bool {
	normal := fmath.Cross3(p.X, p.Y)
	if p.Perspective {
		return fmath.Dot3(normal, p.Origin) < 0
	}
	return normal[2] < 0
}
