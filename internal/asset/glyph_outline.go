package asset

import (
	"fmt"
	"math"

	ot "github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/math/fixed"
)

// segment is a line or a Bézier curve of a glyph's outline, or the move that starts a contour. It is in pixels, with Y down.
type segment struct {
	points        [3]fixed.Point26_6 // the control points, and then the end
	degree        int                // how many of the points are used
	startsContour bool
}

// outline returns a glyph's outline at a size in pixels to the em.
func (f *Font) outline(id GlyphID, size fixed.Int26_6) (outline []segment, err error) {
	defer f.file.recoverDamage(&err)
	source, found := f.face().GlyphDataOutline(ot.GID(id))
	if !found {
		return nil, f.file.wrapError(fmt.Errorf("glyph %d is missing or damaged", id))
	}
	outline = make([]segment, len(source.Segments))
	for i, s := range source.Segments {
		points := s.ArgsSlice()
		outline[i] = segment{degree: len(points), startsContour: s.Op == ot.SegmentOpMoveTo}
		for j, p := range points {
			outline[i].points[j] = fixed.Point26_6{X: f.file.toPixels(p.X, size), Y: f.file.toPixels(-p.Y, size)}
		}
	}
	return outline, nil
}

// toPixels scales a coordinate from font units, in integers.
//
// It first rounds to a whole unit. That hides the last bits of an interpolated coordinate, which depend on whether the processor
// fuses multiplications with additions. Coordinates often lie halfway between two units, so the threshold is a little past the half.
func (f *fontFile) toPixels(coordinate float32, size fixed.Int26_6) fixed.Int26_6 {
	const limit = 1 << 29 // far past any glyph that is drawn; the difference of two coordinates still fits in 32 bits
	units, em := int64(min(math.Abs(float64(coordinate))+0.497, limit)), int64(f.face.Upem())
	pixels := fixed.Int26_6(min((units*int64(size)+em/2)/em, limit))
	if coordinate < 0 {
		return -pixels
	}
	return pixels
}

// boundsOf returns the rectangle around an outline's points, control points included.
func boundsOf(outline []segment) (r fixed.Rectangle26_6) {
	if len(outline) > 0 {
		r.Min, r.Max = outline[0].points[0], outline[0].points[0]
	}
	for _, s := range outline {
		for _, p := range s.points[:s.degree] {
			r.Min = fixed.Point26_6{X: min(r.Min.X, p.X), Y: min(r.Min.Y, p.Y)}
			r.Max = fixed.Point26_6{X: max(r.Max.X, p.X), Y: max(r.Max.Y, p.Y)}
		}
	}
	return r
}
