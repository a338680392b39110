package games

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// horde is a top-down survival game. 2,000 monsters close in on a hero, who circles among pillars and shoots.
// A monster dies of its wounds or as it bites, may drop a gem, and is replaced at the edge of the arena.
func horde(size scale) []scene.Option {
	a := arena{monsters: size.count(2000), radius: size.length(1000), volley: size.length(16)}
	return []scene.Option{
		scene.Populate(a.populate),
		scene.Systems(
			system.New("hero", a.hero), system.New("chase", chase),
			motion.System(), collision.System(), ability.System(),
			system.New("combat", combat), system.New("deaths", a.deaths), render.System()),
	}
}

type (
	Monster struct{ Speed float32 }
	Health  struct{ Points, Full int }
	Shot    struct{ Damage int }
	Gem     struct{}
	Hurtbox struct{}

	Died struct{ Monster entity.ID }

	// Horde is the game's resource.
	Horde struct {
		Hero, Label              entity.ID
		Hits, Kills, Bites, Gems int
	}
)

func hordeCounts(w *entity.World) map[string]int {
	h := entity.Resource[Horde](w)
	return map[string]int{"hits": h.Hits, "kills": h.Kills, "bites": h.Bites, "gems": h.Gems}
}

const (
	wallLayer collision.Layers = 1 << iota
	heroLayer
	monsterLayer
	shotLayer
	gemLayer
)

// heroOrbit is the radius of the circle that the hero follows.
const heroOrbit = 100

var monsterPrefab = factories.NewPrefab(
	transform.Transform2d{}, transform.DrawLayer(2), render.YSort{Offset: -8},
	render.Sprite{Image: "monster.png"}, characterSheet, characterClips,
	collision.Collider{Shape: collision.Circle(7), Layer: collision.Only(monsterLayer)},
	collision.Body{TopDown: true}, motion.Velocity{}, Health{Points: 4, Full: 4},
).With(factories.NewPrefab(
	at(mgl32.Vec2{0, 11}), render.Shape{Size: optional.XY(14, 2), Fill: render.RGB(220, 40, 40)}))

// An arena holds the settings of a horde game.
type arena struct {
	monsters int
	radius   int // of the circle on which monsters appear
	volley   int // the shots that the hero fires at once
}

// pillarAt reports whether a cell of the arena's map is part of a pillar.
func pillarAt(x, y int32) bool { return (x+3)&15 < 2 && (y+11)&15 < 2 }

func (a arena) populate(c *system.Context) error {
	ground := render.Tilemap{
		CellSize: mgl32.Vec2{tile, tile},
		Tilesets: []render.Tileset{{Image: "tiles.png", Tiles: []render.Tile{{ID: 7, Solid: true}}}},
	}
	edge := int32(a.radius/tile + 4)
	for y := -edge; y <= edge; y++ {
		for x := -edge; x <= edge; x++ {
			cell := render.Cell(1 + c.Rand().IntN(3))
			if max(x, -x, y, -y) == edge || pillarAt(x, y) {
				cell = 8
			}
			ground.Set(x, y, cell)
		}
	}
	spawn(c, transform.Transform2d{}, ground)

	state := entity.Resource[Horde](c.World())
	state.Hero = spawn(c, at(mgl32.Vec2{heroOrbit, 0}), transform.DrawLayer(2), render.YSort{Offset: -8},
		render.Sprite{Image: "hero.png"}, characterSheet, characterClips, collision.Body{TopDown: true}, motion.Velocity{},
		collision.Collider{Shape: collision.Circle(7), Layer: collision.Only(heroLayer), Mask: collision.Only(wallLayer)})
	spawn(c, entity.ChildOf(state.Hero), transform.Transform2d{}, Hurtbox{}, collision.Collider{
		Shape: collision.Circle(24), Sensor: true, Layer: collision.Only(heroLayer), Mask: collision.Only(monsterLayer | gemLayer)})
	spawn(c, transform.Transform2d{}, render.Camera2d{Follow: state.Hero, Smoothing: 0.2})
	state.Label = spawnLabel(c)

	// Monsters that walk inwards at a steady rate are spread evenly over the distances, so they start that way.
	for range a.monsters {
		spawnMonster(c, between(c.Rand(), heroOrbit/2, float32(a.radius)))
	}
	return nil
}

// spawnMonster makes a monster at some distance from the middle of the arena, outside the pillars.
func spawnMonster(c *system.Context, distance float32) {
	grid := render.Tilemap{CellSize: mgl32.Vec2{tile, tile}}
	p := polar(between(c.Rand(), 0, 360), distance)
	for pillarAt(grid.CellAt(p)) {
		p = polar(between(c.Rand(), 0, 360), distance)
	}
	_, err := monsterPrefab.Spawn(c.Home(), at(p), Monster{Speed: between(c.Rand(), 45, 75)})
	c.Fail(err)
}

func (a arena) hero(c *system.Context) error {
	w, state := c.World(), entity.Resource[Horde](c.World())
	system.On(c, func(system.Computation) {
		goal := polar(float32(c.Ticks()%360), heroOrbit)
		entity.Get[motion.Velocity](w, state.Hero).Linear = towards(positionOf(w, state.Hero), goal, 90)
	})
	system.On(c, func(system.Computation) {
		for range a.volley {
			spawn(c, at(positionOf(w, state.Hero)), transform.DrawLayer(3), item(0), Shot{Damage: 1 + c.Rand().IntN(3)},
				motion.Velocity{Linear: polar(between(c.Rand(), 0, 360), 360)}, ability.Lifetime{Ticks: 45},
				collision.Collider{Shape: collision.Circle(3), Sensor: true,
					Layer: collision.Only(shotLayer), Mask: collision.Only(wallLayer | monsterLayer)})
		}
	}, system.Every(4))
	system.On(c, func(system.Computation) {
		entity.Get[render.Text](w, state.Label).Value = fmt.Sprintf("Kills: %d   Gems: %d", state.Kills, state.Gems)
	}, system.In(system.React))
	return nil
}

type chasers struct {
	Velocity  []motion.Velocity
	Sprite    []render.Sprite
	Transform []transform.Transform2d `cache:"read"`
	Monster   []Monster               `cache:"read"`
}

func chase(c *system.Context) error {
	state, cache := entity.Resource[Horde](c.World()), system.NewCache[chasers](c)
	system.On(c, func(system.Computation) {
		hero := positionOf(c.World(), state.Hero)
		for b := range cache.Batches() {
			for i, monster := range b.Monster {
				b.Velocity[i].Linear = towards(b.Transform[i].Position, hero, monster.Speed)
				b.Sprite[i].FlipX = b.Velocity[i].Linear[0] < 0
			}
		}
	})
	return nil
}

func combat(c *system.Context) error {
	w, state := c.World(), entity.Resource[Horde](c.World())
	system.On(c, func(e collision.Entered) {
		shot, ok := entity.Value[Shot](w, e.ID)
		if !ok {
			return
		}
		c.Fail(c.RemoveEntity(e.ID))
		health := entity.Get[Health](w, e.Other)
		if health == nil {
			return
		}
		state.Hits++
		if health.Points -= shot.Damage; health.Points <= 0 {
			state.Kills++
			system.Emit(c, Died{e.Other})
			return
		}
		for bar := range w.Children(e.Other) {
			entity.Get[render.Shape](w, bar).Size = optional.XY(float32(14*health.Points/health.Full), 2)
		}
	})
	system.On(c, func(e collision.Entered) {
		switch {
		case !has[Hurtbox](w, e.ID):
		case has[Gem](w, e.Other):
			state.Gems++
			c.Fail(c.RemoveEntity(e.Other))
		case has[Monster](w, e.Other):
			state.Bites++
			system.Emit(c, Died{e.Other})
		}
	})
	return nil
}

func (a arena) deaths(c *system.Context) error {
	system.On(c, func(e Died) {
		if c.Rand().IntN(2) == 0 {
			spawn(c, at(positionOf(c.World(), e.Monster)), transform.DrawLayer(1), item(3), Gem{}, ability.Lifetime{Ticks: 120},
				collision.Collider{Shape: collision.Circle(5), Sensor: true, Layer: collision.Only(gemLayer), Mask: collision.Only(heroLayer)})
		}
		c.Fail(c.RemoveEntity(e.Monster))
		spawnMonster(c, float32(a.radius))
	})
	return nil
}
