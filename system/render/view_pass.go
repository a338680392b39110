package render

import (
	"image"
	"image/color"
	"math"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/render/internal/batch"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/scanline"
)

// viewPass is the drawing of one view, between begin and end. It keeps the state of the display's builder, which says
// on what and with what effects the next primitives are drawn, and adds the view's background, light and shader.
type viewPass struct {
	display *Display

	view       *sceneView
	time       frameTime       // of the renderer that is drawing
	clip       image.Rectangle // the pixels of the target that the view may change
	targetSize image.Point
	lightMap   *Texture // nil until something is to be drawn on it
	mark       int      // the builder's count of batches before the scene's first

	// The builder's states for the scene and for the HUD, with no effects.
	plain, hud displaylist.SavedState
}

// begin starts a view at a level of the scene stack. It reports false, and must not be followed by end, if the view has no pixels.
func (p *viewPass) begin(v *sceneView, level int) bool {
	d, out := p.display, &p.display.builder
	p.view, p.lightMap = v, nil
	if p.clip, p.targetSize = v.bounds(d); p.clip.Empty() {
		return false
	}
	state := displaylist.State{Target: v.target, Level: level, Unlit: true}
	if v.target != nil {
		out.AddTarget(v.target, color.RGBA{})
	} else if v.owner != 0 { // the main view needs no clipping, since the letterbox bars cover what it draws outside
		state.Clip = p.clip
	}
	out.SetState(&state)
	p.hud, state.Unlit = out.SaveState(), false
	out.SetState(&state)
	p.plain = out.SaveState()
	p.reset(false)
	d.fillRect(out.Clip, geom.Premultiply(orTransparent(v.viewport.Clear), 1))
	p.mark = out.Mark()
	return true
}

// reset takes away every effect. The HUD is unlit.
func (p *viewPass) reset(isHUD bool) {
	out := &p.display.builder
	if out.Clip = geom.FromPixels(p.clip); isHUD {
		out.RestoreState(p.hud)
	} else {
		out.RestoreState(p.plain)
	}
}

// end multiplies the view's picture by its light map, if it has one, and then runs its shader.
func (p *viewPass) end() {
	d, out := p.display, &p.display.builder
	p.reset(false)
	if p.lightMap != nil {
		state := *out.State()
		state.Blend = BlendMultiply
		out.SetState(&state)
		lit := Picture{Texture: p.lightMap, U0: uint16(p.clip.Min.X), V0: uint16(p.clip.Min.Y), U1: uint16(p.clip.Max.X), V1: uint16(p.clip.Max.Y)}
		corner, size := out.Clip.Min, out.Clip.Size()
		out.AddQuad(p.lightMap, Nearest, displaylist.QuadOf(lit, Affine{AX: size.X, BY: size.Y, X: corner.X, Y: corner.Y}, color.RGBA{255, 255, 255, 255}))
		out.RaiseUnlit(p.mark)
		p.reset(false)
	}
	call, err := d.shaders.call(d.source, &p.view.viewport.Shader, p.time.seconds)
	if d.fail(err); call != nil {
		state := *out.State()
		state.Shader, state.Clip = call, p.clip
		out.SetState(&state)
		out.AddShaderPass()
	}
}

// projection returns how the batch stage is to project sprites through a transform of this view.
func (p *viewPass) projection(view *geom.ViewTransform, tick uint64) batch.Projection {
	return batch.Projection{View: *view, Viewport: p.display.builder.Clip, Lag: p.time.lag, Tick: uint32(tick)}
}

// setSurface changes a copy of the builder's state so that it draws on a surface.
func (p *viewPass) setSurface(state *displaylist.State, s Surface) {
	state.Target, state.Unlit = p.view.target, s == UnlitSurface
	if s != LightMap {
		return
	}
	if p.lightMap == nil {
		p.lightMap = p.display.targets.lightMap(p.view.target, p.targetSize, p.clip)
		p.display.builder.AddTarget(p.lightMap, color.RGBA{A: 255})
	}
	state.Target = p.lightMap
}

// clipTo changes a copy of the builder's state so that it draws only in a rectangle of the target, and within any earlier one.
func (p *viewPass) clipTo(state *displaylist.State, r spatial.Rect32) {
	out := &p.display.builder
	if state.Clip == (image.Rectangle{}) {
		state.Clip = p.clip
	}
	if state.Clip = pixelsIn(r, state.Clip); p.hidden() || state.Clip.Empty() {
		p.hide()
	} else {
		out.Clip = geom.FromPixels(state.Clip)
	}
}

// hide makes the builder drop every primitive until the next reset. No box overlaps the rectangle that it sets.
func (p *viewPass) hide() {
	p.display.builder.Clip = spatial.Rect32{}.Grow(-math.MaxFloat32)
}

func (p *viewPass) hidden() bool { return p.display.builder.Clip.Min.X > p.display.builder.Clip.Max.X }

// pixelsIn returns the pixels of bounds whose centres are in r.
func pixelsIn(r spatial.Rect32, bounds image.Rectangle) image.Rectangle {
	pixel := func(v spatial.Vec32) image.Point {
		return image.Pt(int(scanline.PixelAfter(float64(v.X), int32(bounds.Max.X))), int(scanline.PixelAfter(float64(v.Y), int32(bounds.Max.Y))))
	}
	return image.Rectangle{pixel(r.Min), pixel(r.Max)}.Intersect(bounds)
}
