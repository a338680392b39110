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

// bullets is a bullet-hell game. Drifting turrets keep about 10,000 bullets in the air, in rings, spirals and
// aimed fans, and a ship weaves through them. A bullet that hits the ship is removed; one that grazes it scores.
func bullets(size scale) []scene.Option {
	f := battlefield{turrets: size.count(20), half: mgl32.Vec2{float32(size.length(560)), float32(size.length(300))}}
	return []scene.Option{
		scene.Populate(f.populate),
		scene.Systems(
			system.New("pilot", f.pilot), system.New("fire", fire),
			motion.System(), collision.System(), ability.System(),
			system.New("contacts", bulletContacts), system.New("score", bulletScore), render.System()),
	}
}

type (
	Turret    struct{ Phase int }
	Bullet    struct{ Grazed bool }
	Hitbox    struct{}
	GrazeRing struct{}

	ShipHit    struct{ Bullet entity.ID }
	ShipGrazed struct{ Bullet entity.ID }

	// BulletHell is the game's resource.
	BulletHell struct {
		Ship, Label           entity.ID
		Hits, Grazes, Expired int
	}
)

func bulletsCounts(w *entity.World) map[string]int {
	b := entity.Resource[BulletHell](w)
	return map[string]int{"hits": b.Hits, "grazes": b.Grazes, "expiries": b.Expired}
}

const (
	shipLayer collision.Layers = 1 << iota
	bulletLayer
)

// Each turret keeps volleySize * bulletTicks / reloadTicks = 500 bullets in the air.
const (
	volleySize  = 25
	reloadTicks = 6
	bulletTicks = 120
)

// A battlefield holds the settings of a bullets game.
type battlefield struct {
	turrets int
	half    mgl32.Vec2 // half of its width and height
}

func (f battlefield) randomPoint(c *system.Context) mgl32.Vec2 {
	return mgl32.Vec2{between(c.Rand(), -f.half[0], f.half[0]), between(c.Rand(), -f.half[1], f.half[1])}
}

func (f battlefield) populate(c *system.Context) error {
	for i := range f.turrets {
		spawn(c, at(f.randomPoint(c)), transform.DrawLayer(1), Turret{Phase: i},
			render.Sprite{Image: "monster.png", Size: optional.XY(32, 32)}, characterSheet, characterClips,
			motion.MoveTo{To: f.randomPoint(c), Ticks: 400, Ease: motion.InOutSine, Repeat: motion.PingPong})
	}
	sensor := func(radius float32) collision.Collider {
		return collision.Collider{Shape: collision.Circle(radius), Sensor: true, Layer: collision.Only(shipLayer), Mask: collision.Only(bulletLayer)}
	}
	state := entity.Resource[BulletHell](c.World())
	state.Ship = spawn(c, transform.Transform2d{}, transform.DrawLayer(1), motion.Velocity{}, Hitbox{}, sensor(3),
		render.Sprite{Image: "hero.png"}, characterSheet, characterClips)
	spawn(c, entity.ChildOf(state.Ship), transform.Transform2d{}, GrazeRing{}, sensor(20),
		render.Shape{Radius: 20, Stroke: render.RGB(255, 255, 255), Width: 1})
	spawn(c, transform.Transform2d{}, render.Camera2d{Zoom: optional.Of(min(1, 560/f.half[0]))})
	state.Label = spawnLabel(c)
	return nil
}

func (f battlefield) pilot(c *system.Context) error {
	w, state := c.World(), entity.Resource[BulletHell](c.World())
	system.On(c, func(system.Computation) {
		entity.Get[motion.Velocity](w, state.Ship).Linear = towards(positionOf(w, state.Ship), f.randomPoint(c), 160)
	}, system.Every(20))
	return nil
}

type turrets struct {
	Transform []transform.Transform2d `cache:"read"`
	Turret    []Turret                `cache:"read"`
}

func fire(c *system.Context) error {
	state, cache := entity.Resource[BulletHell](c.World()), system.NewCache[turrets](c)
	system.On(c, func(system.Computation) {
		ship := positionOf(c.World(), state.Ship)
		for b := range cache.Batches() {
			for i, turret := range b.Turret {
				if clock := int(c.Ticks()) + turret.Phase*7; clock%reloadTicks == 0 {
					fireVolley(c, clock/reloadTicks, b.Transform[i].Position, ship)
				}
			}
		}
	})
	return nil
}

// fireVolley spawns a turret's nth volley. The patterns take turns, and one in four is of circles, not sprites.
func fireVolley(c *system.Context, n int, from, ship mgl32.Vec2) {
	shoot := func(velocity mgl32.Vec2, look any) {
		pose := at(from)
		pose.LookAt(from.Add(velocity))
		spawn(c, pose, transform.DrawLayer(2), look, Bullet{}, motion.Velocity{Linear: velocity}, ability.Lifetime{Ticks: bulletTicks},
			collision.Collider{Shape: collision.Circle(3), Sensor: true, Layer: collision.Only(bulletLayer), Mask: collision.Only(shipLayer)})
	}
	for i := range volleySize {
		switch n % 4 {
		case 0: // a ring
			shoot(polar(float32(n*5%360+i*360/volleySize), 130), item(1))
		case 1: // a spiral
			shoot(polar(float32(n*23%360+i*12), float32(100+4*i)), item(4))
		case 2: // a fan at the ship
			shoot(transform.Degrees(float32(4*(i-volleySize/2))).Apply(towards(from, ship, 180)), item(7))
		default: // a spray
			shoot(polar(between(c.Rand(), 0, 360), between(c.Rand(), 80, 200)), render.Shape{Radius: 4, Fill: render.RGB(255, 120, 200)})
		}
	}
}

func bulletContacts(c *system.Context) error {
	w := c.World()
	system.On(c, func(e collision.Entered) {
		switch bullet := entity.Get[Bullet](w, e.ID); {
		case bullet == nil:
		case has[Hitbox](w, e.Other):
			system.Emit(c, ShipHit{e.ID})
		case has[GrazeRing](w, e.Other) && !bullet.Grazed:
			bullet.Grazed = true
			system.Emit(c, ShipGrazed{e.ID})
		}
	})
	return nil
}

func bulletScore(c *system.Context) error {
	w, state := c.World(), entity.Resource[BulletHell](c.World())
	system.On(c, func(e ShipHit) {
		state.Hits++
		c.Fail(c.RemoveEntity(e.Bullet))
	})
	system.On(c, func(e ShipGrazed) {
		state.Grazes++
		spawn(c, at(positionOf(w, e.Bullet)), transform.DrawLayer(3), render.Sprite{Size: optional.XY(3, 3)},
			motion.Velocity{Linear: polar(between(c.Rand(), 0, 360), 60)}, motion.FadeTo{Ticks: 15}, ability.Lifetime{Ticks: 20})
	})
	system.On(c, func(ability.Expired) { state.Expired++ })
	system.On(c, func(system.Computation) {
		entity.Get[render.Text](w, state.Label).Value = fmt.Sprintf("Grazes: %d   Hits: %d", state.Grazes, state.Hits)
	}, system.In(system.React))
	return nil
}
