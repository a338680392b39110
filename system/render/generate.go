package render

import (
	"fmt"
	"image"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/system/render/internal/displaylist"
)

// Generate returns a picture that code paints, for a [Pen] to draw. It calls paint only the first
// time for each key, and keeps a copy of the pixels until the display is given other Assets, so keys must be few.
func (d *Display) Generate(key string, paint func() *image.RGBA) (Picture, error) {
	pic, known := d.generated[key]
	if known {
		return pic, nil
	}
	pixels := paint()
	if pixels == nil || pixels.Rect.Empty() || max(pixels.Rect.Dx(), pixels.Rect.Dy()) > asset.MaxSide {
		return pic, fmt.Errorf("%w: the picture %q must be from 1 to %d pixels a side", ErrInvalid, key, asset.MaxSide)
	}
	if d.generated == nil {
		d.generated = map[string]Picture{}
	}
	d.generated[key] = displaylist.PictureOf(d.imageCache().Library.Add(pixels))
	return d.generated[key], nil
}
