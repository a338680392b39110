package render

import (
	"fmt"
	"image"
	"slices"

	"github.com/diorama/diorama/internal/asset"
)

// renderTargets has the textures that a display's frames draw on. The zero value is empty.
type renderTargets struct {
	named     map[string]*namedTarget // those of viewports, by the name in [Viewport.Texture]
	lightMaps []lightMap
	frame     uint64
}

type namedTarget struct {
	texture *Texture
	library *asset.Library // the one that knows it by its name
	frame   uint64         // the latest in which a viewport had it
}

// lightMap is a texture as large as a view's target. Views on the screen that do not overlap share one.
type lightMap struct {
	texture *Texture
	target  *Texture          // that of its views in this frame; nil for the screen
	areas   []image.Rectangle // the pixels of those views
}

func (t *renderTargets) nextFrame() {
	t.frame++
	for i := range t.lightMaps {
		t.lightMaps[i].areas = t.lightMaps[i].areas[:0]
	}
}

// declareTexture makes a viewport's texture known to sprites. Every scene calls it before any scene draws.
func (d *Display) declareTexture(v *Viewport) error {
	// The texture has a border of one pixel, which the camera fills too, so that the linear filter has something to read at the edges.
	t, size := d.targets.named[v.Texture], image.Pt(int(v.Width)+2, int(v.Height)+2)
	images := d.imageCache()
	if t != nil && t.frame == d.targets.frame && t.texture.TargetSize != size {
		return fmt.Errorf("%w: two Viewports give the Texture %q different sizes", ErrInvalid, v.Texture)
	}
	if t == nil || t.texture.TargetSize != size || t.library != images.Library {
		if d.targets.named == nil {
			d.targets.named = map[string]*namedTarget{}
		}
		t = &namedTarget{texture: &Texture{TargetSize: size}, library: images.Library}
		d.targets.named[v.Texture] = t
		images.SetTarget(v.Texture, t.texture)
		d.resolveSpritesAgain()
	}
	t.frame = d.targets.frame
	return nil
}

// lightMap returns the texture for the light of a view that fills an area of a target.
func (t *renderTargets) lightMap(target *Texture, size image.Point, area image.Rectangle) *Texture {
	i := slices.IndexFunc(t.lightMaps, func(m lightMap) bool {
		return len(m.areas) == 0 || m.target == target && !slices.ContainsFunc(m.areas, area.Overlaps)
	})
	if i < 0 {
		i, t.lightMaps = len(t.lightMaps), append(t.lightMaps, lightMap{texture: &Texture{}})
	}
	m := &t.lightMaps[i]
	m.target, m.areas, m.texture.TargetSize = target, append(m.areas, area), size
	return m.texture
}
