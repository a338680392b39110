package imagecache

import (
	"image"
	"image/color"

	"github.com/diorama/diorama/system/render/internal/displaylist"
)

// The lengths of the checkerboard that stands in for a missing image, in pixels.
const (
	checkerboardSide = 256
	checkerSide      = 8
	unknownSide      = 32 // of the part that is shown when nothing says how large the image was
)

// placeholder is called when resolving a picture of a file has failed with err. If the file itself cannot be loaded,
// and that is tolerated, it returns a magenta checkerboard of the given size, where 0 is unknown.
// Otherwise it returns the zero Picture and err.
func (c *Cache) placeholder(name string, width, height int32, err error) (*displaylist.Picture, error) {
	if loadErr := c.loadError(name); loadErr == nil || !c.Tolerate(loadErr) {
		c.standIn = displaylist.Picture{}
		return &c.standIn, err
	}
	if c.checkerboard.Texture == nil {
		c.checkerboard = displaylist.PictureOf(c.Library.Add(newCheckerboard()))
	}
	if width < 1 || height < 1 {
		width, height = unknownSide, unknownSide
	}
	c.standIn = c.checkerboard
	pic := &c.standIn
	pic.U1, pic.V1 = pic.U0+uint16(min(width, checkerboardSide)), pic.V0+uint16(min(height, checkerboardSide))
	return pic, nil
}

// loadError returns the error of an image that cannot be loaded, or that of a sheet file or its image.
func (c *Cache) loadError(name string) error {
	if ref := c.sheets.lookUp(name); ref != nil {
		return ref.file.err
	}
	_, err := c.Library.Size(name)
	return err
}

func newCheckerboard() *image.RGBA {
	colors := [2]color.RGBA{{R: 255, B: 255, A: 255}, {A: 255}}
	pixels := image.NewRGBA(image.Rect(0, 0, checkerboardSide, checkerboardSide))
	for y := range checkerboardSide {
		for x := range checkerboardSide {
			pixels.SetRGBA(x, y, colors[(x/checkerSide+y/checkerSide)%2])
		}
	}
	return pixels
}

// IsPlaceholder reports whether a picture stands in for a file that could not be loaded.
func (c *Cache) IsPlaceholder(p *displaylist.Picture) bool {
	return p.Texture == c.checkerboard.Texture && p.U0 == c.checkerboard.U0 && p.V0 == c.checkerboard.V0
}
