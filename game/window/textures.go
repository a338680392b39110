package window

import (
	"cmp"
	"fmt"
	"image"
	"image/draw"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/system/render"
)

// How many frames the GPU keeps a texture that is no longer drawn. A render target is drawn afresh in each frame, so it has no upload to save.
const (
	keepPageFrames   = 3600
	keepTargetFrames = 2
)

// textureCache holds the GPU's copy of each texture that has been drawn recently.
type textureCache struct {
	entries map[*render.Texture]*gpuTexture
	frame   uint64 // how many frames have ended
}

type gpuTexture struct {
	image    *ebiten.Image
	version  uint64 // the render.Texture's Version at the last upload
	lastUsed uint64 // the frame in which it was last drawn
}

// sizeOf returns the size of a texture, which is zero once it has been freed.
func sizeOf(t *render.Texture) image.Point {
	if t.Image == nil {
		return t.TargetSize
	}
	return t.Image.Rect.Size()
}

// image returns the GPU's copy of a texture. It sends the pixels only if the texture is new, resized or changed, and is not a render target.
func (t *textureCache) image(texture *render.Texture) *ebiten.Image {
	c, bounds := t.entries[texture], image.Rectangle{Max: sizeOf(texture)}
	reallocate := c == nil || c.image.Bounds() != bounds
	if reallocate {
		if c != nil {
			c.image.Deallocate()
		}
		// A texture is an atlas already, so Unmanaged keeps it out of Ebitengine's own atlas.
		c = &gpuTexture{image: ebiten.NewImageWithOptions(bounds, &ebiten.NewImageOptions{Unmanaged: true})}
		t.entries[texture] = c
	}
	if texture.Image != nil && (reallocate || c.version != texture.Version) {
		c.image.WritePixels(contiguousPixels(texture.Image))
	}
	c.version, c.lastUsed = texture.Version, t.frame
	return c.image
}

// checkTextureSizes refuses a texture with a side beyond the GPU's limit, at which Ebitengine would panic.
func checkTextureSizes(list *render.List, limit int) error {
	check := func(batches []render.Batch) error {
		for i := range batches {
			if t := batches[i].Texture; t != nil && max(sizeOf(t).X, sizeOf(t).Y) > limit {
				return fmt.Errorf("window: a picture needs a texture of %d by %d pixels, and this GPU's limit is %d a side", sizeOf(t).X, sizeOf(t).Y, limit)
			}
		}
		return nil
	}
	err := check(list.Batches)
	for _, p := range list.Passes {
		err = cmp.Or(err, check(p.Batches))
	}
	return err
}

// contiguousPixels returns an image's pixels with no gaps between the rows.
func contiguousPixels(img *image.RGBA) []byte {
	if img.Stride == 4*img.Rect.Dx() {
		return img.Pix[:img.Stride*img.Rect.Dy()]
	}
	tight := image.NewRGBA(img.Rect)
	draw.Draw(tight, img.Rect, img, img.Rect.Min, draw.Src)
	return tight.Pix
}

// endFrame evicts the textures that the game has freed, or has not drawn for a while.
func (t *textureCache) endFrame() {
	t.frame++
	for texture, c := range t.entries {
		if idle := t.frame - c.lastUsed; sizeOf(texture) == (image.Point{}) || idle > keepPageFrames || texture.IsTarget() && idle > keepTargetFrames {
			c.image.Deallocate()
			delete(t.entries, texture)
		}
	}
}
