package render

import (
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"reflect"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/system/render/internal/typeset"
)

// Picture is a place in an atlas. It is good for the life of the game.
type Picture struct {
	Texture        *Texture
	U0, V0, U1, V1 uint16
}

// Size returns the width and height in pixels.
func (p Picture) Size() mgl32.Vec2 { return mgl32.Vec2{float32(p.U1 - p.U0), float32(p.V1 - p.V0)} }

// quad draws the picture as the image of the unit square, whose origin is the top left corner.
func (p Picture) quad(m Affine, c color.RGBA) Quad {
	return Quad{m.X, m.Y, m.AX, m.AY, m.BX, m.BY, p.U0, p.V0, p.U1, p.V1, c}
}

func pictureOf(p asset.Picture) Picture {
	r := p.Rect
	return Picture{(*Texture)(p.Page), uint16(r.Min.X), uint16(r.Min.Y), uint16(r.Max.X), uint16(r.Max.Y)}
}

// gallery is a display's way to its pictures.
type gallery struct {
	assets  fs.FS // what the display's Assets were when the library was made
	library *asset.Library
	whole   map[string]Picture
}

func (d *Display) library() *asset.Library {
	if d.gallery.library == nil {
		d.gallery = gallery{d.Assets, asset.New(d.FS()), map[string]Picture{}}
	}
	return d.gallery.library
}

// noticeNewAssets forgets all that was loaded, if the display has been given other Assets since.
func (d *Display) noticeNewAssets() {
	if d.gallery.library == nil || sameFS(d.Assets, d.gallery.assets) {
		return
	}
	d.gallery, d.texts = gallery{}, typeset.Cache{}
	for _, p := range d.painters {
		p.stale = true
	}
}

// sameFS is a == b, which would panic for a map such as an fstest.MapFS. Other values that cannot be compared count as the same.
func sameFS(a, b fs.FS) bool {
	x, y := reflect.ValueOf(a), reflect.ValueOf(b)
	switch {
	case reflect.TypeOf(a) != reflect.TypeOf(b):
		return false
	case x.Kind() == reflect.Map:
		return x.Pointer() == y.Pointer()
	}
	return !x.Comparable() || a == b
}

func (d *Display) white() Picture { return pictureOf(d.library().White()) }

// Picture returns an image of the assets, and loads it if this is its first use.
func (d *Display) Picture(name string) (Picture, error) {
	if p, ok := d.gallery.whole[name]; ok {
		return p, nil
	}
	p, err := d.library().Image(name)
	if err != nil {
		return Picture{}, err
	}
	d.gallery.whole[name] = pictureOf(p)
	return pictureOf(p), nil
}

// Part is Picture for a region of the image. An unset Region is all of it,
// and an empty one gives the zero Picture, which draws nothing.
func (d *Display) Part(name string, r Region) (Picture, error) {
	switch _, _, width, height := r.Rect(); {
	case !r.IsSet():
		return d.Picture(name)
	case min(width, height) == 0:
		_, err := d.library().Size(name)
		return Picture{}, err
	}
	return d.cut(name, r, asset.Free)
}

func (d *Display) cut(name string, r Region, how asset.Cut) (Picture, error) {
	x, y, width, height := r.Rect()
	corner := image.Pt(int(x), int(y))
	p, err := d.library().Part(name, image.Rectangle{corner, corner.Add(image.Pt(int(width), int(height)))}, how)
	if err != nil {
		return Picture{}, err
	}
	return pictureOf(p), nil
}

// frameOf is Part for one frame of a grid that is laid over the region.
func (d *Display) frameOf(name string, r Region, g Grid, frame int) (Picture, error) {
	if !r.IsSet() {
		size, err := d.library().Size(name)
		if err != nil {
			return Picture{}, err
		}
		r = Crop(0, 0, int32(size.X), int32(size.Y))
	}
	if err := (SpriteSheet{Grid: g, Frame: frame}).Validate(); err != nil {
		return Picture{}, fmt.Errorf("image %q: %w", name, err)
	}
	x, y, width, height := r.Rect()
	if min(width, height) == 0 {
		return d.Part(name, r)
	}
	margin, spacing := int64(g.Margin), int64(g.Spacing)
	stepX, stepY := int64(g.Width)+spacing, int64(g.Height)+spacing
	columns, rows := int64(g.Columns), max(0, (int64(height)-margin+spacing)/stepY)
	if columns == 0 {
		columns = max(0, (int64(width)-margin+spacing)/stepX)
	}
	i := int64(frame)
	if i >= columns*rows {
		return Picture{}, fmt.Errorf("image %q: %w: there is no frame %d among its %d", name, ErrInvalid, frame, columns*rows)
	}
	return d.cut(name, Crop(x+int32(margin+i%columns*stepX), y+int32(margin+i/columns*stepY), g.Width, g.Height), asset.Cell)
}

// SpritePicture returns what a sprite shows. The sheet is nil for one that has none.
func (d *Display) SpritePicture(s *Sprite, sheet *SpriteSheet) (Picture, error) {
	switch {
	case s.Image == "":
		return d.white(), nil
	case sheet != nil:
		return d.frameOf(s.Image, s.Region, sheet.Grid, sheet.Frame)
	}
	return d.Part(s.Image, s.Region)
}
