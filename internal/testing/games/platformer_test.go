package games

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// platformer has 500 characters that run and jump through a level of four storeys, and collect coins that come
// back. Each storey repeats one section: a hill with slopes, a one-way ledge, a lift and a sliding platform.
func platformer(size scale) []scene.Option {
	l := level{runners: size.count(500), sections: int32(size.count(20))}
	return []scene.Option{
		scene.Populate(l.populate),
		scene.Systems(
			system.New("run", run), system.Each("animate", animateRunners),
			motion.System(), collision.System(), ability.System(),
			system.New("bumps", bumps), system.New("coins", coins), render.System()),
	}
}

type (
	// A Runner's Speed is negative while it runs to the left.
	Runner struct{ Speed float32 }
	Coin   struct{}

	CoinDue struct{ At mgl32.Vec2 }

	// Platformer is the game's resource.
	Platformer struct {
		Label                                     entity.ID
		Jumps, Turns, Coins                       int
		Landings, SlopeLandings, PlatformLandings int
	}
)

func platformerCounts(w *entity.World) map[string]int {
	p := entity.Resource[Platformer](w)
	return map[string]int{
		"jumps": p.Jumps, "turns": p.Turns, "coins": p.Coins,
		"landings": p.Landings, "slope landings": p.SlopeLandings, "platform landings": p.PlatformLandings,
	}
}

const storeys = 4

// section is the part of the map that repeats. Coins are "o", and the one-way ledges "=".
var section = []string{
	`                              `,
	`                              `,
	`                              `,
	`             ooo              `,
	`            =====             `,
	`                         o    `,
	`     oo      o o              `,
	`           =======            `,
	`   /####\                     `,
	`  /######\    o        o  o   `,
	`##############################`,
}

var sectionCells = map[rune]render.Cell{'#': 1, '/': 2, '\\': 2 | render.FlipX, '=': 8}

// A level holds the settings of a platformer game.
type level struct {
	runners  int
	sections int32 // in each storey
}

func (l level) populate(c *system.Context) error {
	ground := render.Tilemap{CellSize: mgl32.Vec2{tile, tile}, Tilesets: []render.Tileset{{Image: "tiles.png", Tiles: []render.Tile{
		{ID: 0, Solid: true},
		{ID: 1, Shapes: []render.TileShape{{Points: []mgl32.Vec2{{0, 0}, {tile, 0}, {tile, tile}}}}},
		{ID: 7, OneWay: true},
	}}}}
	width, height := int32(len(section[0])), int32(len(section))
	columns, rows := l.sections*width, storeys*height
	for y := int32(0); y < rows; y += height {
		for x := int32(0); x < columns; x += width {
			buildSection(c, &ground, x, y)
		}
	}
	for x := range columns {
		ground.Set(x, -1, sectionCells['#'])
	}
	for y := range rows {
		ground.Set(-1, y, sectionCells['#'])
		ground.Set(columns, y, sectionCells['#'])
	}
	spawn(c, transform.Transform2d{}, ground)

	for i := range l.runners {
		// They start in a row under the ceiling of each storey.
		x := tile + i*int(columns-2)*tile/l.runners
		y := -(i%storeys*int(height) + 1) * tile
		runner := spawn(c, at(mgl32.Vec2{float32(x), float32(y)}), transform.DrawLayer(2),
			Runner{Speed: between(c.Rand(), 70, 130) * float32(1-2*c.Rand().IntN(2))},
			render.Sprite{Image: "hero.png"}, characterSheet, characterClips,
			collision.Collider{Shape: collision.Box(10, 14)}, collision.Body{}, motion.Velocity{},
			motion.Gravity{Acceleration: mgl32.Vec2{0, -900}, MaxFall: optional.Of(500)})
		if i == l.runners/2 {
			bounds := render.Rect{Min: mgl32.Vec2{-tile, float32(-rows * tile)}, Max: mgl32.Vec2{float32((columns + 1) * tile), tile}}
			spawn(c, transform.Transform2d{}, render.Camera2d{Follow: runner, Smoothing: 0.2, Bounds: bounds})
		}
	}
	entity.Resource[Platformer](c.World()).Label = spawnLabel(c)
	return nil
}

// buildSection sets the tiles, and spawns the coins and platforms, of the section whose top left cell is given.
func buildSection(c *system.Context, ground *render.Tilemap, left, top int32) {
	centre := func(x, y int) mgl32.Vec2 {
		return ground.CellRect(left+int32(x), top+int32(y)).Min.Add(mgl32.Vec2{tile / 2, tile / 2})
	}
	for y, row := range section {
		for x, symbol := range row {
			ground.Set(left+int32(x), top+int32(y), sectionCells[symbol])
			if symbol == 'o' {
				spawnCoin(c, centre(x, y))
			}
		}
	}
	platform := func(from, to mgl32.Vec2, oneWay bool) {
		spawn(c, at(from), transform.DrawLayer(1), render.Sprite{Size: optional.XY(48, 8), Tint: render.RGB(200, 160, 90)},
			collision.Collider{Shape: collision.Box(48, 8), OneWay: oneWay},
			motion.MoveTo{To: to, Ticks: 90 + c.Rand().IntN(60), Ease: motion.InOutSine, Repeat: motion.PingPong})
	}
	platform(centre(20, 9), centre(20, 4), true)
	platform(centre(24, 7), centre(28, 7), false)
}

func spawnCoin(c *system.Context, p mgl32.Vec2) {
	spawn(c, at(p), transform.DrawLayer(1), Coin{}, render.Sprite{Image: "items.png"}, characterSheet, characterClips,
		collision.Collider{Shape: collision.Circle(5), Sensor: true})
}

type runners struct {
	Velocity []motion.Velocity
	Body     []collision.Body
	Runner   []Runner `cache:"read"`
}

func run(c *system.Context) error {
	state, cache := entity.Resource[Platformer](c.World()), system.NewCache[runners](c)
	system.On(c, func(system.Computation) {
		for b := range cache.Batches() {
			for i, runner := range b.Runner {
				b.Velocity[i].Linear[0] = runner.Speed
				b.Body[i].Drop = c.Rand().IntN(120) == 0
				if b.Body[i].OnFloor() && c.Rand().IntN(40) == 0 {
					b.Velocity[i].Linear[1] = 340
					state.Jumps++
				}
			}
		}
	})
	return nil
}

type animatedRunners struct {
	Sprite    []render.Sprite
	Animation []render.Animation
	Body      []collision.Body `cache:"read"`
	Runner    []Runner         `cache:"read"`
}

func animateRunners(_ system.Computation, b animatedRunners) {
	for i, runner := range b.Runner {
		b.Sprite[i].FlipX = runner.Speed < 0
		if b.Body[i].OnFloor() {
			b.Animation[i].Play("walk")
		} else {
			b.Animation[i].Play("jump")
		}
	}
}

func bumps(c *system.Context) error {
	w, state := c.World(), entity.Resource[Platformer](c.World())
	system.On(c, func(e collision.HitWall) {
		if runner := entity.Get[Runner](w, e.ID); runner.Speed*e.Normal[0] < 0 {
			runner.Speed = -runner.Speed
			state.Turns++
		}
	})
	system.On(c, func(e collision.Landed) {
		state.Landings++
		if e.Normal[0] != 0 {
			state.SlopeLandings++
		}
		if has[motion.MoveTo](w, e.Other) {
			state.PlatformLandings++
		}
	})
	return nil
}

func coins(c *system.Context) error {
	w, state, timers := c.World(), entity.Resource[Platformer](c.World()), ability.NewTimers[CoinDue](c)
	system.On(c, func(e collision.Entered) {
		if has[Coin](w, e.ID) && has[Runner](w, e.Other) {
			state.Coins++
			_, err := timers.After(0, 60, CoinDue{positionOf(w, e.ID)})
			c.Fail(err)
			c.Fail(c.RemoveEntity(e.ID))
		}
	})
	system.On(c, func(e CoinDue) { spawnCoin(c, e.At) })
	system.On(c, func(system.Computation) {
		entity.Get[render.Text](w, state.Label).Value = fmt.Sprintf("Coins: %d", state.Coins)
	}, system.In(system.React))
	return nil
}
