package render

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
)

// Blend is a component that says how an entity and its descendants combine with what is drawn
// beneath them, unless a descendant has a Blend of its own. Files write it as normal, add and so on.
//
// For more, see its declaration: [renderdata.Blend], or "go doc renderdata.Blend".
type Blend = renderdata.Blend

// The blend modes. In the formulas, src is the colour that is drawn, premultiplied by its alpha a, and dst is the colour beneath.
const (
	// BlendNormal covers: src + dst*(1-a).
	BlendNormal Blend = renderdata.BlendNormal
	// BlendAdd brightens, as fire and sparks do: dst + src.
	BlendAdd Blend = renderdata.BlendAdd
	// BlendMultiply darkens, as a shadow or a stain does: dst*src + dst*(1-a). The alpha beneath stays.
	BlendMultiply Blend = renderdata.BlendMultiply
	// BlendScreen brightens without burning out to white: src + dst*(1-src).
	BlendScreen Blend = renderdata.BlendScreen
	// BlendSubtract is dst - src. The alpha beneath stays.
	BlendSubtract Blend = renderdata.BlendSubtract
	// BlendLighten keeps the greater of src and dst in each channel.
	BlendLighten Blend = renderdata.BlendLighten
	// BlendErase cuts a hole, as in a camera's texture: dst*(1-a).
	BlendErase Blend = renderdata.BlendErase
)

// ColorMatrix is a component that recolours an entity and its descendants, after their tints. A descendant's own matrix applies first.
// Start from [MixWith] or [Saturation], or write the rows; the zero value makes a black silhouette.
//
//	R, G, B [4]float32  one channel of the result: the weights of red, green and blue, and then a constant
//
// Channels run from 0 to 1, and the alpha stays as it is. Then(next) returns the matrix that applies next to the result.
//
// For more, see its declaration: [renderdata.ColorMatrix], or "go doc renderdata.ColorMatrix".
type ColorMatrix = renderdata.ColorMatrix

// MixWith returns the matrix that moves every colour towards c: not at all at an amount of 0, and all the way at 1.
// The alpha of c scales the amount.
func MixWith(c Color, amount float32) ColorMatrix {
	n := c.NRGBA()
	amount = float32(amount * (float32(n.A) / 255))
	keep, add := 1-amount, amount/255
	return ColorMatrix{
		R: [4]float32{keep, 0, 0, float32(n.R) * add},
		G: [4]float32{0, keep, 0, float32(n.G) * add},
		B: [4]float32{0, 0, keep, float32(n.B) * add},
	}
}

// Saturation returns the matrix that makes colours grey at 0, leaves them alone at 1, and makes them more vivid above that.
func Saturation(s float32) ColorMatrix {
	grey := [4]float32{float32(0.2126 * (1 - s)), float32(0.7152 * (1 - s)), float32(0.0722 * (1 - s))} // the luma weights of Rec. 709
	m := ColorMatrix{R: grey, G: grey, B: grey}
	m.R[0], m.G[1], m.B[2] = m.R[0]+s, m.G[1]+s, m.B[2]+s
	return m
}

// checkColors refuses a matrix with a weight that is not finite.
func checkColors(m *ColorMatrix) error {
	var sum float32
	for i := range 4 {
		sum += geom.Abs(m.R[i]) + geom.Abs(m.G[i]) + geom.Abs(m.B[i])
	}
	if !renderdata.IsFinite(sum) {
		return fmt.Errorf("%w: a ColorMatrix must be finite", ErrInvalid)
	}
	return nil
}

// ClipRect is a component that hides whatever an entity and its descendants draw outside a rectangle. Nested rectangles intersect.
// If the entity or the camera is turned, the upright box around the rectangle on the screen clips. It needs a Transform2d.
type ClipRect struct {
	// Rect is in the entity's units, from its position.
	Rect Rect
}

// Unlit is a component that keeps an entity and its descendants at full brightness in a scene that has lights, as suits
// a flame. There they are drawn over everything that is lit, whatever their layer. In a scene with no lights it does nothing.
type Unlit struct{}

// ViewLayers is a component that says which cameras see an entity and its descendants: those whose
// [Viewport] Sees one of its bits. An entity with none, on itself or an ancestor, is on [DefaultViewLayer].
type ViewLayers uint32

// DefaultViewLayer is the view layer of an entity that names none.
const DefaultViewLayer ViewLayers = 1

// materialReader reads the components that make up an [extract.Material]. Like a [styleReader], it reads the world and not a scene's query.
type materialReader struct {
	blend  entity.Access[Blend]
	colors entity.Access[ColorMatrix]
	flash  entity.Access[Flash]
	shader entity.Access[Shader]
	clip   entity.Access[ClipRect]
	unlit  entity.Access[Unlit]
	layers entity.Access[ViewLayers]
}

func newMaterialReader(w *entity.World) materialReader {
	return materialReader{
		entity.Of[Blend](w), entity.Of[ColorMatrix](w), entity.Of[Flash](w), entity.Of[Shader](w),
		entity.Of[ClipRect](w), entity.Of[Unlit](w), entity.Of[ViewLayers](w),
	}
}

// applyOwn gives a style a new material if the entity has any of the components.
func (r *materialReader) applyOwn(id entity.ID, style *extract.Style, styles *extract.Styles) {
	var m *extract.Material
	own := func() *extract.Material {
		if m == nil {
			m = styles.DeriveMaterial(style)
		}
		return m
	}
	inherits := style.Material != 0
	if flash, has := r.flash.Value(id); has {
		own().RecolorFirst(flash.matrix())
	}
	if colors, has := r.colors.Value(id); has {
		own().RecolorFirst(colors)
	}
	if _, has := r.shader.Value(id); has {
		own().Shader = id
	}
	if _, has := r.clip.Value(id); has {
		own().Clip = id
	}
	if layers, has := r.layers.Value(id); has {
		own().Layers = optional.OfBits(uint32(layers))
	}
	batchable := m == nil && !inherits // the batch stage can apply the two components that remain
	if blend, has := r.blend.Value(id); has {
		own().Blend = blend
	}
	if _, has := r.unlit.Value(id); has {
		own().Unlit = true
	}
	if m != nil {
		if m.BatchableFor = 0; batchable {
			m.BatchableFor = id
		}
	}
}
