package window

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

const (
	benchWidth, benchHeight  = 1280, 720
	benchLayers, benchImages = 8, 16
	spriteSide               = 8
)

type mover struct {
	position, velocity mgl32.Vec2
	layer, image       int
}

// spriteBench is a game of moving sprites, and the same sprites as a program with no engine would hold them.
type spriteBench struct {
	game    *game.Game
	display *render.Display
	movers  []mover // sorted by layer
	images  []*ebiten.Image
}

func newSpriteBench(b *testing.B, n int) *spriteBench {
	c, files := &spriteBench{game: game.New(game.Seed(1))}, fstest.MapFS{}
	var names []string
	for i := range benchImages {
		img := image.NewRGBA(image.Rect(0, 0, spriteSide, spriteSide))
		draw.Draw(img, img.Rect, image.NewUniform(color.Gray{uint8(15 * i)}), image.Point{}, draw.Src)
		var file bytes.Buffer
		if err := png.Encode(&file, img); err != nil {
			b.Fatal(err)
		}
		names, c.images = append(names, fmt.Sprint(i, ".png")), append(c.images, ebiten.NewImageFromImage(img))
		files[names[i]] = &fstest.MapFile{Data: file.Bytes()}
	}
	c.display = render.DisplayOf(c.game.World())
	c.display.Assets = files
	c.display.Resize(benchWidth, benchHeight)
	err := errors.Join(c.game.AddScene(scene.New("crowd")), c.game.AddSystem("crowd", motion.System()),
		c.game.AddSystem("crowd", render.System()), c.game.ActivateScene("crowd"))
	rng := rand.New(rand.NewPCG(1, 2))
	within := func(x, y float32) mgl32.Vec2 {
		return mgl32.Vec2{(rng.Float32() - 0.5) * x, (rng.Float32() - 0.5) * y}
	}
	for i := 0; i < n && err == nil; i++ {
		m := mover{within(benchWidth-100, benchHeight-100), within(4, 4), rng.IntN(benchLayers), rng.IntN(benchImages)}
		c.movers = append(c.movers, m)
		_, err = c.game.Spawn("crowd", transform.Transform2d{Position: m.position}, transform.DrawLayer(m.layer),
			motion.Velocity{Linear: m.velocity}, render.Sprite{Image: names[m.image]})
	}
	if err != nil {
		b.Fatal(err)
	}
	slices.SortStableFunc(c.movers, func(a, b mover) int { return a.layer - b.layer })
	return c
}

// drawEach is the baseline: one DrawImage for each sprite, with no sorting, culling or interpolation.
func (c *spriteBench) drawEach(screen *ebiten.Image) {
	screen.Fill(color.Black)
	var options ebiten.DrawImageOptions
	for i := range c.movers {
		m := &c.movers[i]
		options.GeoM.Reset()
		options.GeoM.Translate(float64(benchWidth/2+m.position[0]), float64(benchHeight/2-m.position[1]))
		screen.DrawImage(c.images[m.image], &options)
	}
}

func mallocs() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.Mallocs
}

// BenchmarkSprites times the CPU from Render to submitted geometry, against DrawImage for each sprite in
// alternate frames. A tick moves every sprite before each frame; neither it nor the GPU is timed. Figures are medians.
func BenchmarkSprites(b *testing.B) {
	if sharedWindow == nil {
		b.Skip("it needs a display; xvfb-run gives one")
	}
	for _, n := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			if n > 100_000 && testing.Short() {
				b.Skip("it is slow")
			}
			c, p, samples := newSpriteBench(b, n), newGPURenderer(nil), map[string][]float64{}
			record := func(unit string, value float64) { samples[unit] = append(samples[unit], value) }
			perSprite := func(d time.Duration) float64 { return float64(d) / float64(n) }
			withDiorama := func(screen *ebiten.Image) {
				stepped, before, start := c.game.Step(1), mallocs(), time.Now()
				list, err := c.display.Draw(c.game, 0)
				if err = errors.Join(stepped, err); err != nil {
					b.Error(err)
					return
				}
				listed := time.Since(start)
				p.drawList(screen, list)
				total, drawn := time.Since(start), 0
				record("allocs/frame", float64(mallocs()-before))
				record("list-ns/sprite", perSprite(listed))
				record("ns/sprite", perSprite(total))
				for _, batch := range list.Batches {
					drawn += len(batch.Quads)
				}
				if drawn != n {
					b.Errorf("%d of %d sprites were drawn", drawn, n)
				}
			}
			withDrawImage := func(screen *ebiten.Image) {
				start := time.Now()
				c.drawEach(screen)
				record("DrawImage-ns/sprite", perSprite(time.Since(start)))
			}
			if _, err := c.display.Draw(c.game, time.Second/120); err != nil { // every frame is then halfway between ticks
				b.Fatal(err)
			}
			for range 3 { // until the buffers have grown
				sharedWindow.runFrame(withDiorama)
				sharedWindow.runFrame(withDrawImage)
			}
			clear(samples)
			for b.Loop() {
				sharedWindow.runFrame(withDiorama)
				sharedWindow.runFrame(withDrawImage)
			}
			median := func(unit string) float64 { return slices.Sorted(slices.Values(samples[unit]))[len(samples[unit])/2] }
			for unit := range samples {
				b.ReportMetric(median(unit), unit)
			}
			b.ReportMetric(median("DrawImage-ns/sprite")/median("ns/sprite"), "times-faster")
			b.ReportMetric(0, "ns/op")
		})
	}
}
