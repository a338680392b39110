package render

import (
	"fmt"
	"image"

	"github.com/go-gl/mathgl/mgl32"

	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/optional"
)

// Viewport is a component that says where a [Camera2d] or [Camera3d] draws, and what it sees.
//
// Every camera that has one is drawn, in rising order of Priority, over the scene's main camera, which is the best of those
// that have none. If there is no main camera and some viewport is on the screen, the scene's default view is not drawn.
//
// The HUD is then drawn once, over them all. That is whatever is under a [ScreenAnchor] on a layer of 0 or above, and what
// [OnDraw] draws in [Screen] space on those layers. If an entity of the HUD has [ViewLayers], it is instead anchored in each viewport that sees it.
type Viewport struct {
	// At is the top left corner, and Size the width and height, as fractions of the game's view
	// with Y down. Unset, Size is all of the view. At {0.5, 0} with a Size of 0.5 by 1 is the right half.
	At   mgl32.Vec2
	Size optional.Vec2
	// Texture makes the camera draw on a texture of Width by Height pixels, and not on the screen.
	// A [Sprite] in any scene shows that texture if its Image is this name.
	Texture       string
	Width, Height int32

	// Sees has the [ViewLayers] that the camera shows. Unset, it shows all.
	Sees optional.Bits
	// Clear fills the viewport before the scene is drawn. Unset, it is transparent.
	Clear Color
	// Unlit draws the scene at full brightness, whatever lights it has.
	Unlit bool
	// Shader redraws the finished picture, with whatever shows through from beneath it.
	Shader Shader
}

// The limits on viewports.
const (
	// MaxViewports is the most that one scene may have.
	MaxViewports = 64
	// MaxTextureSide is the greatest Width and Height of a viewport's texture.
	MaxTextureSide = 4094
)

// Validate returns the [ErrInvalid] with which drawing through the viewport would fail, or nil.
func (v Viewport) Validate() error {
	size := v.Size.Or(mgl32.Vec2{})
	switch {
	case !renderdata.IsFinite(v.At[0]+v.At[1]) || !renderdata.IsLength(size[0]) || !renderdata.IsLength(size[1]):
		return fmt.Errorf("%w: a Viewport's At and Size must be finite, and its Size not negative", ErrInvalid)
	case max(size[0], size[1]) > 16:
		return fmt.Errorf("%w: a Viewport's Size is a fraction of the view, such as 0.5, and not %v", ErrInvalid, max(size[0], size[1]))
	case v.Texture == "" && (v.Width != 0 || v.Height != 0):
		return fmt.Errorf("%w: a Viewport's Width and Height are for its Texture; on the screen, set its Size", ErrInvalid)
	case v.Texture != "" && (v.Size.IsSet() || v.At != mgl32.Vec2{}):
		return fmt.Errorf("%w: a Viewport with a Texture has a Width and a Height, and no At or Size", ErrInvalid)
	case v.Texture != "" && (min(v.Width, v.Height) < 1 || max(v.Width, v.Height) > MaxTextureSide):
		return fmt.Errorf("%w: a Viewport's Texture is %d by %d pixels, and each must be from 1 to %d", ErrInvalid, v.Width, v.Height, MaxTextureSide)
	}
	return nil
}

// region returns the viewport's top left corner and its size in logical pixels, in a game's view of a size.
func (v *Viewport) region(view image.Point) (corner, size mgl32.Vec2) {
	if v.Texture != "" {
		return corner, mgl32.Vec2{float32(v.Width), float32(v.Height)}
	}
	whole, share := vec2Of(view), v.Size.Or(mgl32.Vec2{1, 1})
	return mgl32.Vec2{float32(v.At[0] * whole[0]), float32(v.At[1] * whole[1])}, mgl32.Vec2{float32(share[0] * whole[0]), float32(share[1] * whole[1])}
}
