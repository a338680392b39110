package extract

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/optional"
)

// ViewOverride replaces the 2D camera's transform for the entities under a ScreenAnchor or a Parallax.
type ViewOverride struct {
	Anchored       bool       // by a ScreenAnchor, which overrules any Parallax
	At             mgl32.Vec2 // of the ScreenAnchor
	Factor, Origin mgl32.Vec2 // of the Parallax
}

// Material is the effects that an entity's own components and its ancestors' give it. The zero value has none.
type Material struct {
	Blend     renderdata.Blend
	Unlit     bool
	HasColors bool
	Colors    renderdata.ColorMatrix
	Layers    optional.Bits // its ViewLayers
	// Shader and Clip are the nearest entities, from this one upwards, that have a Shader and a ClipRect; or 0.
	Shader, Clip entity.ID
	// BatchableFor is the entity whose own Blend and Unlit components are all that makes this material, or else 0.
	BatchableFor entity.ID
}

// BatchedEffects is the part of a material that the batch stage can apply to a sprite.
type BatchedEffects struct {
	Blend renderdata.Blend
	Unlit bool
}

// RecolorFirst adds a colour matrix that applies before the one which the material has so far.
func (m *Material) RecolorFirst(colors renderdata.ColorMatrix) {
	if m.HasColors {
		colors = colors.Then(m.Colors)
	}
	m.HasColors, m.Colors = true, colors
}

// Style is the opacity, the view, the material and the Y sorting that follow from the components of an entity and of all its ancestors.
type Style struct {
	generation uint32 // the Styles.generation in which it was computed
	Alpha      float32
	View       uint32    // an index in [Styles.Views]; 0 is no override
	Material   uint32    // an index in [Styles.Materials]; 0 is no effects
	Source     entity.ID // the nearest entity, from this one upwards, that affects Alpha or View; or 0
	YSortRoot  entity.ID // the nearest entity, from this one upwards, that has a YSort; or 0
}

// Styles computes inherited styles on demand, and memoises them until Invalidate is called.
// It reads the world and not the scene's caches, because an ancestor need not belong to the scene.
type Styles struct {
	// Views is indexed by [Style.View], and Materials by [Style.Material].
	Views     []ViewOverride
	Materials []Material

	world      *entity.World
	applyOwn   func(entity.ID, *Style, *Styles)
	generation uint32      // counts the calls of Invalidate
	byIndex    []Style     // by entity index; valid where the generation is the current one
	path       []entity.ID // scratch: an entity and those of its ancestors whose styles are not yet known
}

// NewStyles returns the styles of a world's entities. Package render declares the
// components, so it supplies applyOwn, which adds one entity's own components to the style that the
// entity inherits. To override the view, applyOwn appends to Views and puts the new index in the style.
func NewStyles(w *entity.World, applyOwn func(id entity.ID, style *Style, all *Styles)) *Styles {
	s := &Styles{world: w, applyOwn: applyOwn, Views: []ViewOverride{{Factor: mgl32.Vec2{1, 1}}}, Materials: make([]Material, 1), byIndex: make([]Style, 1)}
	s.Invalidate()
	return s
}

// Invalidate forgets every style. Call it whenever the world may have changed.
func (s *Styles) Invalidate() {
	s.generation++
	s.Views, s.Materials, s.byIndex[0] = s.Views[:1], s.Materials[:1], Style{generation: s.generation, Alpha: 1}
}

// DeriveMaterial gives a style a copy of its material, and returns that for the caller to change. The pointer is valid until the next call.
func (s *Styles) DeriveMaterial(style *Style) *Material {
	s.Materials = append(s.Materials, s.Materials[style.Material])
	style.Material = uint32(len(s.Materials) - 1)
	return &s.Materials[style.Material]
}

// Memoised returns the style of the entity with an index, which must have been passed to Of
// since the last Invalidate. It writes nothing, so several goroutines may call it at once.
func (s *Styles) Memoised(index uint32) *Style { return &s.byIndex[index] }

// Of returns an entity's style, or for the zero ID the default style. The pointer is valid until the next call.
// It climbs to the nearest ancestor whose style is memoised, and memoises each style on the way back down.
func (s *Styles) Of(id entity.ID) *Style {
	s.path = s.path[:0]
	for ; ; id = s.world.Parent(id) {
		if grow.To(&s.byIndex, id.Index()); s.byIndex[id.Index()].generation == s.generation {
			break
		}
		s.path = append(s.path, id)
	}
	style := &s.byIndex[id.Index()]
	for _, child := range slices.Backward(s.path) {
		s.byIndex[child.Index()] = *style
		style = &s.byIndex[child.Index()]
		s.applyOwn(child, style, s)
	}
	return style
}
