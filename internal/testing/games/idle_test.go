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
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// idle is a large world in which little happens: about 200,000 still sprites on a map of a million tiles. Half
// have colliders, and a tenth are crops that grow by timers. A hero tours it with 100 villagers, who harvest.
func idle(size scale) []scene.Option {
	l := countryside{side: int32(size.length(1000)), villagers: size.count(100), spread: float32(size.length(450))}
	return []scene.Option{
		scene.Populate(l.populate),
		scene.Systems(
			system.New("wander", wander), motion.System(), collision.System(), ability.System(),
			system.New("farming", farming), render.System()),
	}
}

type (
	// A Wanderer strolls about the point at Offset from the hero. The hero strolls about a point on its tour.
	Wanderer struct {
		Offset mgl32.Vec2
		Speed  float32
	}
	Crop struct{ Stage int32 }

	Grew struct{ Crop entity.ID }

	// Idle is the game's resource.
	Idle struct {
		Hero, Label              entity.ID
		Growths, Harvests, Bumps int
	}
)

func idleCounts(w *entity.World) map[string]int {
	i := entity.Resource[Idle](w)
	return map[string]int{"growths": i.Growths, "harvests": i.Harvests, "bumps": i.Bumps}
}

const (
	growthTicks = 1800 // from one stage of a crop to the next
	ripe        = 3
	tourRadius  = 1200
)

// A countryside holds the settings of an idle game.
type countryside struct {
	side      int32 // of the map, in cells
	villagers int
	spread    float32 // how far from the hero they stay
}

func (l countryside) populate(c *system.Context) error {
	const water = 8
	ground := render.Tilemap{CellSize: mgl32.Vec2{tile, tile}, Tilesets: []render.Tileset{{Image: "tiles.png", Tiles: []render.Tile{
		{ID: water - 1, Solid: true, Frames: []render.TileFrame{{ID: 6, Seconds: 0.5}, {ID: 7, Seconds: 0.5}}},
	}}}}
	r, timers := c.Rand(), ability.NewTimers[Grew](c)
	for y := -l.side / 2; y < l.side/2; y++ {
		for x := -l.side / 2; x < l.side/2; x++ {
			ground.Set(x, y, render.Cell(1+r.IntN(3)))
			pose := at(ground.CellRect(x, y).Min.Add(mgl32.Vec2{tile / 2, tile / 2}))
			switch roll := r.IntN(100); {
			case roll < 10: // a flower
				spawn(c, pose, transform.DrawLayer(1), item(7))
			case roll < 18: // a tree
				spawn(c, pose, transform.DrawLayer(2), item(0), render.YSort{}, collision.Collider{Shape: collision.Circle(4)})
			case roll < 20:
				stage := r.Int32N(ripe + 1)
				crop := spawn(c, pose, transform.DrawLayer(1), item(1+stage), Crop{stage}, collision.Collider{Shape: collision.Box(12, 12), Sensor: true})
				_, err := timers.After(crop, 1+r.IntN(growthTicks), Grew{crop})
				c.Fail(err)
			case roll < 21:
				ground.Set(x, y, water)
			}
		}
	}
	spawn(c, transform.Transform2d{}, ground)

	walker := func(image string, w Wanderer) entity.ID {
		return spawn(c, at(w.Offset.Add(mgl32.Vec2{tourRadius, 0})), transform.DrawLayer(2), render.YSort{}, w,
			render.Sprite{Image: image}, characterSheet, characterClips,
			collision.Collider{Shape: collision.Circle(5)}, collision.Body{TopDown: true}, motion.Velocity{})
	}
	state := entity.Resource[Idle](c.World())
	state.Hero = walker("hero.png", Wanderer{Speed: 80})
	for range l.villagers {
		walker("monster.png", Wanderer{Offset: polar(between(r, 0, 360), between(r, 30, l.spread)), Speed: between(r, 80, 110)})
	}
	spawn(c, transform.Transform2d{}, render.Camera2d{Follow: state.Hero, Smoothing: 0.2})
	state.Label = spawnLabel(c)
	return nil
}

type wanderers struct {
	ID        []entity.ID
	Velocity  []motion.Velocity
	Transform []transform.Transform2d `cache:"read"`
	Wanderer  []Wanderer              `cache:"read"`
}

func wander(c *system.Context) error {
	state, cache := entity.Resource[Idle](c.World()), system.NewCache[wanderers](c)
	system.On(c, func(system.Computation) {
		hero := positionOf(c.World(), state.Hero)
		for b := range cache.Batches() {
			for i, wanderer := range b.Wanderer {
				if c.Rand().IntN(20) != 0 {
					continue
				}
				goal := hero.Add(wanderer.Offset)
				if b.ID[i] == state.Hero {
					goal = polar(float32(c.Ticks())/30, tourRadius)
				}
				goal = goal.Add(polar(between(c.Rand(), 0, 360), 100))
				b.Velocity[i].Linear = towards(b.Transform[i].Position, goal, wanderer.Speed)
			}
		}
	})
	system.On(c, func(collision.HitWall) { state.Bumps++ })
	return nil
}

func farming(c *system.Context) error {
	w, state, timers := c.World(), entity.Resource[Idle](c.World()), ability.NewTimers[Grew](c)
	setStage := func(id entity.ID, stage int32) {
		entity.Get[Crop](w, id).Stage = stage
		*entity.Get[render.Sprite](w, id) = item(1 + stage)
	}
	system.On(c, func(e Grew) {
		state.Growths++
		crop, _ := entity.Value[Crop](w, e.Crop)
		setStage(e.Crop, (crop.Stage+1)%(ripe+1)) // a ripe crop that is left goes to seed
		_, err := timers.After(e.Crop, growthTicks, e)
		c.Fail(err)
	})
	system.On(c, func(e collision.Entered) {
		if crop, ok := entity.Value[Crop](w, e.ID); ok && crop.Stage == ripe && has[Wanderer](w, e.Other) {
			state.Harvests++
			setStage(e.ID, 0)
		}
	})
	system.On(c, func(system.Computation) {
		entity.Get[render.Text](w, state.Label).Value = fmt.Sprintf("Harvests: %d", state.Harvests)
	}, system.In(system.React))
	return nil
}
