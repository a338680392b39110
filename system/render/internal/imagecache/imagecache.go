// Package imagecache resolves the ways in which components name a picture (a file, a region of one, or
// a frame of a grid) to a place in a texture. [asset.Library] does the loading and packing.
// A [displaylist.Picture] that it returns stays good for as long as the [Cache] is in use.
package imagecache

import (
	"fmt"
	"image"
	"io/fs"

	"github.com/diorama/diorama/internal/asset"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/displaylist"
)

// Cache has the pictures of one display. It loads each file on its first use.
type Cache struct {
	Library *asset.Library
	// White is one opaque white pixel, which a tint turns into any plain colour.
	White displaylist.Picture

	whole map[string]displaylist.Picture // by file name; spares a look-up in the library each time a changed sprite is extracted
}

// New returns a cache that reads from files.
func New(files fs.FS) *Cache {
	library := asset.New(files)
	return &Cache{library, displaylist.PictureOf(library.White()), map[string]displaylist.Picture{}}
}

// Region returns a region of an image. An unset region is all of the image, and an empty one gives the zero Picture.
func (c *Cache) Region(name string, r renderdata.Region) (displaylist.Picture, error) {
	if r.IsSet() {
		return c.crop(name, r, asset.FreeRect)
	}
	if pic, ok := c.whole[name]; ok {
		return pic, nil
	}
	packed, err := c.Library.Image(name)
	if err == nil {
		c.whole[name] = displaylist.PictureOf(packed)
	}
	return c.whole[name], err
}

// Frame returns one frame of a grid that is laid over a region of an image.
func (c *Cache) Frame(name string, r renderdata.Region, sheet renderdata.SpriteSheet) (displaylist.Picture, error) {
	if !r.IsSet() {
		size, err := c.Library.Size(name)
		if err != nil {
			return displaylist.Picture{}, err
		}
		r = renderdata.Crop(0, 0, int32(size.X), int32(size.Y))
	}
	cell, err := gridCell(r, sheet)
	if err != nil {
		return displaylist.Picture{}, fmt.Errorf("image %q: %w", name, err)
	}
	return c.crop(name, cell, asset.GridCell)
}

// gridCell returns the rectangle of a sheet's frame, for a grid that is laid over r. If r is empty, so is the result.
func gridCell(r renderdata.Region, sheet renderdata.SpriteSheet) (renderdata.Region, error) {
	x, y, width, height := r.Rect()
	if err := sheet.Validate(); err != nil || min(width, height) == 0 {
		return r, err
	}
	g, frame := sheet.Grid, int64(sheet.Frame)
	margin, spacing := int64(g.Margin), int64(g.Spacing)
	stepX, stepY := int64(g.Width)+spacing, int64(g.Height)+spacing
	columns, rows := int64(g.Columns), max(0, (int64(height)-margin+spacing)/stepY)
	if columns == 0 {
		columns = max(0, (int64(width)-margin+spacing)/stepX)
	}
	if frame >= columns*rows {
		return r, fmt.Errorf("%w: there is no frame %d among its %d", renderdata.ErrInvalid, frame, columns*rows)
	}
	return renderdata.Crop(x+int32(margin+frame%columns*stepX), y+int32(margin+frame/columns*stepY), g.Width, g.Height), nil
}

// crop returns the picture of a region of a file. The region must be set.
func (c *Cache) crop(name string, r renderdata.Region, use asset.SubImageUse) (displaylist.Picture, error) {
	x, y, width, height := r.Rect()
	if min(width, height) == 0 {
		_, err := c.Library.Size(name) // a missing file is an error all the same
		return displaylist.Picture{}, err
	}
	corner := image.Pt(int(x), int(y))
	packed, err := c.Library.SubImage(name, image.Rectangle{corner, corner.Add(image.Pt(int(width), int(height)))}, use)
	return displaylist.PictureOf(packed), err
}
