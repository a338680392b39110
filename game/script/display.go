package script

import (
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"path"
	"strings"

	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

// What scripts draw: the display's settings, the screenshot step, and the expectation of a pixel.

const (
	maxScreenSide = 4096
	maxPictures   = 10_000 // screenshots and expected pixels in one script
)

// readDisplay applies the settings under the key "display".
func (l *loader) readDisplay(n yamlform.Node) error {
	d := render.DisplayOf(l.game.World())
	keys := struct {
		Resolution   yamlform.Node
		Filter       yamlform.Name
		Clear        render.Color
		PixelPerfect bool
	}{Clear: d.Clear, PixelPerfect: d.PixelPerfect}
	err := l.decoder.Decode(n, &keys)
	d.Clear, d.PixelPerfect = keys.Clear, keys.PixelPerfect
	if err == nil && keys.Filter.Given() {
		d.Filter, err = catalog.LookUp(map[string]render.Filter{"nearest": render.Nearest, "linear": render.Linear}, "filter", keys.Filter.Node)
	}
	if r := keys.Resolution; err == nil && r.Given() {
		var size [2]int
		if l.decoder.Decode(r, &size) != nil || min(size[0], size[1]) < 1 || max(size[0], size[1]) > maxScreenSide {
			return r.Errorf("resolution: want a width and a height from 1 to %d, got %v", maxScreenSide, r)
		}
		d.Resolution = image.Pt(size[0], size[1])
	}
	return err
}

// withPicture returns an action that draws the game and calls f with the picture. The events of that frame are not counted.
func (l *loader) withPicture(n yamlform.Node, f func(*image.RGBA) error) (action, error) {
	if l.totalPictures++; l.totalPictures > maxPictures {
		return nil, n.Errorf("the script draws more than the limit of %d pictures", maxPictures)
	}
	return func() error {
		return l.events.uncounted(func() error {
			img, err := raster.Screenshot(l.game)
			if err != nil {
				return err
			}
			return f(img)
		})
	}, nil
}

func readScreenshot(l *loader, n yamlform.Node) (action, error) {
	name, err := n.Name()
	if name = path.Clean(name); err != nil || !fs.ValidPath(name) || strings.ContainsAny(name, `\:`) || !strings.EqualFold(path.Ext(name), ".png") {
		return nil, n.Errorf("want the path of a .png file inside the script's folder, with forward slashes, got %v", n)
	}
	return l.withPicture(n, func(img *image.RGBA) error { return l.takeScreenshot(name, img) })
}

func (x *expectation) readPixel() (action, error) {
	at, want := image.Pt(x.want.pixel[0], x.want.pixel[1]), x.want.color
	return x.withPicture(x.Pixel, func(img *image.RGBA) error {
		if !at.In(img.Rect) {
			return fmt.Errorf("pixel %v is not on the screen of %d by %d", x.Pixel, img.Rect.Dx(), img.Rect.Dy())
		}
		got := img.RGBAAt(at.X, at.Y)
		if float64(raster.Distance(got, color.RGBAModel.Convert(want).(color.RGBA))) <= x.tolerance {
			return nil
		}
		format := x.entities.codec.Format
		return x.unmet(x.Color, "pixel %v: expected %s, actual %s", x.Pixel, format(want), format(color.NRGBAModel.Convert(got)))
	})
}
