// Package asset loads images and fonts from a file system, once each, and packs
// what is drawn of them onto a few large pages, so that a back end draws many
// sprites in one call. Nothing here is safe for concurrent use.
package asset

import (
	"fmt"
	"image"
	"io/fs"
	"path"
)

// An image's parts, with their borders, may take partsPerImage times its area and spareArea more. So may its cells.
const (
	partsPerImage = 4
	spareArea     = 512 * 512
)

// Library holds the images and fonts of one game. It remembers a file that it could not load, too.
type Library struct {
	files  fs.FS
	atlas  atlas
	images map[string]loaded[*source]
	fonts  map[string]loaded[*Font]
	glyphs glyphs
	white  Picture
}

type loaded[T any] struct {
	value T
	err   error
}

// source is an image, with what has been packed of it.
type source struct {
	bounds  image.Rectangle
	decoded *image.RGBA // nil once whole is packed
	whole   Picture
	parts   map[image.Rectangle]Picture
	taken   [2]int // the area of its parts, by SubImageUse
}

// SubImageUse says how a part of an image was chosen.
type SubImageUse uint8

// The cuts.
const (
	// FreeRect is any rectangle, which may be another in each frame.
	FreeRect SubImageUse = iota
	// GridCell is one of a grid.
	GridCell
)

// New returns a library that reads from files.
func New(files fs.FS) *Library {
	l := &Library{files: files, atlas: atlas{side: PageSide}, images: map[string]loaded[*source]{}, fonts: map[string]loaded[*Font]{}}
	l.glyphs.atlas.side = glyphPageSide
	l.white = l.atlas.add(&image.RGBA{Pix: []byte{255, 255, 255, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)})
	return l
}

// once loads a file, unless that has been tried under any spelling of its name.
func once[T any](tried map[string]loaded[T], name string, load func(file string) (T, error)) (T, error) {
	l, known := tried[name]
	if known {
		return l.value, l.err
	}
	file := name
	if name != "" {
		file = path.Clean(name)
	}
	if l, known = tried[file]; !known {
		l.value, l.err = load(file)
	}
	tried[name], tried[file] = l, l
	return l.value, l.err
}

func (l *Library) source(name string) (*source, error) {
	return once(l.images, name, func(file string) (*source, error) {
		pixels, err := ReadImage(l.files, file)
		if err != nil {
			return nil, err
		}
		return &source{bounds: pixels.Rect, decoded: pixels, parts: map[image.Rectangle]Picture{}}, nil
	})
}

// Size returns an image's width and height. It loads the image, and packs nothing.
func (l *Library) Size(name string) (image.Point, error) {
	s, err := l.source(name)
	if err != nil {
		return image.Point{}, err
	}
	return s.bounds.Size(), nil
}

// Image returns the place of a whole image.
func (l *Library) Image(name string) (Picture, error) {
	s, err := l.source(name)
	if err != nil {
		return Picture{}, err
	}
	return l.window(s, s.bounds), nil
}

// window packs the whole image if need be, and returns a rectangle of it.
func (l *Library) window(s *source, r image.Rectangle) Picture {
	if s.decoded != nil {
		s.whole, s.decoded = l.atlas.add(s.decoded), nil
	}
	return Picture{s.whole.Page, r.Add(s.whole.Rect.Min)}
}

// SubImage returns the place of a part of an image, such as a cell of a sheet, packed
// with a border of its own. Memory stays bounded when the part slides from frame to
// frame: once an image's parts of one cut cover it several times over, further ones of
// that cut are windows on the whole image, and their border is the image's neighbouring pixels.
func (l *Library) SubImage(name string, r image.Rectangle, cut SubImageUse) (Picture, error) {
	s, err := l.source(name)
	if err != nil {
		return Picture{}, err
	}
	if part, packed := s.parts[r]; packed {
		return part, nil
	}
	if r.Empty() || !r.In(s.bounds) {
		return Picture{}, fmt.Errorf("image %q: the part %v is empty or not inside its %d by %d pixels", name, r, s.bounds.Dx(), s.bounds.Dy())
	}
	area := (r.Dx() + 2*border) * (r.Dy() + 2*border)
	if r == s.bounds || s.taken[cut]+area-spareArea > partsPerImage*s.bounds.Dx()*s.bounds.Dy() {
		return l.window(s, r), nil
	}
	pixels, from := s.decoded, r
	if pixels == nil {
		pixels, from = s.whole.Page.Image, l.window(s, r).Rect
	}
	s.taken[cut] += area
	s.parts[r] = l.atlas.add(pixels.SubImage(from).(*image.RGBA))
	return s.parts[r], nil
}

// White returns one opaque white pixel on the first page, for plain colours.
func (l *Library) White() Picture { return l.white }
