package render

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/optional"
)

// Sprite is a component that draws a picture in the entity's XY plane.
type Sprite struct {
	// Image is the path of a file in the display's assets. With none, the sprite is a rectangle of its Size and Tint.
	// It may be a sheet file from Aseprite or TexturePacker, as in "hero.json", or one frame of that, as in "items.json#coin.png".
	Image string
	// Region is the part of the picture to draw. Unset, it is all of it.
	Region Region
	// Size is the width and height in the entity's units. Unset, it is a unit for each pixel.
	Size optional.Vec2
	// Anchor is the point that lies at the entity's position, measured from the
	// centre in widths and heights, with Y up: (0, -0.5) is the middle of the bottom edge.
	Anchor mgl32.Vec2
	// Tint multiplies the picture's colours. Unset, it leaves them alone.
	Tint Color
	// FlipX and FlipY mirror the picture within its rectangle.
	FlipX, FlipY bool
}

// Grid cuts a picture into frames of one size, numbered from 0 along each row, top row first.
type Grid struct {
	Width, Height int32 // of a frame, in pixels
	Margin        int32 // between the picture's top and left edges and the frames
	Spacing       int32 // between frames
	Columns       int32 // zero is as many as fit
}

// SpriteSheet is a component that makes a [Sprite] draw one frame of its picture, or of its Region.
// If the sprite's Image is a sheet file, leave out the Grid: Frame then counts the file's frames.
type SpriteSheet struct {
	Grid  Grid
	Frame int
}

// Validate returns the [ErrInvalid] with which drawing from the sheet would fail whatever the image, or nil.
// It is for a sheet that needs a Grid, and so not for the sprite of a sheet file.
func (s SpriteSheet) Validate() error {
	if g := s.Grid; g.Width <= 0 || g.Height <= 0 || g.Margin < 0 || g.Spacing < 0 || g.Columns < 0 {
		return fmt.Errorf("%w: the grid %+v needs a size above 0, and nothing below", ErrInvalid, g)
	}
	if s.Frame < 0 {
		return fmt.Errorf("%w: there is no frame %d", ErrInvalid, s.Frame)
	}
	return nil
}

// Trim relates a picture whose transparent edges were cut off to the original. Both fields are in pixels.
type Trim struct {
	Size   mgl32.Vec2 // of the original
	Offset mgl32.Vec2 // from the original's pivot to the centre of what is left, with Y up
}

// Opacity is a component that makes an entity and its descendants see-through.
// Along a hierarchy the alphas multiply. The zero value is opaque.
type Opacity struct {
	// Transparency is 1 minus the alpha.
	Transparency float32
}

// Alpha returns the Opacity that is invisible at 0 and opaque at 1.
func Alpha(a float32) Opacity { return Opacity{1 - a} }

// Alpha is 0 for invisible and 1 for opaque.
func (o Opacity) Alpha() float32 { return 1 - o.Transparency }
