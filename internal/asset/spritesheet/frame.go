package spritesheet

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/asset"
)

// defaultMillis is how long a frame with no duration is shown, which gives the same 10 frames a second as a render.Clip.
const defaultMillis = 100

// Frame is one picture of a sheet. All lengths are in pixels, with Y down.
type Frame struct {
	Name string
	// Packed is where its pixels are in the sheet's image.
	Packed image.Rectangle
	// Rotated says that they lie there turned clockwise by a right angle.
	Rotated bool
	// Size is that of the original picture, before its transparent edges were trimmed.
	Size image.Point
	// Kept is where the packed pixels belong in the original picture, once they are upright.
	Kept image.Rectangle
	// Pivot is the point of the original picture that lies at a sprite's position. It is the centre, unless the file gives another.
	Pivot mgl32.Vec2
	// Millis is how long a clip shows it.
	Millis int32
}

func newFrame(raw rawFrame) (Frame, error) {
	if raw.Frame == nil {
		return Frame{}, errors.New(`it has no "frame" rectangle`)
	}
	kept := cmp.Or(raw.SpriteSourceSize, &rawRect{W: raw.Frame.W, H: raw.Frame.H})
	source := cmp.Or(raw.SourceSize, kept)
	if err := cmp.Or(raw.Frame.check("frame"), kept.check("spriteSourceSize"), source.check("sourceSize")); err != nil {
		return Frame{}, err
	}
	corner, size := raw.Frame.corner(), raw.Frame.size()
	// Aseprite counts its inner padding, which is equal on all four sides, in "frame" but not in "spriteSourceSize".
	if extra := size.Sub(kept.size()); extra.X > 0 && extra.X == extra.Y && extra.X%2 == 0 {
		corner, size = corner.Add(extra.Div(2)), kept.size()
	}
	f := Frame{Name: raw.Filename, Rotated: raw.Rotated, Size: source.size(), Millis: defaultMillis}
	f.Kept = image.Rectangle{Max: size}.Add(kept.corner())
	if raw.Rotated {
		size.X, size.Y = size.Y, size.X
	}
	f.Packed = image.Rectangle{Max: size}.Add(corner)

	pivot := cmp.Or(raw.Pivot, raw.Anchor, &rawPoint{0.5, 0.5})
	f.Pivot = mgl32.Vec2{pivot.X * float32(f.Size.X), pivot.Y * float32(f.Size.Y)}
	if max(mgl32.Abs(f.Pivot[0]), mgl32.Abs(f.Pivot[1])) > 2*asset.MaxSide {
		return f, fmt.Errorf("its pivot %+v is too far away; it must be in widths and heights", *pivot)
	}
	if raw.Duration != nil {
		if f.Millis = *raw.Duration; f.Millis < 1 {
			return f, fmt.Errorf("its duration is %d, and must be at least 1 millisecond", f.Millis)
		}
	}
	return f, nil
}

// check refuses a rectangle that no image could hold. key is its key in the file.
func (r *rawRect) check(key string) error {
	if min(r.W, r.H) < 0 || min(r.X, r.Y) < -asset.MaxSide || max(r.X, r.Y, r.W, r.H) > asset.MaxSide || r.W*r.H > asset.MaxPixels {
		return fmt.Errorf("its %q is %+v; a size must not be negative, and the limits are %d pixels a side and %d in all",
			key, *r, asset.MaxSide, asset.MaxPixels)
	}
	return nil
}
