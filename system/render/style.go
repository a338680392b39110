package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/transform"
)

// YSort is a component that orders an entity within its layer by its Y in the
// world: the lower is drawn over the higher, and both over those with no YSort.
// Descendants that have none of their own go with it, as one.
type YSort struct {
	// Offset is added to the Y, as from a character's centre to its feet.
	Offset float32
}

// ScreenAnchor is a component that fixes an entity and its descendants to the
// screen. Their world poses are then in logical pixels from a point of the view, with Y up.
type ScreenAnchor struct {
	// At is measured from the centre in widths and heights: (-0.5, 0.5) is the top left corner.
	At mgl32.Vec2
}

// Parallax is a component that makes an entity and its descendants scroll at
// another rate than the world. Along a hierarchy the factors multiply.
type Parallax struct {
	// Factor is 1 to scroll with the world, less for what is far off, and 0 not to scroll.
	Factor mgl32.Vec2
	// Origin is the position of the camera at which the entities are drawn at their true positions.
	Origin mgl32.Vec2
}

// Visibility is a component that can hide an entity and its descendants. The zero value shows them.
type Visibility struct{ Hidden bool }

// Opacity is a component that makes an entity and its descendants see-through. Along a hierarchy the alphas multiply.
// Its one field, Transparency, is 1 minus the alpha, so the zero value is opaque. Alpha() returns the alpha.
//
// For more, see its declaration: [renderdata.Opacity], or "go doc renderdata.Opacity".
type Opacity = renderdata.Opacity

// Alpha returns the Opacity that is invisible at 0 and opaque at 1.
func Alpha(a float32) Opacity { return renderdata.Alpha(a) }

// styleReader reads the components of this file for the renderer's internal packages, which cannot import their types.
// An entity's style is the opacity, the view, the material and the Y sorting that follow from these components, on it and on its ancestors.
// It reads the world and not a scene's query, because an ancestor with such a component need not be drawn, or be in the scene.
type styleReader struct {
	world      *entity.World
	global     entity.Access[transform.GlobalTransform]
	opacity    entity.Access[Opacity]
	visibility entity.Access[Visibility]
	ySort      entity.Access[YSort]
	anchor     entity.Access[ScreenAnchor]
	parallax   entity.Access[Parallax]
	material   materialReader
}

func newStyleReader(w *entity.World) *styleReader {
	return &styleReader{
		w, entity.Of[transform.GlobalTransform](w), entity.Of[Opacity](w), entity.Of[Visibility](w),
		entity.Of[YSort](w), entity.Of[ScreenAnchor](w), entity.Of[Parallax](w), newMaterialReader(w),
	}
}

// applyOwn adds an entity's own components to the style that it inherits. See [extract.NewStyles].
func (r *styleReader) applyOwn(id entity.ID, style *extract.Style, styles *extract.Styles) {
	r.material.applyOwn(id, style, styles)
	opacity, hasOpacity := r.opacity.Value(id)
	if visibility, hasVisibility := r.visibility.Value(id); visibility.Hidden {
		style.Alpha, style.Source = 0, id
	} else if hasOpacity || hasVisibility {
		style.Alpha, style.Source = style.Alpha*geom.Clamp01(opacity.Alpha()), id
	}
	if _, has := r.ySort.Value(id); has {
		style.YSortRoot = id
	}
	view := styles.Views[style.View]
	if anchor, has := r.anchor.Value(id); has {
		view.Anchored, view.At = true, anchor.At
	} else if parallax, has := r.parallax.Value(id); has {
		view.Factor, view.Origin = mgl32.Vec2{view.Factor[0] * parallax.Factor[0], view.Factor[1] * parallax.Factor[1]}, parallax.Origin
	} else {
		return
	}
	style.Source, style.View = id, uint32(len(styles.Views))
	styles.Views = append(styles.Views, view)
}

// readYs is a [draworder.ReadYs]: for each root, which is an entity with a YSort, it stores the Y to sort by at the entity's index.
// It only reads the world, so several goroutines may call it at once. A root with no transform has the Y of its parent.
func (r *styleReader) readYs(roots []entity.ID, ys []float32) {
	for _, id := range roots {
		global, hasTransform := r.global.Value(id)
		if !hasTransform {
			global, _ = transform.Global(r.world, id)
		}
		ySort, _ := r.ySort.Value(id)
		ys[id.Index()] = global.Position2d()[1] + ySort.Offset
	}
}
