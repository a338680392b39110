package imagecache

import (
	"fmt"
	"io/fs"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/internal/asset/spritesheet"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/displaylist"
)

// sheetFiles resolves the names of images that refer to sheet files, such as "hero.json" and "items.json#coin.png".
type sheetFiles struct {
	files   fs.FS
	library *asset.Library
	byFile  map[string]*packedSheet
	byName  map[string]*sheetRef

	lastName string // the latest argument of lookUp, and its result
	lastRef  *sheetRef
}

func newSheetFiles(files fs.FS, library *asset.Library) sheetFiles {
	return sheetFiles{files: files, library: library, byFile: map[string]*packedSheet{}, byName: map[string]*sheetRef{}}
}

// lookUp returns what the name of an image refers to, or nil if that is not a sheet file. It loads each file on its first use.
func (s *sheetFiles) lookUp(name string) *sheetRef {
	if name != s.lastName {
		s.lastName, s.lastRef = name, nil
		if file, frame := spritesheet.Split(name); file != "" {
			if s.lastRef = s.byName[name]; s.lastRef == nil {
				s.lastRef = s.resolve(file, frame)
				s.byName[name] = s.lastRef
			}
		}
	}
	return s.lastRef
}

func (s *sheetFiles) resolve(file, frame string) *sheetRef {
	if s.byFile[file] == nil {
		s.byFile[file] = loadSheet(s.files, file, s.library)
	}
	ref := &sheetRef{file: s.byFile[file], named: frame != "", err: s.byFile[file].err}
	if ref.named && ref.err == nil {
		if ref.number, ref.err = ref.file.FrameNumber(frame); ref.err != nil {
			ref.err = fmt.Errorf("%w: %w", renderdata.ErrInvalid, ref.err)
		}
	}
	return ref
}

// sheetRef is what the name of an image refers to: a sheet file, and perhaps one frame of it.
type sheetRef struct {
	file   *packedSheet
	named  bool // the name chooses a frame
	number int  // of that frame, and otherwise 0
	err    error
}

func hasGrid(sheet *renderdata.SpriteSheet) bool {
	return sheet != nil && sheet.Grid != renderdata.Grid{}
}

// frame returns the frame that the name chooses, or else that which the SpriteSheet does. With neither, it is the first.
func (r *sheetRef) frame(sheet *renderdata.SpriteSheet) (*packedFrame, error) {
	switch {
	case r.err != nil:
		return nil, r.err
	case r.named || sheet == nil:
		return r.file.frame(r.number)
	case hasGrid(sheet):
		return nil, r.file.Errorf("%w: it has frames of its own, so its SpriteSheet must have no Grid", renderdata.ErrInvalid)
	}
	return r.file.frame(sheet.Frame)
}

// part returns a region of a frame as it was before trimming. If the SpriteSheet, which may be nil, has a grid, it returns one cell of that.
func (r *sheetRef) part(region renderdata.Region, sheet *renderdata.SpriteSheet) (displaylist.Picture, error) {
	f, err := r.frame(sheet)
	if err != nil {
		return displaylist.Picture{}, err
	}
	whole := renderdata.Crop(0, 0, int32(f.Size.X), int32(f.Size.Y))
	if !region.IsSet() {
		region = whole
	}
	if hasGrid(sheet) {
		if region, err = gridCell(region, *sheet); err != nil {
			return displaylist.Picture{}, r.file.Errorf("frame %q: %w", f.Name, err)
		}
	}
	switch rect := rectangleOf(region); {
	case min(rect.Dx(), rect.Dy()) == 0:
		return displaylist.Picture{}, nil
	case rect.Empty() || !rect.In(rectangleOf(whole)):
		return displaylist.Picture{}, r.file.Errorf("frame %q: the part %v is not inside its %d by %d pixels", f.Name, rect, f.Size.X, f.Size.Y)
	default:
		original := f.restore(r.file.library)
		return displaylist.PictureOf(asset.Picture{Page: original.Page, Rect: rect.Add(original.Rect.Min)}), nil
	}
}
