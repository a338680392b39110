package render

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/asset/spritesheet"
	renderdata "github.com/diorama/diorama/internal/renderdata"
)

// The limits on a [SheetFile].
const (
	MaxSheetFrames = spritesheet.MaxFrames
	MaxSheetTags   = spritesheet.MaxTags
	// MaxSheetSteps limits the frames that all its clips show, each repeat counting again.
	MaxSheetSteps = spritesheet.MaxSteps
)

// SheetFile describes the JSON file that Aseprite or TexturePacker exports beside a packed image. [LoadSheetFile] returns one.
//
// A game need not load the file itself. It gives the path as the Image of a [Sprite], and the entity's [SpriteSheet] and
// [Animation] then use the file's frames and clips. Entities, snapshots and saves hold only the path. So the file is part of
// the game's rules, like its code: a game with no screen needs it too, though not its image, and a replay needs the same one.
type SheetFile struct{ sheet *spritesheet.Sheet }

// LoadSheetFile reads a sheet file from the assets of a world's display, unless the game has read it already.
// Calling it during set-up finds a bad file early, and saves the first tick that animates it from reading it. Errors name the file.
func LoadSheetFile(w *entity.World, name string) (*SheetFile, error) {
	sheet, err := sheetCacheOf(w).load(name)
	if err != nil {
		return nil, err
	}
	return &SheetFile{sheet}, nil
}

// Frames lists the names of the frames in the file's order, which is how a [SpriteSheet] and a [Clip] number them.
func (f *SheetFile) Frames() []string { return f.sheet.FrameNames() }

// Clips lists the names of the file's clips.
func (f *SheetFile) Clips() []string { return f.sheet.ClipNames() }

// Validate returns the [ErrInvalid] with which playing an animation on a sprite of this file would fail a game, or nil.
func (f *SheetFile) Validate(a Animation) error {
	return new(playback).choose(&a, renderdata.OwnClip(&a), f.sheet)
}

// sheetCache has the sheet files that one game's simulation has read.
// Drawing keeps its own, so that what has been drawn cannot affect the simulation.
type sheetCache struct {
	display *Display
	from    int // the generation of the assets when the files were read
	byName  map[string]loadedSheet

	lastImage string // the latest argument of forImage, and its result; entities that are stored together mostly share an image
	lastSheet *spritesheet.Sheet
}

// sheetCacheOf returns a game's cache. It first empties it if the display has been given other Assets.
func sheetCacheOf(w *entity.World) *sheetCache {
	c := entity.Transient[sheetCache](w)
	if c.display == nil || c.from != c.display.source.Generation() {
		d := DisplayOf(w)
		*c = sheetCache{display: d, from: d.source.Generation()}
	}
	return c
}

// loadedSheet is the outcome of reading a file. A failure is kept too, since a window goes on and asks again on each tick.
type loadedSheet struct {
	sheet *spritesheet.Sheet
	err   error
}

func (c *sheetCache) load(name string) (*spritesheet.Sheet, error) {
	l, known := c.byName[name]
	if !known {
		if c.byName == nil {
			c.byName = map[string]loadedSheet{}
		}
		l.sheet, l.err = spritesheet.Read(c.display.FS(), name)
		c.byName[name] = l
	}
	return l.sheet, l.err
}

// forImage returns the sheet file whose clips a sprite with this Image can play. That is nil for a plain image or a single frame.
func (c *sheetCache) forImage(image string) (sheet *spritesheet.Sheet, err error) {
	if image == c.lastImage {
		return c.lastSheet, nil
	}
	if file := spritesheet.WholeFile(image); file != "" {
		if sheet, err = c.load(file); err != nil {
			return nil, err
		}
	}
	c.lastImage, c.lastSheet = image, sheet
	return sheet, nil
}
