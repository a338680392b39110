package render

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
)

// Surface is the part of a view's picture that a [Pen] draws on.
type Surface uint8

// The surfaces.
const (
	// LitSurface is the scene itself, which the light map darkens.
	LitSurface Surface = iota
	// UnlitSurface is where the HUD and [Unlit] entities are drawn. If the view has a light map, it lies over the lit picture.
	UnlitSurface
	// LightMap is a picture that starts black, and multiplies the lit surface and all that lies beneath the scene.
	// A view has one only in a frame in which a pen asks for it. Package system/light draws on it, with [BlendAdd].
	LightMap
)

// beginChange returns a copy of the builder's state, for the caller to change and set.
func (p *Pen) beginChange() displaylist.State {
	p.flush()
	return *p.display.builder.State()
}

// SetBlend sets the blend mode of what is drawn next.
func (p *Pen) SetBlend(b Blend) {
	if err := checkBlend(b); err != nil {
		p.Fail(err)
		return
	}
	state := p.beginChange()
	state.Blend = b
	p.display.builder.SetState(&state)
}

func checkBlend(b Blend) error {
	if b >= renderdata.BlendModes {
		return fmt.Errorf("%w: there is no blend mode %d", ErrInvalid, uint8(b))
	}
	return nil
}

// SetColors sets the matrix that recolours what is drawn next. Nil is none.
func (p *Pen) SetColors(m *ColorMatrix) {
	state := p.beginChange()
	if state.HasColors, state.Colors = m != nil, (ColorMatrix{}); m != nil {
		if err := checkColors(m); err != nil {
			p.Fail(err)
			return
		}
		state.Colors = *m
	}
	p.display.builder.SetState(&state)
}

// SetShader sets the shader of what is drawn next. The zero Shader is none. Its Uniforms must not change until the frame has been shown.
func (p *Pen) SetShader(s Shader) {
	d, state := p.display, p.beginChange()
	call, err := d.shaders.call(d.source, &s, p.Seconds())
	p.Fail(err)
	state.Shader = call
	d.builder.SetState(&state)
}

// SetSurface chooses what the pen draws on next. A [Viewport] that is Unlit has no LightMap, and nor has the HUD that viewports share.
// It then changes nothing and reports false, and the caller should not draw its light.
func (p *Pen) SetSurface(s Surface) bool {
	if s == LightMap && (p.pass.view.viewport.Unlit || p.pass.view.content == onlyHUD) {
		return false
	}
	state := p.beginChange()
	p.pass.setSurface(&state, s)
	p.display.builder.SetState(&state)
	return true
}

// Clipped calls draw, and hides whatever that draws outside a rectangle in the pen's units, as a [ClipRect] does.
// Afterwards the pen has the clip and the material that it had before. On a plane that is tilted to a 3D camera, nothing is hidden.
func (p *Pen) Clipped(r Rect, draw func()) {
	out, state := &p.display.builder, p.beginChange()
	saved, savedClip := out.SaveState(), out.Clip
	if p.projector == nil {
		p.pass.clipTo(&state, geom.TransformRect(&p.Transform, geom.FromRect(r)))
		out.SetState(&state)
	}
	if !p.pass.hidden() {
		draw()
	}
	p.flush()
	out.RestoreState(saved)
	out.Clip = savedClip
}

// Material is all the effects that an entity has from its own components and its ancestors', with its [ViewLayers]. The zero value is none.
// It is for drawing something later as the entity was drawn, such as what the entity leaves behind.
type Material struct {
	owner   entity.ID
	effects extract.Material
}

// MaterialOf returns the material of the entity that a [Drawable] is drawing.
func (p *Pen) MaterialOf(at *Placement) Material {
	if at.store.Nodes[at.slot].Flags&extract.HasMaterial == 0 {
		return Material{}
	}
	styles := p.nodes.extractor.Styles
	index := styles.Of(at.ID()).Material
	return Material{at.ID(), styles.Materials[index]}
}

// SetMaterial adds a material to the pen of an [OnDraw] function. It reports false if nothing with that material shows in this view.
// A [Shader] whose entity is gone no longer applies, and a [ClipRect] whose entity is gone hides everything.
func (p *Pen) SetMaterial(m *Material) bool {
	return p.pass.view.shows(m.effects.Layers, false) && p.nodes.applyMaterial(m.owner, &m.effects)
}
