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
// # Cost
//
// Time is proportional to the pixels covered. Whatever lies off the screen is skipped.
package raster

import (
	"image"

	"github.com/diorama/diorama/system/render"
)

// Canvas draws one frame after another into the same memory. The zero value is ready to use.
type Canvas struct {
	image   *image.RGBA
	texture *image.RGBA // of the batch being drawn
	linear  bool        // that batch has the linear filter

	// Scratch buffers, each as long as the image is wide.
	colors  []pixel        // of one span, before they are blended
	columns []int32        // for each pixel across an axis-aligned quad, where it samples a row of the texture
	rows    [2]filteredRow // the latest even and odd texture rows that blitLinear has filtered
}

// Draw draws a list. The image is valid until the canvas draws again.
// A quad or triangle with a coordinate that is not finite is left out.
// It panics if the list's size fails [render.CheckScreen]. A list from a [render.Display] always passes.
func (c *Canvas) Draw(list *render.List) *image.RGBA {
	bounds := image.Rect(0, 0, max(list.Width, 0), max(list.Height, 0))
	if c.image == nil || c.image.Rect != bounds {
		if err := render.CheckScreen(bounds.Max); err != nil {
			panic(err) // unlike running out of memory, this can be recovered from
		}
		width := bounds.Dx()
		*c = Canvas{image: image.NewRGBA(bounds), colors: make([]pixel, width), columns: make([]int32, width)}
		c.rows[0].colors, c.rows[1].colors = make([]lanes, width), make([]lanes, width)
	}
	setPixels(c.image.Pix, pixelOf(list.Clear))
	for _, b := range list.Batches {
		if b.Texture == nil || b.Texture.Image == nil || b.Texture.Image.Rect.Empty() {
			continue
		}
		c.texture, c.linear = b.Texture.Image, b.Filter == render.Linear
		for i := range b.Quads {
			c.drawQuad(&b.Quads[i])
		}
		for v := b.Triangles; len(v) >= 3; v = v[3:] {
			c.drawTriangle(v[:3])
		}
	}
	c.texture = nil
	return c.image
}

// span returns the bytes of the pixels [left, right) of row y.
func (c *Canvas) span(y, left, right int) []byte {
	return c.image.Pix[y*c.image.Stride:][4*left : 4*right]
}
