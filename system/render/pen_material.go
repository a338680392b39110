package render

import (
	"fmt"

	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/displaylist"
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

// Blend returns the pen's blend mode. That of a [Drawable] starts as the entity's.
func (p *Pen) Blend() Blend { return p.display.builder.State().Blend }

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

// Surface returns what the pen draws on.
func (p *Pen) Surface() Surface {
	switch state := p.display.builder.State(); {
	case state.Target != p.pass.view.target:
		return LightMap
	case state.Unlit:
		return UnlitSurface
	}
	return LitSurface
}

// SetSurface chooses what the pen draws on next. For the LightMap of a [Viewport] that is Unlit,
// it changes nothing and reports false: the caller should then not draw its light.
func (p *Pen) SetSurface(s Surface) bool {
	if s == LightMap && p.pass.view.viewport.Unlit {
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
