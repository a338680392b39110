package save_test

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

// The files in testdata were written by this game, so it must not change.

// Relic has a field of each kind that a file can hold.
type Relic struct {
	Small  int8
	Count  int
	Mask   uint16
	Cursed bool
	Weight float64
	Phase  complex64
	Title  string
	Runes  [20]byte
	Pair   [2]string
	Rooms  [][]int32
	Prices map[string]float32
	Found  time.Time
	Chain  Chain
	Target entity.ID
	secret uint32
}

// Chain holds pointers, as only a type with Clone may.
type Chain struct {
	Link int
	Next *Chain
}

func (c Chain) Clone() Chain {
	if c.Next != nil {
		next := c.Next.Clone()
		c.Next = &next
	}
	return c
}

type (
	// Ledger is a resource.
	Ledger struct {
		Living []entity.ID
		Heard  int
	}
	// Weather is a scene's state.
	Weather struct{ Wind []uint32 }
	// Idol is a component that only a Populate uses.
	Idol struct{ Offerings uint64 }
	// Shout comes from outside the game, and Echo from its handlers.
	Shout struct{ Words []string }
	Echo  struct{ Left int }

	Tagged[T any] struct{ Value T }
	Marker        struct{}
)

var idolUUID = uuid.MustParse("00000000-0000-4000-8000-000000000001")

func relic(n int) Relic {
	return Relic{Small: -3, Count: n, Mask: 0xbeef, Cursed: true, Weight: 0.1, Phase: 1 + 2i, Title: fmt.Sprint("relic é ", n),
		Runes: [20]byte{19: 7}, Pair: [2]string{"a", ""}, Rooms: [][]int32{{1, 2}, nil, {}},
		Prices: map[string]float32{"gold": 2.5, "salt": -1}, Found: time.Date(1922, 11, 4, 9, 0, 0, 5, time.UTC),
		Chain: Chain{1, &Chain{2, nil}}, secret: 42}
}

// sample returns a game that, once started, has every kind of state that a save holds. Its seed decides how it plays.
func sample(seed uint64) *game.Game {
	return sampleWith(seed, scene.Populate(shrine), scene.Systems(system.New("offerings", offerings)))
}

// firstSample is the sample as it was when the files of format 1 were written.
func firstSample(seed uint64) *game.Game { return sampleWith(seed, scene.Populate(firstShrine)) }

func sampleWith(seed uint64, tomb ...scene.Option) *game.Game {
	g := game.New(game.Seed(seed), game.Types(Relic{}, Marker{}, Tagged[Marker]{}, Tagged[int]{}))
	err := errors.Join(g.AddScene(scene.New("title")), g.AddScene(scene.New("desert")),
		g.AddScene(scene.New("tomb", tomb...)), g.AddScene(scene.New("menu")))
	for _, id := range []string{"desert", "tomb"} {
		err = errors.Join(err, g.AddSystem(id, motion.System()))
	}
	err = errors.Join(err, g.AddSystem("desert", system.New("fate", randomPlay)), g.AddSystem("menu", system.New("fate", randomPlay)))
	if err != nil {
		panic(err)
	}
	return g
}

func started(seed uint64) *game.Game { return start(sample(seed)) }

func start(g *game.Game) *game.Game {
	if err := errors.Join(g.RemoveScene("title"), g.ActivateScene("desert")); err != nil {
		panic(err)
	}
	return g
}

// Rite is the tomb's state.
type Rite struct {
	Idol entity.ID
	Gift uint64
}

func shrine(c *system.Context) error { return system.State[Rite](c).prepare(c) }

func offerings(c *system.Context) error {
	system.State[Rite](c).observe(c)
	return nil
}

// firstShrine keeps an ID, a random number and a cache in its closures, as a Populate could in format 1.
func firstShrine(c *system.Context) error {
	var rite Rite
	err := rite.prepare(c)
	rite.observe(c)
	return err
}

func (r *Rite) prepare(c *system.Context) (err error) {
	r.Gift = c.Rand().Uint64N(100)
	_, markerErr := c.Spawn(Marker{})
	r.Idol, err = c.Spawn(Idol{}, idolUUID, entity.Name("idol"))
	return errors.Join(markerErr, err)
}

func (r *Rite) observe(c *system.Context) {
	markers := system.NewCache[struct{ Marker []Marker }](c)
	offer := func(n uint64) {
		if i := entity.Get[Idol](c.World(), r.Idol); i != nil {
			i.Offerings += n
		}
	}
	markers.OnEnter(func(entity.ID) { offer(1000) })
	system.On(c, func(system.Computation) { offer(r.Gift + uint64(markers.Len())) })
}

// randomPlay is the system that keeps the sample changing: it answers posted events, and takes three random actions a tick.
func randomPlay(c *system.Context) error {
	ledger, weather := entity.Resource[Ledger](c.World()), system.State[Weather](c)
	system.On(c, func(e Shout) {
		ledger.Heard += len(e.Words)
		c.Fail(eventbus.Post(c.Bus(), Echo{2}))
	})
	system.On(c, func(e Echo) {
		if ledger.Heard += 100; e.Left > 0 {
			c.Fail(eventbus.Post(c.Bus(), Echo{e.Left - 1}))
		}
	})
	system.On(c, func(system.Computation) {
		weather.Wind = append(weather.Wind[:min(len(weather.Wind), 2)], c.Rand().Uint32())
		for range 3 {
			ledger.Living = slices.DeleteFunc(ledger.Living, func(id entity.ID) bool { return !c.World().Alive(id) })
			_ = randomAction(c, ledger) // the game refuses many of the actions, and those change nothing
		}
	})
	return nil
}

func pick[T any](c *system.Context, from ...T) (chosen T) {
	if len(from) > 0 {
		chosen = from[c.Rand().IntN(len(from))]
	}
	return chosen
}

// randomAction spawns, removes, reparents or switches scenes, as the game's random generator decides.
func randomAction(c *system.Context, ledger *Ledger) error {
	w, stage, n := c.World(), scene.StageOf(c), c.Rand().IntN(90)
	a, b, in := pick(c, ledger.Living...), pick(c, ledger.Living...), pick(c, "desert", "tomb")
	spawn := func(parts ...any) func() error {
		return func() error {
			id, err := stage.Spawn(in, parts...)
			ledger.Living = append(ledger.Living, id)
			return err
		}
	}
	pose := transform.Transform2d{Position: mgl32.Vec2{float32(n), 1}, Rotation: transform.Degrees(float32(n)), Scale: transform.Scaled(2, -1)}
	treasure := relic(n)
	treasure.Target = b
	return pick(c,
		spawn(pose, motion.Velocity{Linear: mgl32.Vec2{1, 2}}, entity.ChildOf(a)),
		spawn(pose, motion.Velocity{Linear: mgl32.Vec2{3, 0}}, transform.DrawLayer(n), entity.Name("scarab")),
		spawn(transform.Transform3d{Position: mgl32.Vec3{1, 2, 3}, Scale: transform.Scaled3d(1, 2, 3)}, transform.Ignore{Scale: true}),
		spawn(treasure, Marker{}),
		spawn(Tagged[int]{n}, Tagged[Marker]{}, entity.Name(fmt.Sprint("jar ", n))),
		func() error { return errors.Join(spawn(Marker{}, w.UUID(a))(), stage.RemoveEntity(b)) },
		func() error { u := w.UUID(a); return errors.Join(stage.RemoveEntity(a), spawn(u)()) },
		func() error { return w.SetParent(a, b) },
		func() error { return entity.Remove[motion.Velocity](w, a) },
		func() error { return stage.DeregisterEntity(in, motion.Name, a) },
		func() error { return stage.RegisterEntity(in, motion.Name, a) },
		func() error { return stage.Transfer(a, "desert", "tomb") },
		func() error { return stage.EnableSystem(in, motion.Name, n%3 > 0) },
		func() error { return eventbus.Post(c.Bus(), Echo{1}) },
		pick(c,
			func() error { return stage.ActivateScene("tomb") },
			func() error { return stage.ActivateScene("tomb") },
			func() error { return stage.RestartScene("tomb") },
			func() error { return stage.PushScene("menu") },
			stage.PopScene, stage.PopScene),
	)()
}
