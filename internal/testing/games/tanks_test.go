package games

import (
	"errors"
	"fmt"
	"strconv"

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
	"github.com/diorama/diorama/transform/fmath"
)

type (
	Tank struct {
		Team, Health int
		Waypoint     mgl32.Vec2
	}
	Gun   struct{ Team int }
	Bar   struct{}
	Shell struct{ Damage, Team int }
	Score struct{}

	Damage struct {
		Target entity.ID
		Amount int
	}
	Destroyed struct{ Team int }

	Tally struct {
		Shots, Hits int
		Losses      [2]int
	}
)

type shellBundle struct {
	factories.Sprite2dBundle
	Shell    Shell
	Velocity motion.Velocity
	Collider collision.Collider
	Lifetime ability.Lifetime
}

type numberBundle struct {
	factories.Spatial2dBundle
	Text     render.Text
	Rise     motion.MoveTo
	Fade     motion.FadeTo
	Lifetime ability.Lifetime
}

const (
	fullHealth = 100
	gunRange   = 200
	tankSpeed  = 40
	shellSpeed = 400
)

var teamColors = [2]render.Color{render.RGB(200, 70, 60), render.RGB(60, 110, 210)}

func hulls(team int) collision.Layers  { return 1 << team }
func shells(team int) collision.Layers { return 4 << team }

func tankPrefab(team int) *factories.Prefab {
	turret := factories.NewPrefab(transform.Transform2d{}, transform.DrawLayer(1), Gun{team},
		render.Sprite{Size: optional.XY(16, 4), Anchor: mgl32.Vec2{-0.3, 0}, Tint: render.RGB(220, 220, 220)},
		ability.Abilities{{Name: "fire", Cooldown: 60}})
	bar := factories.NewPrefab(transform.Transform2d{Position: mgl32.Vec2{-10, 15}}, transform.DrawLayer(2), Bar{},
		transform.Ignore{Rotation: true},
		render.Sprite{Size: optional.XY(20, 3), Anchor: mgl32.Vec2{-0.5, 0}, Tint: render.RGB(60, 220, 60)})
	return factories.NewPrefab(transform.Transform2d{}, transform.DrawLayer(1), motion.Velocity{},
		render.Sprite{Size: optional.XY(20, 14), Tint: teamColors[team]},
		collision.Collider{Shape: collision.Box(20, 14), Layer: collision.Only(hulls(team)), Mask: collision.Only(shells(1 - team))},
	).With(turret, bar)
}

func tanksCounts(w *entity.World) map[string]int {
	t := entity.Resource[Tally](w)
	return map[string]int{"shots": t.Shots, "hits": t.Hits, "losses": t.Losses[0] + t.Losses[1]}
}

// tanks is a battle of 3,000 tanks, each with a turret that aims at the nearest enemy and a health bar that does not turn.
func tanks(size scale) []scene.Option {
	count := size.count(3000)
	side := 60 * fmath.Sqrt(float32(count))
	prefabs := [2]*factories.Prefab{tankPrefab(0), tankPrefab(1)}

	anywhere := func(c *system.Context) mgl32.Vec2 {
		return fmath.Mul2(mgl32.Vec2{c.Rand().Float32() - 0.5, c.Rand().Float32() - 0.5}, side)
	}
	deploy := func(c *system.Context, team int) error {
		_, err := prefabs[team].Spawn(c.Home(), transform.Transform2d{Position: anywhere(c)},
			Tank{Team: team, Health: fullHealth, Waypoint: anywhere(c)})
		return err
	}

	populate := func(c *system.Context) error {
		for i := range count {
			if err := deploy(c, i%2); err != nil {
				return err
			}
		}
		_, ground := c.Spawn(transform.Transform2d{}, render.Shape{Size: optional.XY(side, side), Fill: render.RGB(60, 70, 45)})
		_, camera := c.Spawn(transform.Transform2d{Position: mgl32.Vec2{-side / 4, -side / 4}}, render.Camera2d{},
			motion.MoveTo{To: mgl32.Vec2{side / 4, side / 4}, Ticks: 600, Ease: motion.InOutSine, Repeat: motion.PingPong})
		hud, panel := c.Spawn(transform.Transform2d{Position: mgl32.Vec2{220, -24}}, transform.DrawLayer(100),
			render.ScreenAnchor{At: mgl32.Vec2{-0.5, 0.5}},
			render.Shape{Size: optional.XY(420, 32), Radius: 6, Fill: render.RGBA(0, 0, 0, 180)})
		_, label := c.Spawn(entity.ChildOf(hud), transform.Transform2d{}, render.Text{}, Score{})
		return errors.Join(ground, camera, panel, label)
	}

	drive := system.New("drive", func(c *system.Context) error {
		cache := system.NewCache[struct {
			Tank     []Tank
			Pose     []transform.Transform2d
			Velocity []motion.Velocity
		}](c)
		system.On(c, func(system.Computation) {
			for b := range cache.Batches() {
				tank, pose, velocity := b.Tank, b.Pose, b.Velocity
				for i := range tank {
					if fmath.Len2(tank[i].Waypoint.Sub(pose[i].Position)) < 30 {
						tank[i].Waypoint = anywhere(c)
					}
					want := pose[i]
					want.LookAt(tank[i].Waypoint)
					pose[i].Rotation = pose[i].Rotation.Lerp(want.Rotation, 0.05)
					velocity[i].Linear = fmath.Mul2(pose[i].Forward(), tankSpeed)
				}
			}
		})
		return nil
	})

	aim := system.New("aim", func(c *system.Context) error {
		w, space := c.World(), collision.SpaceOf(c)
		turrets := system.NewCache[struct {
			ID     []entity.ID
			Pose   []transform.Transform2d
			Gun    []Gun                       `cache:"read"`
			Global []transform.GlobalTransform `cache:"read"`
		}](c)
		system.On(c, func(system.Computation) {
			for b := range turrets.Batches() {
				ids, pose, turret, global := b.ID, b.Pose, b.Gun, b.Global
				for i := range ids {
					enemies := collision.Filter{Mask: collision.Only(hulls(1 - turret[i].Team))}
					hit, ok := space.Nearest(global[i].Position2d(), gunRange, enemies)
					if !ok {
						continue
					}
					hull, _ := entity.Value[transform.GlobalTransform](w, w.Parent(ids[i]))
					target, _ := hull.PointToLocal2d(hit.Point)
					want := pose[i]
					want.LookAt(target)
					pose[i].Rotation = pose[i].Rotation.Lerp(want.Rotation, 0.15)
					if fmath.Dot2(pose[i].Forward(), want.Forward()) > 0.99 {
						ability.Use(c, ids[i], "fire")
					}
				}
			}
		})
		return nil
	})

	guns := system.New("guns", func(c *system.Context) error {
		w, tally := c.World(), entity.Resource[Tally](c.World())
		system.On(c, func(e ability.Used) {
			turret, _ := entity.Value[Gun](w, e.Entity)
			global, _ := entity.Value[transform.GlobalTransform](w, e.Entity)
			pose := global.Pose2d()
			pose.TranslateLocal(mgl32.Vec2{12, 0})
			_, err := entity.Spawn(c.Home(), shellBundle{
				Sprite2dBundle: factories.Sprite2dBundle{Transform: pose, Layer: 4,
					Sprite: render.Sprite{Size: optional.XY(4, 2), Tint: render.RGB(255, 230, 90)}},
				Shell:    Shell{Damage: 5 + c.Rand().IntN(10), Team: turret.Team},
				Velocity: motion.Velocity{Linear: fmath.Mul2(pose.Forward(), shellSpeed)},
				Collider: collision.Collider{Shape: collision.Circle(2), Sensor: true,
					Layer: collision.Only(shells(turret.Team)), Mask: collision.Only(hulls(1 - turret.Team))},
				Lifetime: ability.Lifetime{Ticks: 35},
			})
			c.Fail(err)
			tally.Shots++
		})
		system.On(c, func(e collision.Entered) {
			if shell, ok := entity.Value[Shell](w, e.ID); ok && w.Alive(e.Other) {
				c.Fail(c.RemoveEntity(e.ID))
				system.Emit(c, Damage{e.Other, shell.Damage})
			}
		})
		return nil
	})

	damage := system.New("damage", func(c *system.Context) error {
		w, tally := c.World(), entity.Resource[Tally](c.World())
		system.On(c, func(e Damage) {
			tally.Hits++
			tank := entity.Get[Tank](w, e.Target)
			tank.Health -= e.Amount
			pose, _ := entity.Value[transform.Transform2d](w, e.Target)
			_, err := entity.Spawn(c.Home(), numberBundle{
				Spatial2dBundle: factories.Spatial2dBundle{Transform: transform.Transform2d{Position: pose.Position}, Layer: 10},
				Text:            render.Text{Value: strconv.Itoa(e.Amount), Size: optional.Of(12)},
				Rise:            motion.MoveTo{To: pose.Position.Add(mgl32.Vec2{0, 30}), Ticks: 40, Ease: motion.OutQuad},
				Fade:            motion.FadeTo{To: 0, Ticks: 40, Ease: motion.InQuad},
				Lifetime:        ability.Lifetime{Ticks: 45},
			})
			c.Fail(err)
			if tank.Health <= 0 {
				system.Emit(c, Destroyed{tank.Team})
				c.Fail(c.RemoveEntity(e.Target))
			}
		})
		system.On(c, func(e Destroyed) {
			tally.Losses[e.Team]++
			c.Fail(deploy(c, e.Team))
		})
		return nil
	})

	bars := system.New("bars", func(c *system.Context) error {
		w := c.World()
		cache := system.NewCache[struct {
			ID   []entity.ID
			Pose []transform.Transform2d
			_    []Bar
		}](c)
		system.On(c, func(system.Computation) {
			for b := range cache.Batches() {
				ids, pose := b.ID, b.Pose
				for i := range ids {
					tank, _ := entity.Value[Tank](w, w.Parent(ids[i]))
					pose[i].Scale = transform.Scaled(float32(tank.Health)/fullHealth, 1)
				}
			}
		})
		return nil
	})

	hud := system.New("hud", func(c *system.Context) error {
		tally := entity.Resource[Tally](c.World())
		labels := system.NewCache[struct {
			Text []render.Text
			_    []Score
		}](c)
		system.On(c, func(system.Computation) {
			for b := range labels.Batches() {
				b.Text[0].Value = fmt.Sprintf("Red lost %d   Blue lost %d   Shots %d   Hits %d", tally.Losses[0], tally.Losses[1], tally.Shots, tally.Hits)
			}
		})
		return nil
	})

	return []scene.Option{
		scene.Populate(populate),
		scene.Systems(ability.System(), drive, aim, guns, damage, bars, hud, motion.System(), collision.System(), render.System()),
	}
}
