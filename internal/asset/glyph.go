package asset

import (
	"fmt"
	"image"

	"golang.org/x/image/math/fixed"

	"github.com/diorama/diorama/internal/asset/assetfs"
)

const (
	// MaxGlyphSize is the largest size, in pixels to the em, at which glyphs are drawn. Larger text stretches them.
	MaxGlyphSize = 384

	// GlyphBytes is how many bytes of glyphs a library keeps, unless its frames need more; see [FrameCache].
	GlyphBytes = 12 << 20
	// glyphOverhead is the cost of a glyph's entry in the cache, which a blank one has too.
	glyphOverhead = 128

	glyphPageSide = 1024
	curveSteps    = 16 // the lines to which each curve is flattened

	// A glyph past these limits comes from a damaged font. The widest real ones, such as U+FDFD, are about 10 ems.
	maxGlyphEms       = 16
	maxGlyphSquareEms = 64
)

// Glyph is a glyph's picture: white, with the coverage as its alpha. A blank one has no page.
type Glyph struct {
	Picture
	Offset image.Point // of the top left corner from the glyph's origin on the baseline, with Y down
}

type glyphKey struct {
	font  *Font
	shape uint64 // the glyph's index in the font << 48 | its size << 24 | its shift
}

// recentGlyphBits is the base 2 logarithm of the length of [Library.recentGlyphs].
const recentGlyphBits = 12

// recentIndex returns a key's place in [Library.recentGlyphs], by Fibonacci hashing.
func (k glyphKey) recentIndex() uint64 {
	return (k.shape + k.font.number<<8) * 0x9e3779b97f4a7c15 >> (64 - recentGlyphBits)
}

// NextFrame is called before each frame is drawn. If the glyph cache is over its capacity, the latest
// frame's glyphs move to new pages, and the old pages are freed: their Image becomes nil.
func (l *Library) NextFrame() {
	if !l.glyphs.NextFrame(GlyphBytes) {
		return
	}
	l.recentGlyphs = nil
	l.GlyphEvictions++
	old := l.glyphAtlas.pages
	l.glyphAtlas = atlas{side: glyphPageSide}
	for _, e := range l.glyphs.entries {
		if p := &e.value.Picture; p.Page != nil {
			*p = l.glyphAtlas.add(p.Page.Image.SubImage(p.Rect).(*image.RGBA))
		}
	}
	for _, page := range old {
		page.Image = nil
	}
}

// Glyph returns a glyph's picture at a size of up to [MaxGlyphSize], moved right by a fraction of a pixel.
// The result is good until the next call of NextFrame, and must not be changed.
func (l *Library) Glyph(f *Font, id GlyphID, size, shift fixed.Int26_6) (*Glyph, error) {
	key := glyphKey{f, uint64(id)<<48 | uint64(size)<<24 | uint64(shift)}
	if l.recentGlyphs == nil {
		l.recentGlyphs = new([1 << recentGlyphBits]*cacheEntry[glyphKey, Glyph])
	}
	recent := &l.recentGlyphs[key.recentIndex()]
	if *recent == nil || (*recent).key != key {
		if l.glyphs.byKey[key] == nil {
			glyph, err := l.newGlyph(f, id, size, shift)
			if err != nil {
				return nil, err
			}
			l.glyphs.Add(key, glyph, glyphOverhead+4*glyph.Rect.Dx()*glyph.Rect.Dy())
		}
		*recent = l.glyphs.byKey[key]
	}
	return l.glyphs.use(*recent), nil
}

// newGlyph rasterises and packs a glyph.
func (l *Library) newGlyph(f *Font, id GlyphID, size, shift fixed.Int26_6) (Glyph, error) {
	outline, err := f.outline(id, size)
	if err != nil {
		return Glyph{}, err
	}
	exact := boundsOf(outline)
	// A transparent pixel on each side lets a filter fade the glyph's edge.
	box := image.Rect((exact.Min.X + shift).Floor(), exact.Min.Y.Floor(), (exact.Max.X + shift).Ceil(), exact.Max.Y.Ceil()).Inset(-1)
	if em := size.Ceil() + 1; max(box.Dx(), box.Dy()) > maxGlyphEms*em || box.Dx()*box.Dy() > maxGlyphSquareEms*em*em {
		return Glyph{}, f.file.wrapError(fmt.Errorf("glyph %d is %w: the limits are %d ems a side and %d square ems",
			id, assetfs.ErrTooLarge, maxGlyphEms, maxGlyphSquareEms))
	}
	glyph := Glyph{Offset: box.Min}
	if !exact.Empty() {
		glyph.Picture = l.glyphAtlas.add(l.rasterise(outline, box, shift))
	}
	return glyph, nil
}

// rasterise fills an outline. Curves are flattened to lines here, in integers, because
// the rasterizer's own arithmetic for them rounds differently from one processor to the next.
func (l *Library) rasterise(outline []segment, box image.Rectangle, shift fixed.Int26_6) *image.RGBA {
	l.raster.Reset(box.Dx(), box.Dy())
	origin := fixed.P(box.Min.X, box.Min.Y).Sub(fixed.Point26_6{X: shift})
	var curve [4]fixed.Point26_6 // the current point, and then the control points of a segment
	for _, s := range outline {
		for i, p := range s.points[:s.degree] {
			curve[i+1] = p.Sub(origin)
		}
		for step := 1; s.degree > 1 && step < curveSteps; step++ {
			l.raster.LineTo(bezierPoint(curve[:s.degree+1], step))
		}
		curve[0] = curve[s.degree]
		if x, y := bezierPoint(curve[:1], 0); s.startsContour {
			l.raster.MoveTo(x, y)
		} else {
			l.raster.LineTo(x, y)
		}
	}
	coverage := image.NewAlpha(l.raster.Bounds())
	l.raster.Draw(coverage, coverage.Rect, image.Opaque, image.Point{})
	pixels := image.NewRGBA(coverage.Rect)
	for i := range pixels.Pix {
		pixels.Pix[i] = coverage.Pix[i/4]
	}
	return pixels
}

// bezierPoint evaluates a Bézier curve at step/curveSteps by de Casteljau's algorithm, and returns the point in pixels.
func bezierPoint(controls []fixed.Point26_6, step int) (x, y float32) {
	var points [4][2]int64
	for i, p := range controls {
		points[i] = [2]int64{int64(p.X), int64(p.Y)}
	}
	unit := float32(fixed.I(1))
	for n := len(controls) - 1; n > 0; n-- {
		for i := range n {
			for axis := range 2 {
				points[i][axis] = points[i][axis]*int64(curveSteps-step) + points[i+1][axis]*int64(step)
			}
		}
		unit *= curveSteps
	}
	return float32(points[0][0]) / unit, float32(points[0][1]) / unit
}
