package raster

// Every product in this file is converted before it is added. That forbids a fused
// multiply-add, which rounds differently and which only some processors have.

// fixed is a 32.32 fixed-point number. Unlike a float, it can be stepped along a row without drifting.
type fixed int64

const (
	one fixed = 1 << 32
	// sampleBias outweighs the rounding error of a row's steps, so a sample exactly between two texels always takes the second.
	sampleBias fixed = 1 << 16
)

func fixedOf(x float64) fixed {
	const limit = 1 << 16 // the side of the largest texture
	return fixed(min(max(x, -limit), limit) * float64(one))
}

// gradient is a vertex attribute, such as a texture coordinate, as a linear function of the position on the screen.
// It has the given value at origin, and changes by dx and dy for each pixel.
type gradient struct {
	origin        point
	value, dx, dy float64
}

// triangleSetup is what the gradients of one triangle share: a corner, the two edges from it, and their cross product.
type triangleSetup struct {
	origin, a, b point
	area         float64
}

// setUpTriangle reports false for corners that enclose nothing, or are not finite.
func setUpTriangle(origin, p, q point) (triangleSetup, bool) {
	a, b := point{p.x - origin.x, p.y - origin.y}, point{q.x - origin.x, q.y - origin.y}
	area := float64(a.x*b.y) - float64(a.y*b.x)
	return triangleSetup{origin, a, b, area}, area != 0 && finite(area)
}

// gradient returns the attribute that has these values at the three corners.
func (s *triangleSetup) gradient(origin, p, q float32) gradient {
	a, b := float64(p)-float64(origin), float64(q)-float64(origin)
	return gradient{s.origin, float64(origin), (float64(a*s.b.y) - float64(b*s.a.y)) / s.area, (float64(b*s.a.x) - float64(a*s.b.x)) / s.area}
}

// at returns the attribute at a pixel's centre, plus sampleBias.
func (s *gradient) at(x, y int) fixed {
	return fixedOf(s.value+float64(s.dx*(float64(x)+0.5-s.origin.x))+float64(s.dy*(float64(y)+0.5-s.origin.y))) + sampleBias
}
