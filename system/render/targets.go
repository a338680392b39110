package render

import (
	"fmt"
	"image"

	"github.com/diorama/diorama/internal/asset"
)

// renderTargets has the textures that a display's frames draw on. The zero value is empty.
type renderTargets struct {
	named     map[string]*namedTarget // those of viewports, by the name in [Viewport.Texture]
	lightMaps []*Texture              // one for each view that a frame has lit
	litViews  int                     // how many of lightMaps this frame has used
	frame     uint64
}

type namedTarget struct {
	texture *Texture
	library *asset.Library // the one that knows it by its name
	frame   uint64         // the latest in which a viewport had it
}

func (t *renderTargets) nextFrame() { t.frame, t.litViews = t.frame+1, 0 }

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

// lightMap returns the texture for the light of the next view that is lit.
func (t *renderTargets) lightMap(size image.Point) *Texture {
	if t.litViews == len(t.lightMaps) {
		t.lightMaps = append(t.lightMaps, &Texture{})
	}
	texture := t.lightMaps[t.litViews]
	t.litViews++
	texture.TargetSize = size
	return texture
}
