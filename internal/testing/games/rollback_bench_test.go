package games

import (
	"image"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/rollbacktest"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// colliding is a field of sprites with colliders, all in view. Some bounce about, and the rest are
// walls and props that never move. If there are any of those, the field also has a tile map.
func colliding(name string, moving, resting int) sample {
	return sample{name: name, resolution: image.Pt(1920, 1080), options: func(size scale) []scene.Option {
		half := float32(size.length(1000))
		populate := func(c *system.Context) error {
			anywhere := func() transform.Transform2d {
				return at(mgl32.Vec2{between(c.Rand(), -half, half), between(c.Rand(), -half, half)})
			}
			for i := range moving * int(size) / int(usual) {
				spawn(c, anywhere(), item(int32(i%8)), collision.Collider{Shape: collision.Circle(4)},
					motion.Velocity{Linear: polar(between(c.Rand(), 0, 360), 60)})
			}
			shapes := []collision.Shape{collision.Box(16, 8), collision.Circle(5), collision.Box(8, 8), collision.Polygon(polar(0, 6), polar(120, 6), polar(240, 6))}
			for i := range resting * int(size) / int(usual) {
				spawn(c, anywhere(), item(int32(i%8)), collision.Collider{Shape: shapes[i%len(shapes)]})
			}
			if resting > 0 {
				spawn(c, transform.Transform2d{}, transform.DrawLayer(-1), pillars(int32(half/tile)))
			}
			spawn(c, transform.Transform2d{}, render.Camera2d{Zoom: optional.Of(540 / half)})
			return nil
		}
		bounce := system.Each("bounce", func(_ system.Computation, b bouncing) {
			for i := range b.Velocity {
				for axis, p := range b.Transform[i].Position {
					if v := &b.Velocity[i].Linear[axis]; p > half && *v > 0 || p < -half && *v < 0 {
						*v = -*v
					}
				}
			}
		})
		return []scene.Option{scene.Populate(populate), scene.Systems(bounce, motion.System(), collision.System(), render.System())}
	}}
}

type bouncing struct {
	Transform []transform.Transform2d `cache:"read"`
	Velocity  []motion.Velocity
}

// pillars returns a square map of floor tiles with solid pillars, which reaches edge cells from its centre.
func pillars(edge int32) render.Tilemap {
	ground := render.Tilemap{
		CellSize: mgl32.Vec2{tile, tile},
		Tilesets: []render.Tileset{{Image: "tiles.png", Tiles: []render.Tile{{ID: 7, Solid: true}}}},
	}
	for y := -edge; y <= edge; y++ {
		for x := -edge; x <= edge; x++ {
			if ground.Set(x, y, 1); pillarAt(x, y) {
				ground.Set(x, y, 8)
			}
		}
	}
	return ground
}

// eachRollbackGame runs a benchmark on the fields of colliding sprites and on each whole game, once it is in its steady state.
func eachRollbackGame(b *testing.B, run func(*testing.B, *game.Game)) {
	fields := []sample{colliding("moving", 10_000, 0), colliding("resting", 1_000, 9_000), colliding("tiny", 10, 0)}
	for _, s := range append(fields, samples...) {
		b.Run(s.name, func(b *testing.B) {
			size := usual
			if testing.Short() {
				size = tenth
			}
			g := s.start(b, size)
			g.play(warmFrames)
			run(b, g.Game)
		})
	}
}

// BenchmarkRestore compares six ticks and a frame with the same after Game.Restore.
func BenchmarkRestore(b *testing.B) {
	eachRollbackGame(b, func(b *testing.B, g *game.Game) { rollbacktest.TimeRestore(b, g, 6, (*game.Game).Restore, nil) })
}

// BenchmarkRollback is BenchmarkRestore for the restore of a match, after which corrections are smoothed.
func BenchmarkRollback(b *testing.B) {
	eachRollbackGame(b, func(b *testing.B, g *game.Game) { rollbacktest.TimeRestore(b, g, 6, rollbacktest.RollBack, nil) })
}

// BenchmarkHash compares Game.Hash with a snapshot.
func BenchmarkHash(b *testing.B) { eachRollbackGame(b, rollbacktest.TimeHash) }
