// Package asset loads images and fonts from a file system, once each, and packs what is
// drawn of them into texture atlases, so that a back end draws many sprites in one call.
//
//   - [Library] is the entry point. It returns a [Picture], which is a rectangle of an atlas [Page].
//   - An image's picture never moves, and lasts as long as the library.
//   - A [Font] shapes a run of text into glyphs. Parsing and shaping are done by github.com/go-text/typesetting.
//   - A [Glyph] is rasterised from a [Font] on demand, onto pages that hold only glyphs. Those
//     pages are compacted between frames, so a glyph's picture lasts only until [Library.NextFrame].
//   - [FrameCache] decides which glyphs to keep. The renderer uses one for text layouts too.
//
// Nothing here is safe for concurrent use.
package asset

import (
	"fmt"
	"image"
	"io/fs"
	"path"

	"golang.org/x/image/vector"
)

// The budget for an image's separately packed sub-images, with their borders, is
// budgetFactor times its own area plus budgetExtra pixels. Each [SubImageUse] has that much.
const (
	budgetFactor = 4
	budgetExtra  = 512 * 512
)

// Library holds the images and fonts of one game. It remembers a file that it could not load, too.
type Library struct {
	files  fs.FS
	atlas  atlas
	images map[string]loaded[*sourceImage]
	fonts  map[string]loaded[*Font]
	white  Picture

	fontCount uint64 // of the fonts made so far, instances of variable fonts included

	// GlyphEvictions counts the times that NextFrame has freed the pages of glyphs.
	GlyphEvictions uint64

	glyphs     FrameCache[glyphKey, Glyph] // those that recent frames used
	glyphAtlas atlas                       // apart from the images, so that its pages can be freed
	raster     vector.Rasterizer
	// recentGlyphs is a direct-mapped cache in front of the map in glyphs, which is slow to search for every glyph
	// of every frame. It is nil until a glyph is asked for, and again after an eviction.
	recentGlyphs *[1 << recentGlyphBits]*cacheEntry[glyphKey, Glyph]
}

// loaded is the outcome of loading a file.
type loaded[T any] struct {
	value T
	err   error
}

// sourceImage is a loaded image file, with the pictures that have been packed from it.
type sourceImage struct {
	bounds     image.Rectangle
	decoded    *image.RGBA // nil once the whole image is packed, since its page then has the pixels
	whole      Picture
	subImages  map[image.Rectangle]Picture
	packedArea [2]int // of the subImages, by SubImageUse
}

// SubImageUse says what a sub-image is for. Each use has its own budget, so that a
// rectangle which slides across an image cannot use up the room for the cells of its grid.
type SubImageUse uint8

// The uses.
const (
	// FreeRect is any rectangle, which may be another in each frame.
	FreeRect SubImageUse = iota
	// GridCell is a cell of a sprite sheet or a tileset.
	GridCell
)

// New returns a library that reads from files.
func New(files fs.FS) *Library {
	l := &Library{files: files, atlas: atlas{side: PageSide}, images: map[string]loaded[*sourceImage]{}, fonts: map[string]loaded[*Font]{}}
	l.glyphAtlas.side = glyphPageSide
	l.white = l.atlas.add(&image.RGBA{Pix: []byte{255, 255, 255, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)})
	return l
}

// loadOnce loads a file, unless that has been tried under any spelling of its name.
func loadOnce[T any](tried map[string]loaded[T], name string, load func(file string) (T, error)) (T, error) {
	l, known := tried[name]
	if !known {
		if file := path.Clean(name); file != name && name != "" { // the empty name is the built-in font
			l.value, l.err = loadOnce(tried, file, load)
		} else {
			l.value, l.err = load(name)
		}
		tried[name] = l
	}
	return l.value, l.err
}

func (l *Library) loadImage(name string) (*sourceImage, error) {
	return loadOnce(l.images, name, func(file string) (*sourceImage, error) {
		pixels, err := ReadImage(l.files, file)
		if err != nil {
			return nil, err
		}
		return &sourceImage{bounds: pixels.Rect, decoded: pixels, subImages: map[image.Rectangle]Picture{}}, nil
	})
}

// Size returns an image's width and height. It loads the image, and packs nothing.
func (l *Library) Size(name string) (image.Point, error) {
	s, err := l.loadImage(name)
	if err != nil {
		return image.Point{}, err
	}
	return s.bounds.Size(), nil
}

// Image returns the place of a whole image.
func (l *Library) Image(name string) (Picture, error) {
	s, err := l.loadImage(name)
	if err != nil {
		return Picture{}, err
	}
	return l.viewOfWhole(s, s.bounds), nil
}

// viewOfWhole packs the whole image if need be, and returns a rectangle of it.
func (l *Library) viewOfWhole(s *sourceImage, r image.Rectangle) Picture {
	if s.decoded != nil {
		s.whole, s.decoded = l.atlas.add(s.decoded), nil
	}
	return Picture{s.whole.Page, r.Add(s.whole.Rect.Min)}
}

// SubImage returns the place of a rectangle of an image. It packs a copy with a border of its own, so that the
// neighbouring pixels do not bleed in. Once the image's budget for that use is spent, it returns a rectangle
// of the whole image instead. That bounds memory when the rectangle differs in every frame.
func (l *Library) SubImage(name string, r image.Rectangle, use SubImageUse) (Picture, error) {
	s, err := l.loadImage(name)
	if err != nil {
		return Picture{}, err
	}
	if pic, packed := s.subImages[r]; packed {
		return pic, nil
	}
	if r.Empty() || !r.In(s.bounds) {
		return Picture{}, fmt.Errorf("image %q: the part %v is empty or not inside its %d by %d pixels", name, r, s.bounds.Dx(), s.bounds.Dy())
	}
	area := (r.Dx() + 2*border) * (r.Dy() + 2*border)
	if r == s.bounds || s.packedArea[use]+area-budgetExtra > budgetFactor*s.bounds.Dx()*s.bounds.Dy() {
		return l.viewOfWhole(s, r), nil
	}
	pixels, from := s.decoded, r
	if pixels == nil {
		pixels, from = s.whole.Page.Image, l.viewOfWhole(s, r).Rect
	}
	s.packedArea[use] += area
	s.subImages[r] = l.atlas.add(pixels.SubImage(from).(*image.RGBA))
	return s.subImages[r], nil
}

// Add packs pixels that came from no file. They must not be empty.
func (l *Library) Add(pixels *image.RGBA) Picture { return l.atlas.add(pixels) }

// White returns one opaque white pixel on the first page, for plain colours.
func (l *Library) White() Picture { return l.white }
