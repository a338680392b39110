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

const (
	maxScreenSide = 4096
	maxPictures   = 10_000 // screenshots and expected pixels in one script
)

// readDisplay applies the settings under the key display.
func (p *player) readDisplay(n yamlform.Node) error {
	d := render.DisplayOf(p.game.World())
	arg := struct {
		Resolution   yamlform.Node
		Filter       yamlform.Name
		Clear        render.Color
		PixelPerfect bool
	}{Clear: d.Clear, PixelPerfect: d.PixelPerfect}
	err := p.checker.Decode(n, &arg)
	d.Clear, d.PixelPerfect = arg.Clear, arg.PixelPerfect
	if err == nil && arg.Filter.Given() {
		d.Filter, err = catalog.LookUp(map[string]render.Filter{"nearest": render.Nearest, "linear": render.Linear}, "filter", arg.Filter.Node)
	}
	if r := arg.Resolution; err == nil && r.Given() {
		var size [2]int
		if p.checker.Decode(r, &size) != nil || min(size[0], size[1]) < 1 || max(size[0], size[1]) > maxScreenSide {
			return r.Errorf("resolution: want a width and a height from 1 to %d, got %v", maxScreenSide, r)
		}
		d.Resolution = image.Pt(size[0], size[1])
	}
	return err
}

// withPicture is the action that draws the game, in a frame that the script's counts leave out.
func (p *player) withPicture(n yamlform.Node, look func(*image.RGBA) error) (action, error) {
	if p.pictures++; p.pictures > maxPictures {
		return nil, n.Errorf("the script draws more than the limit of %d pictures", maxPictures)
	}
	return func() error {
		return p.counts.without(func() error {
			img, err := raster.Screenshot(p.game)
			if err != nil {
				return err
			}
			return look(img)
		})
	}, nil
}

func readScreenshot(p *player, n yamlform.Node) (action, error) {
	name, err := n.Name()
	if name = path.Clean(name); err != nil || !fs.ValidPath(name) || strings.ContainsAny(name, `\:`) || !strings.EqualFold(path.Ext(name), ".png") {
		return nil, n.Errorf("want the path of a .png file inside the script's folder, with forward slashes, got %v", n)
	}
	return p.withPicture(n, func(img *image.RGBA) error { return p.screenshot(name, img) })
}

func (x *expectation) readPixel() (action, error) {
	var at [2]int
	var want color.NRGBA
	if err := x.checker.Decode(x.Pixel, &at); err != nil {
		return nil, yamlform.Within("pixel", err)
	}
	if err := x.checker.Decode(x.Color, &want); err != nil {
		return nil, yamlform.Within("color", err)
	}
	return x.withPicture(x.Pixel, func(img *image.RGBA) error {
		if !image.Pt(at[0], at[1]).In(img.Rect) {
			return fmt.Errorf("pixel %v is not on the screen of %d by %d", x.Pixel, img.Rect.Dx(), img.Rect.Dy())
		}
		got, expected := img.RGBAAt(at[0], at[1]), color.RGBAModel.Convert(want).(color.RGBA)
		if float64(raster.Distance(got, expected)) <= x.within {
			return nil
		}
		actual := x.codec.Format(color.NRGBAModel.Convert(got))
		return x.at(x.Color, unmet(fmt.Sprintf("pixel %v: expected %s, actual %s", x.Pixel, x.codec.Format(want), actual)))
	})
}
