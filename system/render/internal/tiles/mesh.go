package tiles

import (
	"math"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
)

// mesh maps the corners of tiles to the screen so that no seam opens between neighbours. It rounds what each of the map's
// axes contributes to 1/256 of a pixel separately. Every sum is then exact, so a tile is exactly a
// parallelogram, and two tiles agree to the bit on a corner that they share.
type mesh struct {
	// originX and originY are a point of the map near the middle of the view. Measuring from there keeps precision on a large map.
	originX, originY float64

	ax, ay, bx, by float64 // as in the Affine
	x, y           float64 // where the origin is on the screen
}

// newMesh returns the mesh for a map that m takes to the screen, and of which the part view is visible.
func newMesh(m renderdata.Affine, view spatial.Rect32) mesh {
	x, y := math.Floor((float64(view.Min.X)+float64(view.Max.X))/2), math.Floor((float64(view.Min.Y)+float64(view.Max.Y))/2)
	ax, ay, bx, by := float64(m.AX), float64(m.AY), float64(m.BX), float64(m.BY)
	return mesh{x, y, ax, ay, bx, by, float64(ax*x) + float64(bx*y) + float64(m.X), float64(ay*x) + float64(by*y) + float64(m.Y)}
}

// toScreen takes a point of the map, measured from the mesh's origin, to screen pixels.
func (m *mesh) toScreen(x, y float64) (float32, float32) {
	// A float64 of this size has a precision of 1/256, so adding it and taking it away again rounds to that.
	const round = 3 << 43
	return float32(float64(m.ax*x) + m.x + round - round + (float64(m.bx*y) + round - round)),
		float32(float64(m.by*y) + m.y + round - round + (float64(m.ay*x) + round - round))
}
