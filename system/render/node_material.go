package render

import (
	"cmp"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/transform"
)

// applyMaterial adds an entity's effects to the builder's state, and reports false if the entity cannot show.
func (n *nodeDrawer) applyMaterial(id entity.ID, m *extract.Material) (visible bool) {
	d := n.display
	state := *d.builder.State()
	state.Blend, state.Unlit, state.HasColors, state.Colors = m.Blend, state.Unlit || m.Unlit, m.HasColors, m.Colors
	err := checkBlend(m.Blend)
	if m.HasColors {
		err = cmp.Or(err, checkColors(&m.Colors))
	}
	if err == nil && m.Shader != 0 {
		shader, _ := entity.Value[Shader](n.world, m.Shader)
		state.Shader, err = d.shaders.call(d.source, &shader, n.pass.time.seconds)
	}
	if err != nil {
		d.fail(n.extractor.Errors.Wrap(id, err))
		return false
	}
	for owner := m.Clip; owner != 0; owner = n.enclosingClip(owner) {
		if !n.world.Alive(owner) { // the material is one that [Pen.SetMaterial] has kept
			return false
		}
		n.pass.clipTo(&state, n.clipOnScreen(owner))
	}
	d.builder.SetState(&state)
	return !n.pass.hidden()
}

// enclosingClip returns the nearest ancestor of an entity that has a ClipRect, or 0.
func (n *nodeDrawer) enclosingClip(id entity.ID) entity.ID {
	styles := n.extractor.Styles
	material := styles.Of(n.world.Parent(id)).Material
	return styles.Materials[material].Clip
}

// clipOnScreen returns the box around an entity's ClipRect, in the pixels of the view's target.
func (n *nodeDrawer) clipOnScreen(id entity.ID) spatial.Rect32 {
	w, store := n.world, &n.extractor.Store
	var m Affine
	if slot := store.Find(id); slot != 0 {
		store.Pose(&m, slot, n.pass.time.lag)
	} else { // an ancestor need not be in the scene, and is then not interpolated
		global, _ := transform.Global(w, id)
		m.AX, m.AY, m.BX, m.BY, m.X, m.Y = global.Matrix2d()
	}
	view := n.viewOf(n.extractor.Styles.Of(id))
	view.ToScreen(&m)
	clip, _ := entity.Value[ClipRect](w, id)
	return geom.TransformRect(&m, geom.FromRect(clip.Rect))
}

// viewOf returns the map from the world to the screen for an entity with a style. It is good until the next call.
func (n *nodeDrawer) viewOf(style *extract.Style) *geom.ViewTransform {
	if style.View == 0 {
		return &n.pass.view.worldToScreen
	}
	n.overridden = n.pass.view.overridden(&n.extractor.Styles.Views[style.View]) // under a ScreenAnchor or a Parallax
	return &n.overridden
}
