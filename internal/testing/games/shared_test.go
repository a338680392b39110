package games

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"sync"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// A scale is the size of a game, in tenths of its usual size.
type scale int

const (
	tenth   scale = 1
	usual   scale = 10
	tenfold scale = 100
)

// count scales a number of things.
func (s scale) count(n int) int { return max(1, n*int(s)/int(usual)) }

// length scales the side of an area, so that the things in it keep their density.
func (s scale) length(side int) int {
	return int(float32(side) * fmath.Sqrt(float32(s)/float32(usual)))
}

// tile is the side of a map's cell, and of a cell in each image.
const tile = 16

// assets holds the games' images. Each is a row of eight cells.
var assets = sync.OnceValue(func() fstest.MapFS {
	return fstest.MapFS{
		"tiles.png":   sheet(color.NRGBA{40, 90, 50, 255}, tile),
		"hero.png":    sheet(color.NRGBA{60, 140, 250, 255}, 8),
		"monster.png": sheet(color.NRGBA{100, 40, 160, 255}, 7),
		"items.png":   sheet(color.NRGBA{110, 220, 60, 255}, 5),
	}
})

// sheet draws a disc in each cell, each redder than the last.
func sheet(c color.NRGBA, radius int) *fstest.MapFile {
	img := image.NewNRGBA(image.Rect(0, 0, 8*tile, tile))
	for y := range tile {
		for x := range 8 * tile {
			if dx, dy := x%tile-tile/2, y-tile/2; dx*dx+dy*dy < radius*radius {
				img.SetNRGBA(x, y, color.NRGBA{c.R + uint8(x/tile*20), c.G + uint8(y), c.B, c.A})
			}
		}
	}
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		panic(err)
	}
	return &fstest.MapFile{Data: file.Bytes()}
}

// item returns a sprite of one cell of items.png.
func item(cell int32) render.Sprite {
	return render.Sprite{Image: "items.png", Region: render.Crop(cell*tile, 0, tile, tile)}
}

// characterSheet and characterClips animate hero.png and monster.png.
var (
	characterSheet = render.SpriteSheet{Grid: render.Grid{Width: tile, Height: tile}}
	characterClips = render.Animation{Clips: []render.Clip{
		{Name: "walk", Frames: []int{0, 1, 2, 3}},
		{Name: "jump", Frames: []int{4, 5}},
		{Name: "stand", Frames: []int{6, 7}},
	}}
)

// spawn makes an entity, and fails the game if it cannot.
func spawn(c *system.Context, components ...any) entity.ID {
	id, err := c.Spawn(components...)
	c.Fail(err)
	return id
}

// spawnLabel makes an empty text in the top left corner of the screen.
func spawnLabel(c *system.Context) entity.ID {
	return spawn(c, at(mgl32.Vec2{12, -12}), transform.DrawLayer(10),
		render.ScreenAnchor{At: mgl32.Vec2{-0.5, 0.5}}, render.Text{Anchor: mgl32.Vec2{-0.5, 0.5}})
}

func at(p mgl32.Vec2) transform.Transform2d { return transform.Transform2d{Position: p} }

func positionOf(w *entity.World, id entity.ID) mgl32.Vec2 {
	t, _ := entity.Value[transform.Transform2d](w, id)
	return t.Position
}

func has[T any](w *entity.World, id entity.ID) bool {
	_, ok := entity.Value[T](w, id)
	return ok
}

// between returns a random number from low up to high.
func between(r *rand.Rand, low, high float32) float32 { return fmath.Lerp(low, high, r.Float32()) }

// polar returns the vector of some length that points at an angle.
func polar(degrees, length float32) mgl32.Vec2 {
	sin, cos := fmath.SincosDegrees(degrees)
	return fmath.Mul2(mgl32.Vec2{cos, sin}, length)
}

// towards returns the velocity of some speed that leads from one point to another.
func towards(from, to mgl32.Vec2, speed float32) mgl32.Vec2 {
	return fmath.Mul2(fmath.Normalize2(to.Sub(from)), speed)
}
