package soak_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/png"
	"io/fs"
	"strconv"
	"sync"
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
	"github.com/diorama/diorama/system/light"
	"github.com/diorama/diorama/system/mirror"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/system/ui"
	"github.com/diorama/diorama/transform"
)

type (
	// Drifter is mirrored to an outside object.
	Drifter struct{ Drift float32 }
	// Bag is a component that is copied deeply.
	Bag struct{ Items map[string]int }
	// Chime is carried by a timer.
	Chime struct{ Note string }
	// Shout crosses goroutines by name.
	Shout struct{ Words []string }
	// EventCounts counts the events of each kind, to show that the game does what it is meant to.
	EventCounts struct{ Seen [len(countedEvents)]int }
)

// countedEvents names the elements of EventCounts.Seen.
var countedEvents = [...]string{"input", "ability", "lifetime", "alarm", "timer", "contact", "landing", "tween", "sound", "shout",
	"removal", "activation", "pause", "transfer", "click", "arrival", "lost prey"}

// All games share these, as they would in a server.
var (
	assets = sync.OnceValue(func() fs.FS {
		var picture bytes.Buffer
		_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 32, 16))) // a Buffer takes every write
		le := binary.LittleEndian
		wav := append(le.AppendUint32([]byte("RIFF"), 36+1600), "WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00"...)
		wav = append(le.AppendUint32(le.AppendUint32(wav, 8000), 16000), "\x02\x00\x10\x00data"...)
		return fstest.MapFS{"sheet.png": {Data: picture.Bytes()}, "beep.wav": {Data: append(le.AppendUint32(wav, 1600), make([]byte, 1600)...)}}
	})
	// The desert is never restarted, so that a leak in a scene's systems can build up there.
	desert, cave, menu = scene.New("desert", scene.Populate(populateLevel), hud), scene.New("cave", scene.Populate(populateLevel), hud), scene.New("menu", options)

	hud     = ui.HUD(ui.Row(ui.Labelf("%d", func(c *system.Context) uint64 { return c.Ticks() / 16 }), ui.Bar(0.5)).At(ui.TopLeft), ui.Button("Map", nil))
	options = ui.Menu(ui.Panel(ui.Toggle("Hints", false), ui.VirtualList(1000, func(_ *system.Context, i int) string { return strconv.Itoa(i) })))
	// A toast shows for a few ticks after each alarm, and a click closes it sooner.
	toast = ui.NewTemplate("toast", func(tick uint64) ui.Element {
		return ui.Button(strconv.FormatUint(tick, 10), func(*system.Context) error { return nil }).HUD().Closes().Add(ability.Lifetime{Ticks: 25})
	})

	builtIn = []system.System{input.System(), ability.System(), motion.System(), collision.System(), render.System(),
		light.System(), particles.System(), system.New("effects", startEffects), toast,
		debug.System(), sound.System(), system.New("drifters", mirrorDrifters), system.New("timers", startTimers), system.New("pauses", countPauses)}
)

func newGame(seed uint64) (*game.Game, error) {
	g := game.New(game.Seed(seed))
	render.DisplayOf(g.World()).Assets = assets()
	hero, err := g.AddEntity(entity.Name("hero"), at(0, 14), input.Controller{Player: 1}, collision.Body{},
		collision.Collider{Shape: collision.Box(8, 10)}, motion.Velocity{}, motion.Gravity{Acceleration: mgl32.Vec2{0, -900}},
		ability.Abilities{{Name: "jump", Cooldown: 25, Action: "jump"}}, ability.Alarm{Ticks: 31, Repeat: true},
		render.Sprite{Image: "sheet.png"}, render.SpriteSheet{Grid: render.Grid{Width: 8, Height: 8}},
		render.Animation{Clips: []render.Clip{{Frames: []int{0, 1, 2}, FPS: optional.Of(7)}}})
	_, labelErr := g.AddEntity(entity.Name("label"), entity.ChildOf(hero), at(0, 20), render.Text{})
	return g, errors.Join(err, labelErr, addScene(g.Stage, desert), addScene(g.Stage, cave),
		g.AddSystem("desert", navigation.System()), g.AddSystem("desert", system.New("hunt", startHunts)),
		g.AddScene(menu), g.AddSystem("menu", render.System()),
		g.Install(system.New("counts", countEvents)), g.Install(system.New("director", setUpDirector)), eventbus.Expose[Shout](g.EventBus(), "Shout"),
		g.Enter("desert", hero), g.ActivateScene("desert"))
}

func addScene(stage *scene.Stage, s *scene.Scene) error {
	err := stage.AddScene(s)
	for _, sys := range builtIn {
		err = errors.Join(err, stage.AddSystem(s.ID(), sys))
	}
	return err
}

func at(x, y float32) transform.Transform2d { return transform.Transform2d{Position: mgl32.Vec2{x, y}} }

func populateLevel(c *system.Context) error {
	ground := render.Tilemap{CellSize: mgl32.Vec2{16, 16}, Tilesets: []render.Tileset{{First: 1, Image: "sheet.png",
		Grid: render.Grid{Width: 16, Height: 16}, Tiles: []render.Tile{{Solid: true}}}}}
	for x := int32(-4); x < 4; x++ {
		ground.Set(x, 0, 1)
	}
	_, err := c.Spawn(at(0, 0), ground, navigation.Config{CellSize: optional.Of(16)})
	_, drifterErr := c.Spawn(at(0, 0), Drifter{}, render.Shape{Radius: 4, Fill: render.RGB(255, 0, 0)})
	return errors.Join(err, drifterErr)
}

// countPauses counts pauses, and some aimed events too, in every Bag.
func countPauses(c *system.Context) error {
	bags := system.NewCache[struct{ Bag []Bag }](c)
	collision.OnEntered(c, func(_ collision.Entered, _ *input.Controller, bag *Bag) { bag.Items["touches"]++ })
	system.OnBubbling(c, func(_ entity.Removed, bag *Bag) bool { bag.Items["losses"]++; return false })
	system.On(c, func(scene.Paused) {
		bags.Parallel(func(b struct{ Bag []Bag }) {
			for _, bag := range b.Bag {
				bag.Items["pauses"]++
			}
		})
	})
	return nil
}

func mirrorDrifters(c *system.Context) error {
	mirror.New(c, mirror.Bridge[Drifter, transform.Transform2d, *Drifter]{
		Create:  func(_ entity.ID, b Drifter, _ transform.Transform2d) (*Drifter, error) { return &b, nil },
		Destroy: func(*Drifter) {},
		Push:    func(*Drifter, transform.Transform2d) {},
		Pull: func(b *Drifter, t transform.Transform2d) transform.Transform2d {
			t.Position[0] += b.Drift
			return t
		},
	})
	return nil
}

// startTimers starts two timers at each alarm: one ends, and the other is cancelled long before it would.
func startTimers(c *system.Context) error {
	chimes := ability.NewTimers[Chime](c)
	system.OnEntity(c, func(e ability.Rang, _ *input.Controller) {
		_, err := chimes.After(e.Entity, 3, Chime{"near"})
		far, farErr := chimes.After(e.Entity, 1<<30, Chime{"far"})
		chimes.Cancel(far)
		c.Fail(errors.Join(err, farErr))
	})
	return nil
}

// startEffects shows one of each effect at each alarm. The spark and its camera are gone a few ticks later.
func startEffects(c *system.Context) error {
	emitter := particles.Emitter{Rate: 30, Burst: 3, Life: particles.Between(0.1, 0.4), Speed: particles.Between(10, 20)}
	system.On(c, func(e ability.Rang) {
		if scene.StageOf(c).HasSystem(c.Scene(), ui.Name) {
			toast.Spawn(c, c.Ticks())
		}
		particles.Play(c, particles.Burst{Emitter: emitter})
		_, err := c.Spawn(at(0, 30), ability.Lifetime{Ticks: 20}, emitter, light.Light{Radius: 50, Shadows: true},
			render.Camera2d{}, render.Viewport{Size: optional.XY(0.5, 0.5)}, render.Shake{Strength: 2, Seconds: 0.1})
		c.Fail(errors.Join(err, entity.Set(c.World(), e.Entity, render.Flash{Seconds: 0.1})))
	})
	return nil
}

// startHunts puts a rock between a prey and some hunters now and then: one, which gets a route, or enough to share a flow field.
// The prey is gone first, and the hunters then go to a point that none has had before.
func startHunts(c *system.Context) error {
	system.On(c, func(system.Computation) {
		prey := c.Must(c.Spawn(at(30, 80), ability.Lifetime{Ticks: 7}))
		c.Must(c.Spawn(at(0, 80), collision.Collider{Shape: collision.Circle(6)}, ability.Lifetime{Ticks: 5}))
		hunter := navigation.Agent{Speed: 400, Radius: 6, Follow: prey, Goal: optional.XY(c.Rand().Float32(), 100)}
		for i := range 1 + 7*c.Rand().IntN(2) {
			c.Must(c.Spawn(at(-30, 70+float32(3*i)), hunter, ability.Lifetime{Ticks: 24}))
		}
	}, system.If(func() bool { return c.Ticks()%128 == 1 }))
	return nil
}

func count[E any](c *system.Context, seen *int) { system.On(c, func(E) { *seen++ }) }

func countEvents(c *system.Context) error {
	t := entity.Resource[EventCounts](c.World())
	for i, subscribe := range [len(countedEvents)]func(*system.Context, *int){
		count[input.Acted], count[ability.Used], count[ability.Expired], count[ability.Rang], count[Chime], count[collision.Entered],
		count[collision.Landed], count[motion.TweenEnded], count[sound.Play], count[Shout],
		count[entity.Removed], count[scene.Activated], count[scene.Paused], count[scene.Transferred], count[ui.Clicked],
		count[navigation.Arrived], count[navigation.Lost],
	} {
		subscribe(c, &t.Seen[i])
	}
	return nil
}
