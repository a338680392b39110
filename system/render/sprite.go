package render

import renderdata "github.com/diorama/diorama/internal/renderdata"

// Sprite is a component that draws a picture in the entity's XY plane.
//
//	Image        string         a file in the display's assets; with none, the sprite is a rectangle of its Size and Tint;
//	                            it may be a [SheetFile], as in "hero.json", or a frame of one, as in "items.json#coin.png"
//	Region       Region         the part of the picture to draw; unset, all of it
//	Size         optional.Vec2  in the entity's units; unset, a unit for each pixel
//	Anchor       mgl32.Vec2     the point at the entity's position, from the centre in widths and heights, with Y up:
//	                            (0, -0.5) is the middle of the bottom edge
//	Tint         Color          multiplies the picture's colours
//	FlipX, FlipY bool           mirror the picture within its rectangle
//
// For more, see its declaration: [renderdata.Sprite], or "go doc renderdata.Sprite".
type Sprite = renderdata.Sprite

// SpriteSheet is a component that makes a [Sprite] draw one frame of its picture, or of its Region. Its fields are a [Grid],
// and Frame, an int. Validate() returns the [ErrInvalid] with which drawing from the sheet would fail whatever the image, or nil.
//
// If the sprite's Image is a [SheetFile], leave out the Grid: Frame then counts the file's frames. Validate is not for such a sheet.
//
// For more, see its declaration: [renderdata.SpriteSheet], or "go doc renderdata.SpriteSheet".
type SpriteSheet = renderdata.SpriteSheet

// Grid cuts a picture into frames of one size, numbered from 0 along each row, top row first. Its fields are int32s:
//
//	Width, Height  of a frame, in pixels
//	Margin         between the picture's top and left edges and the frames
//	Spacing        between frames
//	Columns        zero is as many as fit
//
// For more, see its declaration: [renderdata.Grid], or "go doc renderdata.Grid".
type Grid = renderdata.Grid

// Region is a rectangle of a picture. Make one with [Crop]. The zero value is unset, and stands for the whole picture.
// IsSet() reports whether it is set, and Rect() returns the four numbers that were given to Crop.
//
// Each region is packed with a border of its own, so that its neighbours do not bleed in, until an image's regions add up to four
// times its area and 512 by 512 pixels. Later ones, as of a region that slides, are read from the whole image, where the linear filter
// sees the pixels beside them. A grid's cells have that much room again, to themselves.
//
// For more, see its declaration: [renderdata.Region], or "go doc renderdata.Region".
type Region = renderdata.Region

// Crop returns a region, in pixels from the picture's top left corner. One with a width or a height of 0 shows nothing.
func Crop(x, y, width, height int32) Region { return renderdata.Crop(x, y, width, height) }
