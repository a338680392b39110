package window

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/system/render"
)

// submission passes the geometry of one batch to Ebitengine, with the batch's material.
type submission struct {
	dst, texture *ebiten.Image
	batch        *render.Batch
	shaders      *shaderCache
	program      *program // of the batch's own shader; nil if it has none, or one that cannot be used
}

func (s *submission) submit(vertices []ebiten.Vertex, indices []uint32) {
	b, blend := s.batch, blends[s.batch.Blend]
	if s.program != nil {
		// The shader is given just the picture, and not its atlas, so that imageSrc0Origin, imageSrc0Size and imageSrc0At mean what they usually do.
		err := s.program.draw(s.dst, s.texture.SubImage(sourceBounds(vertices)).(*ebiten.Image), vertices, indices, blend)
		if s.shaders.report(err); err == nil {
			return
		}
		s.program = nil
	}
	if b.Colors != nil {
		s.shaders.report(s.shaders.prepare(&filterShaders[min(b.Filter, render.Linear)], b.Colors, true).draw(s.dst, s.texture, vertices, indices, blend))
		return
	}
	options := ebiten.DrawTrianglesOptions{ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha, DisableMipmaps: true, Blend: blend}
	if b.Filter == render.Linear {
		options.Filter = ebiten.FilterLinear
	}
	s.dst.DrawTriangles32(vertices, indices, s.texture, &options)
}

// sourceBounds returns the pixels of the texture that some vertices span.
func sourceBounds(vertices []ebiten.Vertex) image.Rectangle {
	left, top, right, bottom := vertices[0].SrcX, vertices[0].SrcY, vertices[0].SrcX, vertices[0].SrcY
	for i := range vertices {
		v := &vertices[i]
		left, top, right, bottom = min(left, v.SrcX), min(top, v.SrcY), max(right, v.SrcX), max(bottom, v.SrcY)
	}
	return image.Rect(int(left), int(top), int(math.Ceil(float64(right))), int(math.Ceil(float64(bottom))))
}
