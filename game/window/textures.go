package window

import (
	"fmt"
	"image"
	"image/draw"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/system/render"
)

// keptFrames is how long the GPU keeps a texture that is no longer drawn.
const keptFrames = 3600

// textures holds the GPU's copies of a game's textures.
type textures struct {
	copies map[*render.Texture]*gpuCopy
	frame  uint64
}

type gpuCopy struct {
	image         *ebiten.Image
	version, used uint64
}

// image returns the copy of a texture, brought up to date.
func (t *textures) image(texture *render.Texture) *ebiten.Image {
	c := t.copies[texture]
	stale := c == nil || c.version != texture.Version
	if c == nil || c.image.Bounds() != texture.Image.Rect {
		if c != nil {
			c.image.Deallocate()
		}
		// A texture is an atlas already, so it stays off Ebitengine's.
		c, stale = &gpuCopy{image: ebiten.NewImageWithOptions(texture.Image.Rect, &ebiten.NewImageOptions{Unmanaged: true})}, true
		if t.copies == nil {
			t.copies = map[*render.Texture]*gpuCopy{}
		}
		t.copies[texture] = c
	}
	if stale {
		c.image.WritePixels(packed(texture.Image))
	}
	c.version, c.used = texture.Version, t.frame
	return c.image
}

// checkTextures refuses a texture with a side beyond the GPU's limit, at which Ebitengine would panic.
func checkTextures(list *render.List, limit int) error {
	for i := range list.Batches {
		if t := list.Batches[i].Texture; t != nil && t.Image != nil && max(t.Image.Rect.Dx(), t.Image.Rect.Dy()) > limit {
			return fmt.Errorf("window: a picture needs a texture of %d by %d pixels, and this GPU's limit is %d a side", t.Image.Rect.Dx(), t.Image.Rect.Dy(), limit)
		}
	}
	return nil
}

// packed returns an image's pixels with no gaps between the rows.
func packed(img *image.RGBA) []byte {
	if img.Stride == 4*img.Rect.Dx() {
		return img.Pix[:img.Stride*img.Rect.Dy()]
	}
	tight := image.NewRGBA(img.Rect)
	draw.Draw(tight, img.Rect, img, img.Rect.Min, draw.Src)
	return tight.Pix
}

func (t *textures) endFrame() {
	t.frame++
	for texture, c := range t.copies {
		if freed := texture.Image == nil; freed || t.frame-c.used > keptFrames {
			c.image.Deallocate()
			delete(t.copies, texture)
		}
	}
}
