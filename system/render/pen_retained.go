package render

import (
	"image"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/imagecache"
)

// Retained keeps the quads and triangles that a function has drawn, for [Pen.Retain]. The zero value is empty.
// It is not game state, and must not be copied once it has been used.
type Retained struct {
	recording displaylist.Recording
	drawnWith penSettings // zero while the recording is out of date
}

// penSettings is all that a drawing's primitives depend on, apart from the calls that draw it.
type penSettings struct {
	images         *imagecache.Cache
	glyphEvictions uint64
	transform      Affine
	cull           spatial.Rect32
	clip           image.Rectangle
	opacity        float32
	filter         Filter
	smooth         bool
}

// Invalidate makes the next [Pen.Retain] call its function. Call it when that function would draw something else.
func (r *Retained) Invalidate() { r.drawnWith.images = nil }

// Retain calls draw, and keeps what it draws in r. From then on it adds the same primitives to each frame without calling
// draw, at a fraction of the cost. It calls draw again after [Retained.Invalidate], and when the pen's fields, its clip or
// the display's assets have changed. Calls may nest. Whatever draw does to the pen's fields and material is undone.
//
// A drawing is not kept if it fails, changes the material, shows a camera's texture,
// uses [Pen.Quads] with many items or [Pen.Direct], or lies on a plane that is tilted to a 3D camera.
func (p *Pen) Retain(r *Retained, draw func()) {
	d, out, images := p.display, &p.display.builder, p.display.imageCache()
	now := penSettings{images, images.Library.GlyphEvictions, p.Transform, out.Clip, out.State().Clip, p.Opacity, p.Filter, p.Smooth}
	if r.drawnWith == now && p.projector == nil {
		out.Replay(&r.recording)
		return
	}
	start, state := out.Position(), out.SaveState()
	draw()
	p.flush()
	out.RestoreState(state)
	p.Transform, p.Opacity, p.Filter, p.Smooth = now.transform, now.opacity, now.filter, now.smooth
	if r.drawnWith = now; p.projector != nil || d.err != nil || out.Overflowed || !out.Record(&r.recording, start) {
		r.Invalidate()
	}
}
