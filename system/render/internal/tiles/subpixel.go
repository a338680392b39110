package tiles

import (
	"math"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
)

// subpixelTransform maps the corners of tiles to the screen so that no seam opens between neighbours. It is an affine
// transform that snaps to 1/256 of a pixel, and rounds what each of the map's axes contributes separately. Every sum
// is then exact, so a tile is exactly a parallelogram, and two tiles agree to the bit on a corner that they share.
//
// Each product is converted with float64() before it is added. That forbids a fused multiply-add, which only some processors have.
type subpixelTransform struct {
	// originX and originY are a point of the map near the middle of the view. Measuring from there keeps precision on a large map.
	originX, originY float64

	ax, ay, bx, by float64 // the map's X axis (a) and Y axis (b), in screen pixels
	x, y           float64 // where the origin is on the screen
}

// newSubpixelTransform returns the snapping form of m, which takes the map's space to the screen. View is the visible part of that space.
func newSubpixelTransform(m renderdata.Affine, view spatial.Rect32) subpixelTransform {
	x, y := math.Floor((float64(view.Min.X)+float64(view.Max.X))/2), math.Floor((float64(view.Min.Y)+float64(view.Max.Y))/2)
	ax, ay, bx, by := float64(m.AX), float64(m.AY), float64(m.BX), float64(m.BY)
	return subpixelTransform{x, y, ax, ay, bx, by, float64(ax*x) + float64(bx*y) + float64(m.X), float64(ay*x) + float64(by*y) + float64(m.Y)}
}

// toScreen takes a point of the map, measured from (originX, originY), to screen pixels.
func (m *subpixelTransform) toScreen(x, y float64) (float32, float32) {
	// Neighbouring float64s of this size are 1/256 apart, so adding it and subtracting it again rounds to a multiple of 1/256.
	const round = 3 << 43
	return float32(float64(m.ax*x) + m.x + round - round + (float64(m.bx*y) + round - round)),
		float32(float64(m.by*y) + m.y + round - round + (float64(m.ay*x) + round - round))
}
