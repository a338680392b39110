package render

import (
	"errors"
	"fmt"
	"github.com/diorama/diorama/eventbus"
	"image"
	"image/color"
	"io/fs"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/asset/assetfs"
	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/imagecache"
	"github.com/diorama/diorama/system/render/internal/scanline"
	"github.com/diorama/diorama/system/render/internal/text"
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
	// OnAssetError, if set, is called once for each image, font, shader or sound that is missing or damaged, and
	// the game goes on: with a magenta checkerboard, the built-in font, no shader, or silence.
	// If it is nil, such a file is an error. A window sets it to log, unless it is set already.
	OnAssetError func(error)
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
	// Smooth anti-aliases the edges of shapes and lines. Leave it off for pixel art.
	Smooth bool
	// CorrectionTime is how long an entity takes to glide to its right place when a rollback finds that it was drawn
	// in a wrong one. It starts at 100 ms, and 0 turns gliding off, as Exact does. See [Correction].
	CorrectionTime time.Duration
	// MaxCorrection is the furthest that an entity glides, in the world's units. Beyond that it jumps. It starts at 100.
	MaxCorrection float32

	world     *entity.World // the simulation
	source    *assetfs.Source
	screen    image.Point
	renderers map[sceneKey]*sceneRenderer // the renderers that have drawn lately, and so copy transforms on every tick
	capture   capture
	localBus  *eventbus.Bus // that of the local game, once it has had a render system

	// What all the scenes share, and keep from frame to frame.
	images     *imagecache.Cache // nil until first used
	imagesFrom int               // the generation of the assets when images was made
	layouts    text.Cache
	rasterizer scanline.Rasterizer
	targets    renderTargets
	shaders    shaderCalls
	generated  map[string]Picture // see Generate

	// The frame in progress, or else the latest.
	drawing        bool // inside Draw
	builder        displaylist.Builder
	pass           viewPass
	queued         []*sceneRenderer // those that wait for the local game's Render; see local.go
	drawables      []*drawable      // those that the systems of all scenes have added with AddDrawable
	overlays       []overlay        // the OnDraw functions of all scenes
	overlaysSorted bool
	directs        []Direct // the memory of the batches that Pen.Direct has added
	fadeColor      color.RGBA
	list           List
	err            error // the first error of the frame
}

// DisplayOf returns the display of a world's game. A game and its local game have the same one.
func DisplayOf(w *entity.World) *Display {
	w = w.Simulation()
	d := entity.Transient[Display](w)
	if d.world == nil {
		d.world, d.renderers = w, map[sceneKey]*sceneRenderer{}
		d.pass.display = d
		d.CorrectionTime, d.MaxCorrection = defaultCorrectionTime, defaultMaxCorrection
		d.source = entity.Transient[assetfs.Source](w)
		d.source.Files, d.source.OnError = &d.Assets, &d.OnAssetError
	}
	return d
}

// FS returns the file system that holds the assets.
func (d *Display) FS() fs.FS { return (&assetfs.Source{Files: &d.Assets}).FS() }

// Resize sets the size of the screen in pixels. If either is below 1, it is as if none had been set.
func (d *Display) Resize(width, height int) { d.screen = image.Pt(width, height) }

// Size returns the size of the screen: that given to Resize, or else Resolution, or else 640 by 360.
func (d *Display) Size() image.Point {
	return nonEmptyOr(d.screen, nonEmptyOr(d.Resolution, image.Pt(renderdata.DefaultScreenWidth, renderdata.DefaultScreenHeight)))
}

// LogicalSize returns the size of the game's view: Resolution, or else that of the screen over its Density.
func (d *Display) LogicalSize() image.Point {
	size, density := d.Size(), d.density()
	toLogical := func(pixels int) int { return max(1, int(math.Round(float64(pixels)/float64(density)))) }
	return nonEmptyOr(d.Resolution, image.Pt(toLogical(size.X), toLogical(size.Y)))
}

func (d *Display) density() float32 {
	switch {
	case !(d.Density > 1 && renderdata.IsFinite(d.Density)): // also for NaN
		return 1
	case d.PixelPerfect:
		return float32(math.Floor(float64(d.Density)))
	}
	return d.Density
}

// nonEmptyOr returns size if it has an area, and otherwise the fallback.
func nonEmptyOr(size, fallback image.Point) image.Point {
	if size.X > 0 && size.Y > 0 {
		return size
	}
	return fallback
}

func vec2Of(p image.Point) mgl32.Vec2 { return mgl32.Vec2{float32(p.X), float32(p.Y)} }

// letterbox returns the part of the screen that shows the game, and the screen pixels in a logical one.
func (d *Display) letterbox() (viewport spatial.Rect32, scale float32) {
	screen, logical := vec2Of(d.Size()), vec2Of(d.LogicalSize())
	if d.Resolution.X < 1 || d.Resolution.Y < 1 {
		return spatial.Rect32{Max: geom.FromVec2(screen)}, d.density()
	}
	scale = min(screen[0]/logical[0], screen[1]/logical[1])
	if d.PixelPerfect && scale > 1 {
		scale = float32(int(scale))
	}
	var box Rect
	for axis := range 2 {
		length := float32(math.Round(float64(logical[axis] * scale)))
		box.Min[axis] = float32(int((screen[axis] - length) / 2))
		box.Max[axis] = box.Min[axis] + length
	}
	return geom.FromRect(box), scale
}

// Logical converts a point on the screen to logical pixels. Both count from a top left corner, with Y down.
func (d *Display) Logical(screen mgl32.Vec2) mgl32.Vec2 {
	viewport, scale := d.letterbox()
	return mgl32.Vec2{(screen[0] - viewport.Min.X) / scale, (screen[1] - viewport.Min.Y) / scale}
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
	d.beginFrame()
	if err := g.Frame(elapsed); err != nil {
		return nil, err
	}
	return d.finishFrame()
}

func (d *Display) beginFrame() {
	d.overlays, d.fadeColor, d.err = d.overlays[:0], color.RGBA{}, nil
	d.drawables, d.directs, d.shaders.used = d.drawables[:0], d.directs[:0], 0
	d.queued = d.queued[:0]
	d.targets.nextFrame()
	d.dropOutdatedAssets()
	d.layouts.NextFrame()
	if d.images != nil {
		d.images.Library.NextFrame()
	}
	d.builder.Reset()
}

// finishFrame completes the list, and passes it to the captures that are waiting.
func (d *Display) finishFrame() (list *List, err error) {
	if err = CheckScreen(d.Size()); err == nil {
		d.completeList()
		list, err = &d.list, d.err
	}
	callbacks := d.capture.callbacks
	d.capture.callbacks = nil // a callback may ask for another capture
	for _, show := range callbacks {
		show(list, err)
	}
	return list, err
}

// completeList draws the fade and the letterbox bars over all the scenes, and sets d.list.
func (d *Display) completeList() {
	size := d.Size()
	if d.builder.Overflowed {
		d.fail(fmt.Errorf("%w: the frame has more than %d quads and triangles", ErrLimit, displaylist.Limit))
	}
	viewport, _ := d.letterbox()
	screen, black := geom.FromVec2(vec2Of(size)), color.RGBA{A: 255}
	d.builder.Clip = spatial.Rect32{Max: screen}
	d.builder.SetState(&displaylist.State{Level: d.builder.TopLevel()})
	d.fillRect(viewport, d.fadeColor)
	d.fillRect(spatial.Rect32{Max: spatial.Vec32{X: screen.X, Y: viewport.Min.Y}}, black)
	d.fillRect(spatial.Rect32{Max: spatial.Vec32{X: viewport.Min.X, Y: screen.Y}}, black)
	d.fillRect(spatial.Rect32{Min: spatial.Vec32{Y: viewport.Max.Y}, Max: screen}, black)
	d.fillRect(spatial.Rect32{Min: spatial.Vec32{X: viewport.Max.X}, Max: screen}, black)
	d.list = List{Width: size.X, Height: size.Y, Clear: geom.Premultiply(orTransparent(d.Clear), 1)}
	d.list.Batches, d.list.Passes = d.builder.Finish()
}

// fillRect fills a rectangle of the screen, which may be empty.
func (d *Display) fillRect(r spatial.Rect32, c color.RGBA) {
	if size := r.Size(); size.X > 0 && size.Y > 0 && c.A > 0 {
		white := d.imageCache().White
		d.builder.AddQuad(white.Texture, d.Filter, displaylist.QuadOf(white, Affine{AX: size.X, BY: size.Y, X: r.Min.X, Y: r.Min.Y}, c))
	}
}

// fail records an error for the frame to return, unless it has one. A nil err does nothing.
func (d *Display) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}
