// Package raster draws a game into an image in memory, for tests, servers and GIFs.
//
//	img, err := raster.Screenshot(g)
//
// [WritePNG] saves an image, and [GIF] records several. The size, the assets and
// the background are the settings of the game's [render.Display].
//
// # The same picture everywhere
//
// It follows a GPU's rules, so a window shows the same: a pixel is drawn if its
// centre is covered, a centre on an edge belongs to the shape below or to the
// right (the top-left rule), vertices are rounded to 1/256 of a pixel, and alpha is premultiplied.
// The same display list gives the same bytes on every processor.
//
// A shader needs a GPU, so a batch that has one is drawn without it. [Canvas.SkippedShaders] names them, and [Screenshot] logs each once.
//
// # Cost
//
// Time is proportional to the pixels covered. Whatever lies off the screen is skipped.
package raster

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"slices"

	"github.com/diorama/diorama/system/render"
)

// Canvas draws one frame after another into the same memory. The zero value is ready to use.
type Canvas struct {
	screen  *image.RGBA
	targets map[*render.Texture]*image.RGBA // the render targets of the latest list
	skipped []string                        // see SkippedShaders
	painter painter
}

// Draw draws a list. The image is valid until the canvas draws again.
// A quad or triangle with a coordinate that is not finite is left out.
// It panics if the list's size fails [render.CheckScreen]. A list from a [render.Display] always passes.
func (c *Canvas) Draw(list *render.List) *image.RGBA {
	c.skipped = c.skipped[:0]
	maps.DeleteFunc(c.targets, func(t *render.Texture, _ *image.RGBA) bool {
		return !slices.ContainsFunc(list.Passes, func(p render.Pass) bool { return p.Target == t })
	})
	for _, p := range list.Passes {
		if c.targets == nil {
			c.targets = map[*render.Texture]*image.RGBA{}
		}
		c.targets[p.Target] = resized(c.targets[p.Target], p.Target.TargetSize)
		c.drawPass(c.targets[p.Target], p.Clear, p.Batches)
	}
	c.screen = resized(c.screen, image.Pt(list.Width, list.Height))
	c.drawPass(c.screen, list.Clear, list.Batches)
	return c.screen
}

// SkippedShaders returns the files of the shaders that the latest list was drawn without, since a shader needs a GPU.
func (c *Canvas) SkippedShaders() []string { return slices.Clone(c.skipped) }

// resized returns img if it has a size, and otherwise a new image that has.
func resized(img *image.RGBA, size image.Point) *image.RGBA {
	bounds := image.Rect(0, 0, max(size.X, 0), max(size.Y, 0))
	if img != nil && img.Rect == bounds {
		return img
	}
	if err := render.CheckScreen(bounds.Max); err != nil {
		panic(err) // unlike running out of memory, this can be recovered from
	}
	return image.NewRGBA(bounds)
}

func (c *Canvas) drawPass(target *image.RGBA, background color.RGBA, batches []render.Batch) {
	setPixels(target.Pix, pixelOf(background))
	for i := range batches {
		b, clip := &batches[i], target.Rect
		if b.Clip != (image.Rectangle{}) {
			clip = clip.Intersect(b.Clip)
		}
		if b.Shader != nil && !slices.Contains(c.skipped, b.Shader.File) {
			c.skipped = append(c.skipped, b.Shader.File)
		}
		switch {
		case b.Direct != nil:
			b.Direct.Draw(target.SubImage(clip).(*image.RGBA), b.Direct.ToScreen)
		case b.Texture != nil:
			c.painter.drawBatch(target, clip, cmp.Or(b.Texture.Image, c.targets[b.Texture]), b)
		}
	}
}
