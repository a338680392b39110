package imagecache

import (
	"image"
	"image/draw"
	"io/fs"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/internal/asset/spritesheet"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/displaylist"
)

// packedSheet is a sheet file whose frames are packed into the atlas, each on its first use.
type packedSheet struct {
	*spritesheet.Sheet
	err     error // from loading the file or its image; if it is not nil, the other fields must not be used
	library *asset.Library
	frames  []*packedFrame                    // nil for a frame that has not been used
	upright map[image.Rectangle]asset.Picture // the copies of rotated frames, by their rectangles in the image, which frames may share
}

// packedFrame is a frame in the atlas.
type packedFrame struct {
	*spritesheet.Frame
	kept     asset.Picture       // the pixels that trimming kept, upright; zero if there are none
	trimmed  displaylist.Picture // the same, in the form that drawing uses
	trim     *renderdata.Trim    // nil if the frame is not trimmed, and its pivot is its centre
	original asset.Picture       // see restore
}

func loadSheet(files fs.FS, file string, library *asset.Library) *packedSheet {
	sheet, err := spritesheet.Read(files, file)
	if err != nil {
		return &packedSheet{err: err}
	}
	size, err := library.Size(sheet.Image)
	if err != nil {
		return &packedSheet{err: sheet.Errorf("%w", err)}
	}
	return &packedSheet{sheet, sheet.CheckImageSize(size), library, make([]*packedFrame, len(sheet.Frames)), map[image.Rectangle]asset.Picture{}}
}

func (s *packedSheet) frame(number int) (f *packedFrame, err error) {
	if number < 0 || number >= len(s.frames) {
		return nil, s.Errorf("%w: there is no frame %d among its %d", renderdata.ErrInvalid, number, len(s.frames))
	}
	if s.frames[number] == nil {
		s.frames[number], err = s.pack(&s.Frames[number])
	}
	return s.frames[number], err
}

func (s *packedSheet) pack(frame *spritesheet.Frame) (*packedFrame, error) {
	f := &packedFrame{Frame: frame}
	if frame.Packed.Empty() || min(frame.Size.X, frame.Size.Y) == 0 {
		return f, nil
	}
	var err error
	if f.kept, err = s.library.SubImage(s.Image, frame.Packed, asset.GridCell); err != nil {
		return nil, s.Errorf("%w", err)
	}
	if frame.Rotated {
		if _, known := s.upright[frame.Packed]; !known {
			s.upright[frame.Packed] = s.library.Add(turnAnticlockwise(f.kept))
		}
		f.kept = s.upright[frame.Packed]
	}
	f.trimmed = displaylist.PictureOf(f.kept)
	size := mgl32.Vec2{float32(frame.Size.X), float32(frame.Size.Y)}
	twiceCentre := frame.Kept.Min.Add(frame.Kept.Max)
	offset := mgl32.Vec2{float32(twiceCentre.X)/2 - frame.Pivot[0], frame.Pivot[1] - float32(twiceCentre.Y)/2}
	if f.trimmed.Size() != size || offset != (mgl32.Vec2{}) {
		f.trim = &renderdata.Trim{Size: size, Offset: offset}
	}
	return f, nil
}

// turnAnticlockwise returns a copy of a picture's pixels that is turned by a right angle.
func turnAnticlockwise(p asset.Picture) *image.RGBA {
	turned := image.NewRGBA(image.Rect(0, 0, p.Rect.Dy(), p.Rect.Dx()))
	for y := range turned.Rect.Dy() {
		for x := range turned.Rect.Dx() {
			turned.SetRGBA(x, y, p.Page.Image.RGBAAt(p.Rect.Max.X-1-y, p.Rect.Min.Y+x))
		}
	}
	return turned
}

// restore returns the frame as it was before trimming. If it was trimmed, the first call packs a copy. Its Size must not be empty.
func (f *packedFrame) restore(library *asset.Library) asset.Picture {
	bounds := image.Rectangle{Max: f.Size}
	if f.Kept == bounds {
		return f.kept
	}
	if f.original.Page == nil {
		pixels := image.NewRGBA(bounds)
		if f.kept.Page != nil {
			draw.Draw(pixels, f.Kept, f.kept.Page.Image, f.kept.Rect.Min, draw.Src)
		}
		f.original = library.Add(pixels)
	}
	return f.original
}
