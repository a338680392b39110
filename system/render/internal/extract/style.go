package extract

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
)

// ViewOverride replaces the 2D camera's transform for the entities under a ScreenAnchor or a Parallax.
type ViewOverride struct {
	Anchored       bool       // by a ScreenAnchor, which overrules any Parallax
	At             mgl32.Vec2 // of the ScreenAnchor
	Factor, Origin mgl32.Vec2 // of the Parallax
}

// Style is the opacity, the view and the Y sorting that follow from the components of an entity and of all its ancestors.
type Style struct {
	generation uint32 // the Styles.generation in which it was computed
	Alpha      float32
	View       uint32    // an index in [Styles.Views]; 0 is no override
	Source     entity.ID // the nearest entity, from this one upwards, that affects Alpha or View; or 0
	YSortRoot  entity.ID // the nearest entity, from this one upwards, that has a YSort; or 0
}

// Styles computes inherited styles on demand, and memoises them until Invalidate is called.
// It reads the world and not the scene's caches, because an ancestor need not belong to the scene.
type Styles struct {
	// Views is indexed by [Style.View].
	Views []ViewOverride

	world      *entity.World
	applyOwn   func(entity.ID, *Style, *[]ViewOverride)
	generation uint32      // counts the calls of Invalidate
	byIndex    []Style     // by entity index; valid where the generation is the current one
	path       []entity.ID // scratch: an entity and those of its ancestors whose styles are not yet known
}

// NewStyles returns the styles of a world's entities. Package render declares the
// components, so it supplies applyOwn, which adds one entity's own components to the style that the
// entity inherits. To override the view, applyOwn appends to views and puts the new index in the style.
func NewStyles(w *entity.World, applyOwn func(id entity.ID, style *Style, views *[]ViewOverride)) *Styles {
	s := &Styles{world: w, applyOwn: applyOwn, Views: []ViewOverride{{Factor: mgl32.Vec2{1, 1}}}, byIndex: make([]Style, 1)}
	s.Invalidate()
	return s
}

// Invalidate forgets every style. Call it whenever the world may have changed.
func (s *Styles) Invalidate() {
	s.generation++
	s.Views, s.byIndex[0] = s.Views[:1], Style{generation: s.generation, Alpha: 1}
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
		s.applyOwn(child, style, &s.Views)
	}
	return style
}
