// Package portable_test records a game that uses every built-in system, for other platforms to replay.
package portable_test

import (
	"encoding/binary"
	"errors"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/debug"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/mirror"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

type (
	// Tally counts what the systems did, and sums what they worked out, so that the hash covers it.
	Tally struct {
		Seen map[string]int
		Sum  float32
	}
	// Buoy is mirrored to an outside object.
	Buoy struct{ Drift float32 }
	// Chime is carried by a timer.
	Chime struct{ Pitch int }
)

func beep() []byte {
	le, samples := binary.LittleEndian, make([]byte, 1600)
	wav := append(le.AppendUint32([]byte("RIFF"), 36+1600), "WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00"...)
	wav = append(le.AppendUint32(le.AppendUint32(wav, 8000), 16000), "\x02\x00\x10\x00data"...)
	return append(le.AppendUint32(wav, 1600), samples...)
}

// newGame has no entities. Starting the scene "pit" makes them, with crowd more in hierarchies.
func newGame(crowd int) (*game.Game, error) {
	g := game.New(game.Seed(1))
	render.DisplayOf(g.World()).Assets = fstest.MapFS{"beep.wav": {Data: beep()}}
	err := errors.Join(g.AddScene(scene.New("pit", scene.Populate(func(c *system.Context) error { return populate(c, crowd) }))),
		g.AddScene(scene.New("dusk")), g.AddSystem("dusk", render.System()))
	for _, s := range []system.System{input.System(), ability.System(), motion.System(), collision.System(), render.System(),
		debug.System(), sound.System(), system.New("buoys", buoys), system.New("rules", rules)} {
		err = errors.Join(err, g.AddSystem("pit", s))
	}
	return g, err
}

func at(x, y, degrees float32) transform.Transform2d {
	return transform.Transform2d{Position: mgl32.Vec2{x, y}, Rotation: transform.Degrees(degrees)}
}

func populate(c *system.Context, crowd int) (err error) {
	spawn := func(parts ...any) entity.ID {
		id, e := c.Spawn(parts...)
		err = errors.Join(err, e)
		return id
	}
	ground := render.Tilemap{CellSize: mgl32.Vec2{16, 16}, Tilesets: []render.Tileset{{First: 1, Image: "tiles.png",
		Grid: render.Grid{Width: 16, Height: 16}, Tiles: []render.Tile{{Solid: true}}}}}
	for x := int32(-40); x < 40; x++ {
		ground.Set(x, 0, 1)
	}
	spawn(at(0, 0, 0), ground)
	spawn(at(70, 0, 17), collision.Collider{Shape: collision.Polygon(mgl32.Vec2{-40, -9}, mgl32.Vec2{60, -9}, mgl32.Vec2{31, 7})})
	spawn(at(-50, 21, 0), collision.Collider{Shape: collision.Box(33, 3), OneWay: true},
		motion.MoveTo{To: mgl32.Vec2{-90, 41}, Ticks: 47, Ease: motion.Linear + 5, Repeat: motion.Once + 2})
	hero := spawn(entity.Name("hero"), at(0, 13, 0), input.Controller{Player: 1}, collision.Body{},
		collision.Collider{Shape: collision.Capsule(mgl32.Vec2{0, -3}, mgl32.Vec2{0, 3}, 5.3)},
		motion.Velocity{}, motion.Gravity{Acceleration: mgl32.Vec2{0, -913}},
		ability.Abilities{{Name: "jump", Cooldown: 25, Action: "jump"}, {Name: "throw", Cooldown: 9, Action: "fire"}},
		ability.Alarm{Ticks: 31, Repeat: true}, render.Sprite{Image: "hero.png"}, render.SpriteSheet{Grid: render.Grid{Width: 8, Height: 8}},
		render.Animation{Speed: optional.Of(1.1), Clips: []render.Clip{{Frames: []int{0, 1, 2}, FPS: optional.Of(7.3)}}})
	spawn(at(0, 0, 3), render.Camera2d{Follow: hero, Smoothing: 0.3, Zoom: optional.Of(1.3)})
	spawn(at(9, 9, 0), Buoy{0.37})
	for ease := range motion.Easing(20) {
		spawn(at(1, 2, 3), entity.ChildOf(hero), motion.TurnTo{To: transform.Degrees(171), Ticks: 83, Ease: ease},
			motion.ScaleTo{To: transform.Scaled(1.7, 0.3), Ticks: 61, Ease: ease}, motion.FadeTo{To: 0.2, Ticks: 55, Ease: ease})
	}
	mill := spawn(transform.Transform3d{Position: mgl32.Vec3{0, 0, -9}}, collision.Collider3d{Size: mgl32.Vec3{3, 4, 5}},
		motion.Velocity3d{Angular: mgl32.Vec3{0.3, 0.7, 1.1}})
	spawn(transform.Transform3d{}, entity.ChildOf(mill), motion.MoveTo3d{To: mgl32.Vec3{1, 2, 3}, Ticks: 99},
		motion.TurnTo3d{To: transform.Quat(mgl32.Quat{W: 1, V: mgl32.Vec3{2, 3, 4}}), Ticks: 99})
	_, timerErr := ability.NewTimers[Chime](c).After(hero, 77, Chime{})
	err = errors.Join(err, timerErr)
	var root entity.ID
	for i := range crowd {
		if i%10 == 0 {
			root = 0
		}
		root = spawn(at(c.Rand().Float32(), 1, float32(i)), entity.ChildOf(root), motion.Velocity{Linear: mgl32.Vec2{0.1, 0}, Angular: c.Rand().Float32()})
	}
	return err
}

func buoys(c *system.Context) error {
	type float struct{ x, drift float32 }
	mirror.New(c, mirror.Bridge[Buoy, transform.Transform2d, *float]{
		Create: func(_ entity.ID, b Buoy, t transform.Transform2d) (*float, error) {
			return &float{t.Position.X(), b.Drift}, nil
		},
		Destroy: func(*float) {},
		Push:    func(f *float, t transform.Transform2d) { f.x = t.Position.X() },
		Pull: func(f *float, t transform.Transform2d) transform.Transform2d {
			f.x += f.drift
			t.Position[0] = f.x
			return t
		},
	})
	return nil
}

func count[E any](c *system.Context, what string) {
	tally := entity.Resource[Tally](c.World())
	system.On(c, func(E) {
		if tally.Seen == nil {
			tally.Seen = map[string]int{}
		}
		tally.Seen[what]++
	})
}

func rules(c *system.Context) error {
	w, tally, space, chimes := c.World(), entity.Resource[Tally](c.World()), collision.SpaceOf(c), ability.NewTimers[Chime](c)
	count[input.Acted](c, "input")
	count[ability.Refused](c, "cooldown")
	count[ability.Expired](c, "lifetime")
	count[ability.Rang](c, "alarm")
	count[Chime](c, "timer")
	count[collision.Entered](c, "contact")
	count[collision.Landed](c, "landing")
	count[motion.TweenEnded](c, "tween")
	count[sound.Play](c, "sound")
	count[render.Faded](c, "fade")
	system.OnEntity(c, func(e ability.Used, v *motion.Velocity) {
		if e.Ability == "jump" {
			v.Linear[1] = 271
			eventbus.Publish(c.Bus(), sound.Play{File: "beep.wav"})
			return
		}
		from, _ := entity.Value[transform.Transform2d](w, e.Entity)
		_, err := c.Spawn(from, collision.Collider{Shape: collision.Ellipse(5, 3), Sensor: true}, ability.Lifetime{Ticks: 23},
			motion.Velocity{Linear: transform.Radians(c.Rand().Float32()).Apply(mgl32.Vec2{200, -150}), Angular: 3})
		_, other := chimes.After(e.Entity, 11, Chime{c.Rand().IntN(9)})
		c.Fail(errors.Join(err, other))
	})
	system.On(c, func(e input.Pressed) {
		if e.Action == "pause" {
			c.Fail(render.FadeTo(c, "dusk", 0.2, render.Color{}))
		}
	})
	places := system.NewCache[struct {
		Place []transform.GlobalTransform `cache:"read"`
	}](c)
	system.On(c, func(system.Computation) {
		hero, _ := w.Named("hero")
		entity.Get[motion.Velocity](w, hero).Linear[0] = entity.Get[input.Controller](w, hero).Value("x") * 117
		hit, _ := space.Raycast(mgl32.Vec2{-99, 77}, mgl32.Vec2{99, -13}, collision.Filter{})
		hit3d, _ := space.Raycast3d(mgl32.Vec3{0.1, 0.2, 0}, mgl32.Vec3{0, 0, -20}, collision.Filter{})
		tally.Sum = fmath.Len2(hit.Point) + hit3d.Point.Z()
		for b := range places.Batches() { // world matrices are not state, so only this brings them into the hash
			for _, place := range b.Place {
				tally.Sum += place.Position().X() - place.Position().Y()
			}
		}
	}, system.In(system.React))
	return nil
}
