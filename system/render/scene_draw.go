package render

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// sceneKey identifies a scene. A name alone does not, since a simulated scene and its local half have the same one.
type sceneKey struct {
	world *entity.World
	name  string
}

func sceneOf(c *system.Context) sceneKey { return sceneKey{c.World(), c.Scene()} }

func (r *sceneRenderer) scene() sceneKey { return sceneOf(r.c) }

// rendererOf returns the renderer that has lately drawn a scene, or nil. A simulated scene comes before a local one of the same name.
func (d *Display) rendererOf(sceneID string) *sceneRenderer {
	if r := d.renderers[sceneKey{d.world, sceneID}]; r != nil {
		return r
	}
	for key, r := range d.renderers {
		if key.name == sceneID {
			return r
		}
	}
	return nil
}

// isReplaced reports whether a drawable is a fallback, and its scene has another for the same component in this frame.
func (d *Display) isReplaced(added *drawable) bool {
	return added.fallback && slices.ContainsFunc(d.drawables, func(other *drawable) bool {
		return !other.fallback && other.scene == added.scene && other.component == added.component
	})
}

// drawScene adds one scene to the list. Its parts are its renderer, or else those of a simulated scene and of its local half.
// They are drawn in that order within each view, so they share its background, its light map and its shader.
// The views are those of the last part that has a camera.
func (d *Display) drawScene(parts ...*sceneRenderer) {
	if CheckScreen(d.Size()) != nil {
		return // the display reports it when the frame ends
	}
	lead := parts[0]
	level, err := scene.StageOf(lead.c).Level(lead.c.Scene()) // its height in the scene stack; higher scenes are drawn on top
	d.fail(err)
	for _, r := range parts {
		if r.prepareFrame(); r != lead && r.cameras.any() {
			lead = r
		}
	}
	lead.cameras.beginFrame(lead.time)
	views, first := lead.cameras.views, lead.cameras.firstOnScreen()
	d.sortOverlays()
	for _, r := range parts {
		r.view, r.view3d = first.view, first.view3d
		r.cull(views)
	}
	for i := range views {
		for _, r := range parts {
			r.sort(views, i)
		}
		if v := &views[i]; d.pass.begin(v, level) {
			for _, r := range parts {
				d.pass.time = r.time
				r.drawView(v, r.shownBy(v, r.sorted))
			}
			d.pass.time = lead.time
			d.pass.end()
		}
	}
	d.builder.RunDeferred(lead.c.Parallel)
}
