package render

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/asset/assetfs"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/typeset"
)

var (
	// ErrInvalid means that a component or an argument has a value that cannot be used.
	ErrInvalid = renderdata.ErrInvalid
	// ErrLimit means that the screen is too large, or that a frame has more than [MaxPrimitives].
	ErrLimit = errors.New("too large to draw")
)

// The limits on the size of the screen, in pixels. An image of the largest takes 1 GiB.
const (
	MaxScreenSide   = 1 << 15
	MaxScreenPixels = 1 << 28
)

// CheckScreen returns [ErrLimit] if a screen of this size is past the limits, and otherwise nil.
func CheckScreen(size image.Point) error {
	if max(size.X, size.Y) > MaxScreenSide || int64(size.X)*int64(size.Y) > MaxScreenPixels {
		return fmt.Errorf("%w: a screen of %d by %d pixels; the limits are %d a side and %d in all",
			ErrLimit, size.X, size.Y, MaxScreenSide, MaxScreenPixels)
	}
	return nil
}

// Display is one game's screen: its settings, its assets and its latest frame.
// None of it is game state. The settings may change between frames.
type Display struct {
	// Assets holds the images and fonts. Nil is the working directory. With other Assets, the next frame loads its files afresh.
	Assets fs.FS
	// Clear is the colour behind everything. Unset, it is transparent, which a window shows as black.
	Clear Color
	// Resolution is the size of the game's view in logical pixels, which are
	// scaled to fit the screen, between black bars. Zero follows the screen.
	Resolution image.Point
	// Density is the screen pixels in a logical one while there is no Resolution. Below 1 it stands for 1. A window sets it.
	Density float32
	// PixelPerfect scales Resolution by whole numbers only, and keeps the camera on the screen's pixels.
	PixelPerfect bool
	// Filter is how pictures are read when they are scaled or turned.
	Filter Filter
	// Exact draws the latest tick as it is, with no interpolation.
	Exact bool

	world    *entity.World
	screen   image.Point
	gallery  gallery
	texts    typeset.Cache
	shapes   shapeScratch
	builder  builder
	painters map[string]*painter // by scene: those that have drawn and not stopped
	drawing  bool                // inside Draw
	capture  capture
	overlays []*overlay // of this frame
	curtain  color.RGBA // of this frame
	err      error      // the first of this frame
}

// DisplayOf returns the display of a world's game.
func DisplayOf(w *entity.World) *Display {
	d := entity.Transient[Display](w)
	if d.world == nil {
		d.world = w
		entity.Transient[assetfs.Source](w).Files = &d.Assets
	}
	return d
}

// FS returns the file system that holds the assets.
func (d *Display) FS() fs.FS { return assetfs.Source{Files: &d.Assets}.FS() }

// Resize sets the size of the screen in pixels. If either is below 1, it is as if none had been set.
func (d *Display) Resize(width, height int) { d.screen = image.Pt(width, height) }

// Size returns the size of the screen: that given to Resize, or else Resolution, or else 640 by 360.
func (d *Display) Size() image.Point { return firstSize(d.screen, d.Resolution, image.Pt(640, 360)) }

// LogicalSize returns the size of the game's view: Resolution, or else that of the screen over its Density.
func (d *Display) LogicalSize() image.Point {
	size, density := d.Size(), d.density()
	thinned := func(pixels int) int { return max(1, int(math.Round(float64(pixels)/float64(density)))) }
	return firstSize(d.Resolution, image.Pt(thinned(size.X), thinned(size.Y)))
}

func (d *Display) density() float32 {
	switch {
	case !(d.Density > 1 && renderdata.IsFinite(d.Density)):
		return 1
	case d.PixelPerfect:
		return float32(math.Floor(float64(d.Density)))
	}
	return d.Density
}

func firstSize(sizes ...image.Point) (size image.Point) {
	for _, size = range sizes {
		if size.X > 0 && size.Y > 0 {
			break
		}
	}
	return size
}

func vecOf(p image.Point) mgl32.Vec2 { return mgl32.Vec2{float32(p.X), float32(p.Y)} }

// letterbox returns the part of the screen that shows the game, and the screen pixels in a logical one.
func (d *Display) letterbox() (viewport Rect, scale float32) {
	screen, logical := vecOf(d.Size()), vecOf(d.LogicalSize())
	if d.Resolution.X < 1 || d.Resolution.Y < 1 {
		return Rect{Max: screen}, d.density()
	}
	scale = min(screen[0]/logical[0], screen[1]/logical[1])
	if d.PixelPerfect && scale > 1 {
		scale = float32(int(scale))
	}
	for axis := range 2 {
		length := float32(math.Round(float64(logical[axis] * scale)))
		viewport.Min[axis] = float32(int((screen[axis] - length) / 2))
		viewport.Max[axis] = viewport.Min[axis] + length
	}
	return viewport, scale
}

// Logical converts a point on the screen to logical pixels. Both count from a top left corner, with Y down.
func (d *Display) Logical(screen mgl32.Vec2) mgl32.Vec2 {
	viewport, scale := d.letterbox()
	return mgl32.Vec2{(screen[0] - viewport.Min[0]) / scale, (screen[1] - viewport.Min[1]) / scale}
}

// Framer is what [Display.Draw] needs of a *game.Game.
type Framer interface {
	Frame(elapsed time.Duration) error
}

// Draw runs one frame of the display's game and returns what to show, which is
// good until the next call. Frames run in any other way draw nothing.
//
// If the game fails, or the screen is too large, there is no list.
// If something cannot be drawn, as when its
// file is missing, the error comes with a list of all the rest, and the game can go on.
func (d *Display) Draw(g Framer, elapsed time.Duration) (*List, error) {
	if d.drawing {
		return nil, fmt.Errorf("%w: Draw was called during Draw", ErrInvalid)
	}
	d.drawing = true
	defer func() { d.drawing = false }()
	d.begin()
	if err := g.Frame(elapsed); err != nil {
		return nil, err
	}
	list := d.finish()
	return list, d.err
}

func (d *Display) begin() {
	d.overlays, d.curtain, d.err = d.overlays[:0], color.RGBA{}, nil
	d.noticeNewAssets()
	d.texts.NextFrame()
	if library := d.gallery.library; library != nil {
		library.NextFrame()
	}
	d.builder.reset()
}

func (d *Display) finish() *List {
	if err := CheckScreen(d.Size()); err != nil {
		d.err = err
		d.capture.deliver(nil, err)
		return nil
	}
	viewport, _ := d.letterbox()
	size, black := vecOf(d.Size()), color.RGBA{A: 255}
	if d.builder.overflowed {
		d.fail(fmt.Errorf("%w: the frame has more than %d quads and triangles", ErrLimit, primitiveLimit))
	}
	d.builder.raise()
	d.cover(viewport, d.curtain)
	d.cover(Rect{Max: mgl32.Vec2{size[0], viewport.Min[1]}}, black)
	d.cover(Rect{Max: mgl32.Vec2{viewport.Min[0], size[1]}}, black)
	d.cover(Rect{Min: mgl32.Vec2{0, viewport.Max[1]}, Max: size}, black)
	d.cover(Rect{Min: mgl32.Vec2{viewport.Max[0], 0}, Max: size}, black)
	list := d.builder.finish(d.Size(), premultiply(orTransparent(d.Clear), 1))
	d.capture.deliver(list, d.err)
	return list
}

// cover fills a rectangle of the screen.
func (d *Display) cover(r Rect, c color.RGBA) {
	if size := r.Size(); size[0] > 0 && size[1] > 0 && c.A > 0 {
		white := d.white()
		d.builder.addQuad(white.Texture, d.Filter, white.quad(Affine{AX: size[0], BY: size[1], X: r.Min[0], Y: r.Min[1]}, c))
	}
}

func (d *Display) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}
