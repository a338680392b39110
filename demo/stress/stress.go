// Package stress fills a screen with rotating hierarchies of sprites, and times them.
package stress

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// MaxSprites is the greatest number of sprites that [Build] accepts.
const MaxSprites = 1_000_000

// A tree is a hub with three arms, each of which has two leaves. Hubs and arms turn, so every sprite moves on every tick.
const (
	treeSize    = 10
	spacing     = 100 // between trees
	goldenAngle = 137.50776
)

// Frames of art/items.png.
const key, gem, heart = 2, 3, 7

// Build sets up a new game with the given number of sprites, all in view, and a line of timings above them. The assets are the demo's.
func Build(g *game.Game, assets fs.FS, sprites int) error {
	if sprites < 1 || sprites > MaxSprites {
		return fmt.Errorf("%w: %d sprites, and there must be from 1 to %d", game.ErrArgument, sprites, MaxSprites)
	}
	display := render.DisplayOf(g.World())
	display.Assets, display.Resolution, display.Clear = assets, image.Pt(960, 540), render.RGB(36, 20, 38)
	g.Measure()

	trees := (sprites + treeSize - 1) / treeSize
	radius := spacing * (fmath.Sqrt(float32(trees)/math.Pi) + 0.6)
	zoom := min(360/radius, 4)
	size := max(24, 9/zoom) // however far off the camera is, a sprite can be seen
	return errors.Join(
		g.AddScene(scene.New("stress",
			scene.Systems(motion.System(), readout(g, sprites), render.System()),
			scene.Entity(transform.Transform2d{}, render.Camera2d{Zoom: optional.Of(zoom)}),
			scene.Populate(func(c *system.Context) error { return spawnTrees(c, sprites, size) }))),
		g.ActivateScene("stress"))
}

// spawnTrees places the trees on a golden-angle spiral, as a sunflower does its seeds, in an ellipse that just fits the view.
func spawnTrees(c *system.Context, sprites int, size float32) (err error) {
	sprite := func(at mgl32.Vec2, frame int32, layer transform.DrawLayer) factories.Sprite2dBundle {
		picture := render.Sprite{Image: "art/items.png", Region: render.Crop(16*frame, 0, 16, 16), Size: optional.XY(size, size)}
		return factories.Sprite2dBundle{Transform: transform.Transform2d{Position: at}, Layer: layer, Sprite: picture}
	}
	var hub, arm entity.ID
	for i := 0; i < sprites && err == nil; i++ {
		tree, node := i/treeSize, i%treeSize
		spin := motion.Velocity{Angular: 2*c.Rand().Float32() - 1}
		switch {
		case node == 0:
			p := polar(spacing*fmath.Sqrt(float32(tree)/math.Pi), float32(math.Mod(float64(tree)*goldenAngle, 360)))
			hub, err = c.Spawn(sprite(mgl32.Vec2{p[0] * 4 / 3, p[1] * 3 / 4}, key, 2), spin)
		case node%3 == 1:
			spin.Angular *= 3
			arm, err = c.Spawn(sprite(polar(28, float32(node/3*120)), heart, -1), spin, entity.ChildOf(hub))
		default:
			_, err = c.Spawn(sprite(polar(16, float32(node%3*90)), gem, -1), entity.ChildOf(arm))
		}
	}
	return err
}

func polar(radius, degrees float32) mgl32.Vec2 {
	return transform.Degrees(degrees).Apply(mgl32.Vec2{radius, 0})
}
