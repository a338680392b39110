package window

import (
	"fmt"
	"image"
	"image/draw"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/system/render"
)

// evictAfterFrames is how long the GPU keeps a texture that is no longer drawn.
const evictAfterFrames = 3600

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

// upload returns the GPU's copy of a texture. It sends the pixels only if the texture is new, resized or changed.
func (t *textureCache) upload(texture *render.Texture) *ebiten.Image {
	c := t.entries[texture]
	reallocate := c == nil || c.image.Bounds() != texture.Image.Rect
	if reallocate {
		if c != nil {
			c.image.Deallocate()
		}
		// A texture is an atlas already, so Unmanaged keeps it out of Ebitengine's own atlas.
		c = &gpuTexture{image: ebiten.NewImageWithOptions(texture.Image.Rect, &ebiten.NewImageOptions{Unmanaged: true})}
		t.entries[texture] = c
	}
	if reallocate || c.version != texture.Version {
		c.image.WritePixels(contiguousPixels(texture.Image))
	}
	c.version, c.lastUsed = texture.Version, t.frame
	return c.image
}

// checkTextureSizes refuses a texture with a side beyond the GPU's limit, at which Ebitengine would panic.
func checkTextureSizes(list *render.List, limit int) error {
	for i := range list.Batches {
		if t := list.Batches[i].Texture; t != nil && t.Image != nil && max(t.Image.Rect.Dx(), t.Image.Rect.Dy()) > limit {
			return fmt.Errorf("window: a picture needs a texture of %d by %d pixels, and this GPU's limit is %d a side", t.Image.Rect.Dx(), t.Image.Rect.Dy(), limit)
		}
	}
	return nil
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

// endFrame evicts the textures that the game has freed, or has not drawn for evictAfterFrames.
func (t *textureCache) endFrame() {
	t.frame++
	for texture, c := range t.entries {
		if freed := texture.Image == nil; freed || t.frame-c.lastUsed > evictAfterFrames {
			c.image.Deallocate()
			delete(t.entries, texture)
		}
	}
}
