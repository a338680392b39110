package render

import renderdata "github.com/diorama/diorama/internal/renderdata"

// Rect is a rectangle along the axes, with the fields Min and Max, each an mgl32.Vec2. The zero value is empty.
// Size() returns its width and height, and Contains(p) reports whether a point is in it or on its edge.
//
// For more, see its declaration: [renderdata.Rect], or "go doc renderdata.Rect".
type Rect = renderdata.Rect

// Affine maps the plane by its six float32 fields: (x, y) goes to (AX*x + BX*y + X, AY*x + BY*y + Y).
// Its methods give the same bits on every platform:
//
//	Apply(p mgl32.Vec2) mgl32.Vec2   where a point goes
//	Mul(inner Affine) Affine         the map that applies inner first
//	Inverse() (Affine, bool)         the map that undoes it, or false if it flattens the plane
//
// For more, see its declaration: [renderdata.Affine], or "go doc renderdata.Affine".
type Affine = renderdata.Affine
