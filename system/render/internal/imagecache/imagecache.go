// Package imagecache resolves the ways in which components name a picture (a file, a region of one, a frame
// of a grid, or a frame of a sheet file) to a place in a texture. [asset.Library] does the loading and packing.
// A [displaylist.Picture] that it returns stays good for as long as the [Cache] is in use.
package imagecache

import (
	"fmt"
	"hash/maphash"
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

	// Tolerate is given the error of a file that cannot be loaded, and reports whether a placeholder is to stand in for the file.
	Tolerate func(error) bool

	checkerboard displaylist.Picture // see placeholder
	standIn      displaylist.Picture // the latest result of placeholder
	sheets       sheetFiles

	// recent is a direct-mapped cache of what Region and Frame have returned. A sprite is resolved
	// again whenever it may have changed, often in every frame, and the library needs several map look-ups.
	recent [1 << recentBits]recentPicture

	lastName string // the latest file name, and its hash; sprites that are stored together mostly share an image
	lastHash uint64
	seed     maphash.Seed
}

// recentBits is the base 2 logarithm of the length of Cache.recent.
const recentBits = 9

// recentPicture is a picture and the arguments that led to it.
type recentPicture struct {
	name    string
	region  renderdata.Region
	sheet   renderdata.SpriteSheet
	source  pictureSource
	picture displaylist.Picture
}

// pictureSource says which method filled a recentPicture. The zero value marks an empty entry.
type pictureSource uint8

const (
	fromRegion pictureSource = iota + 1
	fromFrame
)

// New returns a cache that reads from files.
func New(files fs.FS, tolerate func(error) bool) *Cache {
	library, seed := asset.New(files), maphash.MakeSeed()
	return &Cache{
		Library: library, White: displaylist.PictureOf(library.White()), Tolerate: tolerate,
		sheets: newSheetFiles(files, library), seed: seed, lastHash: maphash.String(seed, ""),
	}
}

// Sprite returns what a sprite shows. The sheet is nil for one that has none.
func (c *Cache) Sprite(s *renderdata.Sprite, sheet *renderdata.SpriteSheet) (displaylist.Picture, error) {
	pic, err := c.sprite(s, sheet)
	return *pic, err
}

// TrimmedSprite is [Cache.Sprite] for a caller that can place a trimmed picture, which takes less room in the atlas and
// fewer pixels to draw. The trim is nil for a picture that is not trimmed. The picture is never nil, and is good until the next call.
//
// It runs for every changed sprite in every frame. It and the methods that it calls return
// pointers because copying a Picture out of each call takes longer than finding the picture.
func (c *Cache) TrimmedSprite(s *renderdata.Sprite, sheet *renderdata.SpriteSheet) (*displaylist.Picture, *renderdata.Trim, error) {
	if !s.Region.IsSet() && !hasGrid(sheet) {
		if ref := c.sheets.lookUp(s.Image); ref != nil {
			if f, err := ref.frame(sheet); err == nil { // c.sprite finds any error again, and chooses a placeholder
				return &f.trimmed, f.trim, nil
			}
		}
	}
	pic, err := c.sprite(s, sheet)
	return pic, nil, err
}

// Region returns a region of an image. An unset region is all of the image, and an empty one gives the zero Picture.
func (c *Cache) Region(name string, r renderdata.Region) (displaylist.Picture, error) {
	pic, err := c.region(name, r)
	return *pic, err
}

// Frame returns one frame of a grid that is laid over a region of an image.
func (c *Cache) Frame(name string, r renderdata.Region, sheet *renderdata.SpriteSheet) (displaylist.Picture, error) {
	pic, err := c.frame(name, r, sheet)
	return *pic, err
}

func (c *Cache) sprite(s *renderdata.Sprite, sheet *renderdata.SpriteSheet) (*displaylist.Picture, error) {
	switch {
	case s.Image == "":
		return &c.White, nil
	case sheet != nil:
		return c.frame(s.Image, s.Region, sheet)
	default:
		return c.region(s.Image, s.Region)
	}
}

func (c *Cache) region(name string, r renderdata.Region) (*displaylist.Picture, error) {
	e := c.entry(name, r, 0)
	if e.source != fromRegion || e.name != name || e.region != r {
		pic, err := c.loadRegion(name, r)
		if err != nil {
			_, _, width, height := r.Rect()
			return c.placeholder(name, width, height, err)
		}
		*e = recentPicture{name: name, region: r, source: fromRegion, picture: pic}
	}
	return &e.picture, nil
}

func (c *Cache) frame(name string, r renderdata.Region, sheet *renderdata.SpriteSheet) (*displaylist.Picture, error) {
	e := c.entry(name, r, 1+sheet.Frame)
	if e.source != fromFrame || e.name != name || e.region != r || e.sheet.Frame != sheet.Frame || e.sheet.Grid != sheet.Grid {
		pic, err := c.loadFrame(name, r, *sheet)
		if err != nil {
			return c.placeholder(name, sheet.Grid.Width, sheet.Grid.Height, err)
		}
		*e = recentPicture{name, r, *sheet, fromFrame, pic}
	}
	return &e.picture, nil
}

// entry returns the place in c.recent for a numbered part of a region. Consecutive parts get different places.
func (c *Cache) entry(name string, r renderdata.Region, part int) *recentPicture {
	if name != c.lastName {
		c.lastName, c.lastHash = name, maphash.String(c.seed, name)
	}
	x, y, _, _ := r.Rect()
	hash := (c.lastHash + uint64(x) + uint64(y)<<20) * 0x9e3779b97f4a7c15 >> (64 - recentBits)
	return &c.recent[(hash+uint64(part))%(1<<recentBits)]
}

func (c *Cache) loadRegion(name string, r renderdata.Region) (displaylist.Picture, error) {
	if ref := c.sheets.lookUp(name); ref != nil {
		return ref.part(r, nil)
	}
	if r.IsSet() {
		return c.crop(name, r, asset.FreeRect)
	}
	packed, err := c.Library.Image(name)
	return displaylist.PictureOf(packed), err
}

func (c *Cache) loadFrame(name string, r renderdata.Region, sheet renderdata.SpriteSheet) (displaylist.Picture, error) {
	if ref := c.sheets.lookUp(name); ref != nil {
		return ref.part(r, &sheet)
	}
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
	if _, _, width, height := r.Rect(); min(width, height) == 0 {
		_, err := c.Library.Size(name) // a missing file is an error all the same
		return displaylist.Picture{}, err
	}
	packed, err := c.Library.SubImage(name, rectangleOf(r), use)
	return displaylist.PictureOf(packed), err
}

func rectangleOf(r renderdata.Region) image.Rectangle {
	x, y, width, height := r.Rect()
	corner := image.Pt(int(x), int(y))
	return image.Rectangle{corner, corner.Add(image.Pt(int(width), int(height)))}
}
