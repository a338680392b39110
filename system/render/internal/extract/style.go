package extract

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
)

// OwnStyle is what one entity's own components say about how it and its descendants are drawn.
type OwnStyle struct {
	SetsAlpha bool    // it has an Opacity or a Visibility
	Alpha     float32 // if so, from 0 to 1
	YSort     bool    // it has a YSort
	// OverridesView says that it has a ScreenAnchor or a Parallax, whose values are in View.
	OverridesView bool
	View          ViewOverride
}

// ViewOverride is a way from the world to the screen other than the camera's own.
type ViewOverride struct {
	Anchored       bool       // by a ScreenAnchor, which overrules any Parallax
	At             mgl32.Vec2 // of the ScreenAnchor
	Factor, Origin mgl32.Vec2 // of the Parallax
}

// Style is an entity's [OwnStyle] combined with those of all its ancestors.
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
	readOwn    func(entity.ID, *OwnStyle)
	generation uint32      // counts the calls of Invalidate
	byIndex    []Style     // by entity index; valid where the generation is the current one
	path       []entity.ID // scratch: an entity and those of its ancestors whose styles are not yet known
	own        OwnStyle    // scratch: what readOwn fills
}

// NewStyles returns the styles of a world's entities. Package render declares the
// components, so it supplies readOwn, which fills a zeroed OwnStyle from an entity.
func NewStyles(w *entity.World, readOwn func(entity.ID, *OwnStyle)) *Styles {
	s := &Styles{world: w, readOwn: readOwn, Views: []ViewOverride{{Factor: mgl32.Vec2{1, 1}}}, byIndex: make([]Style, 1)}
	s.Invalidate()
	return s
}

// Invalidate forgets every style. Call it whenever the world may have changed.
func (s *Styles) Invalidate() {
	s.generation++
	s.Views, s.byIndex[0] = s.Views[:1], Style{generation: s.generation, Alpha: 1}
}

// Of returns an entity's style, or for the zero ID the default style. The pointer is good until the next call.
func (s *Styles) Of(id entity.ID) *Style {
	if i := id.Index(); i < len(s.byIndex) && s.byIndex[i].generation == s.generation {
		return &s.byIndex[i]
	}
	return s.compute(id)
}

// Memoised returns the style of the entity with an index, which must have been passed to Of
// since the last Invalidate. It writes nothing, so several goroutines may call it at once.
func (s *Styles) Memoised(index uint32) *Style { return &s.byIndex[index] }

// compute climbs to the nearest ancestor whose style is known, and memoises each style on the way back down.
func (s *Styles) compute(id entity.ID) *Style {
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
		s.applyOwn(style, child)
	}
	return style
}

// applyOwn adds an entity's own components to the style that it inherits.
func (s *Styles) applyOwn(style *Style, id entity.ID) {
	own := &s.own
	*own = OwnStyle{}
	s.readOwn(id, own)
	if own.SetsAlpha {
		style.Alpha, style.Source = style.Alpha*own.Alpha, id
	}
	if own.YSort {
		style.YSortRoot = id
	}
	if !own.OverridesView {
		return
	}
	view := s.Views[style.View]
	if own.View.Anchored {
		view.Anchored, view.At = true, own.View.At
	} else {
		view.Factor, view.Origin = mgl32.Vec2{view.Factor[0] * own.View.Factor[0], view.Factor[1] * own.View.Factor[1]}, own.View.Origin
	}
	style.Source, style.View, s.Views = id, uint32(len(s.Views)), append(s.Views, view)
}
