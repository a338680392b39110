package mirror_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/lag"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/mirror"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

type (
	label  struct{ Text string }
	level  struct{ N int }
	widget struct {
		text string
		n    int
	}
	widgets = mirror.Bridge[label, level, *widget]
)

func mirroring[D any, T comparable, O any](b mirror.Bridge[D, T, O], m **mirror.Mirror[D, T, O]) gametest.Part {
	return gametest.System(system.New("mirror", func(c *system.Context) error {
		*m = mirror.New(c, b)
		return nil
	}))
}

func TestObjectsFollowTheirEntitiesAndBack(t *testing.T) {
	var log []string
	var m *mirror.Mirror[label, level, *widget]
	record := func(what string, w *widget) { log = append(log, fmt.Sprint(what, " ", w.text, w.n)) }
	g := gametest.New()
	must.OK(t, gametest.Scene("main", mirroring(widgets{
		Create: func(_ entity.ID, l label, v level) (*widget, error) {
			w := &widget{l.Text, v.N}
			record("create", w)
			return w, nil
		},
		Destroy: func(w *widget) { record("destroy", w) },
		Push:    func(w *widget, v level) { w.n = v.N; record("push", w) },
		Pull:    func(w *widget, _ level) level { return level{w.n} },
	}, &m), gametest.Entity("a", label{"a"}, level{1}), gametest.Entity("plain", level{}))(g))
	w, a := g.World(), gametest.Named(t, g, "a")
	b, err := g.AddEntity(label{"b"}, level{2})
	must.OK(t, err, g.Enter("main", b))
	saved, err := g.Snapshot()
	must.OK(t, err)

	for _, step := range []struct {
		name string
		do   func()
		want []string
	}{
		{"arriving", func() {}, []string{"create a1", "create b2"}},
		{"one written", func() { entity.Get[level](w, b).N = 3 }, []string{"push b3"}},
		{"written with the same value", func() { entity.Get[level](w, a).N = 1 }, nil},
		{"changed outside, which is not echoed", func() {
			object, _ := m.Object(a)
			object.n = 7
			gametest.Step(t, g, 1)
			gametest.Component(t, g, "a", level{7})
		}, nil},
		{"put back as it was before that", func() { entity.Get[level](w, a).N = 1 }, []string{"push a1"}},
		{"removed", func() {
			must.OK(t, g.RemoveEntity(a))
			if _, has := m.Object(a); has {
				t.Error("a removed entity has an object")
			}
			entity.Get[level](w, b).N = 4
		}, []string{"destroy a1", "push b4"}},
		{"restored", func() { must.OK(t, g.Restore(saved)); slices.Sort(log) }, []string{"create a1", "create b2", "destroy b4"}},
		{"the scene removed", func() { must.OK(t, g.RemoveScene("main")) }, []string{"destroy a1", "destroy b2"}},
	} {
		step.do()
		if gametest.Step(t, g, 2); !slices.Equal(log, step.want) {
			t.Fatalf("%s: got %q, want %q", step.name, log, step.want)
		}
		log = nil
	}
}

func TestAPushSeesTheTicksWorldPoses(t *testing.T) {
	var x float32
	var m *mirror.Mirror[label, transform.GlobalTransform, *float32]
	gametest.Run(t, []gametest.Case{{
		Setup: gametest.Scene("main",
			mirroring(mirror.Bridge[label, transform.GlobalTransform, *float32]{
				Create: func(entity.ID, label, transform.GlobalTransform) (*float32, error) { return &x, nil },
				Push:   func(x *float32, g transform.GlobalTransform) { *x = g.Position2d().X() },
			}, &m),
			gametest.System(motion.System()),
			gametest.Entity("ship", transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{60, 0}}),
			gametest.Child("ship", "flag", label{}, transform.Transform2d{Position: mgl32.Vec2{10, 0}})),
		Ticks: 3,
		Check: func(t *testing.T, g *game.Game) { gametest.Equal(t, g, "x", 13, x) },
	}})
}

func TestErrorsAreReported(t *testing.T) {
	full := errors.New("no room")
	create := func(entity.ID, label, level) (*widget, error) { return nil, full }
	push := func(*widget, level) {}
	for _, c := range []struct {
		bridge widgets
		want   error
	}{{widgets{Push: push}, mirror.ErrBridge}, {widgets{Create: create}, mirror.ErrBridge}, {widgets{Create: create, Push: push}, full}} {
		var m *mirror.Mirror[label, level, *widget]
		g := gametest.New()
		err := gametest.Scene("main", mirroring(c.bridge, &m), gametest.Entity("a", label{}, level{}))(g)
		if err = errors.Join(err, g.Step(1)); !errors.Is(err, c.want) {
			t.Errorf("got error %v, want %v", err, c.want)
		}
	}
}

// BenchmarkPush times a tick in which a given number of the entities are written, at even
// spacing. The baseline copies every value to its object on every tick.
func BenchmarkPush(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		for _, written := range []int{0, n / 100, n} {
			for _, mode := range []string{"mirror", "baseline"} {
				b.Run(fmt.Sprint(written, "of", n, "/", mode), func(b *testing.B) { benchmarkPush(b, n, written, mode == "baseline") })
			}
		}
	}
}

func benchmarkPush(b *testing.B, n, written int, baseline bool) {
	var m *mirror.Mirror[label, level, *widget]
	part := mirroring(widgets{
		Create: func(entity.ID, label, level) (*widget, error) { return new(widget), nil },
		Push:   func(w *widget, v level) { w.n = v.N },
	}, &m)
	objects := map[entity.ID]*widget{}
	if baseline {
		part = gametest.System(system.Each("copy", func(_ system.Computation, v struct {
			ID    []entity.ID
			Level []level `cache:"read"`
		}) {
			for i, id := range v.ID {
				objects[id].n = v.Level[i].N
			}
		}))
	}
	g, ids := game.New(), make([]entity.ID, n)
	err := gametest.Scene("main", part)(g)
	for i := 0; i < n && err == nil; i++ {
		ids[i], err = g.Spawn("main", label{}, level{})
		objects[ids[i]] = new(widget)
	}
	must.OK(b, err, g.Step(2))
	levels := entity.Of[level](g.World())
	for b.Loop() {
		for i := range written {
			levels.Get(ids[i*(n/written)]).N++
		}
		if err := g.Step(1); err != nil {
			b.Fatal(err)
		}
	}
}

func TestObjectsThatOnlyFollowAreKeptThroughARollback(t *testing.T) {
	var log []string
	var m *mirror.Mirror[label, level, *widget]
	g := gametest.New(game.Setup(gametest.Scene("main", mirroring(widgets{
		Create: func(_ entity.ID, l label, v level) (*widget, error) {
			log = append(log, "create "+l.Text)
			return &widget{l.Text, v.N}, nil
		},
		Destroy: func(w *widget) { log = append(log, "destroy "+w.text) },
		Push:    func(w *widget, v level) { w.n = v.N },
	}, &m), gametest.Entity("a", label{"a"}, level{1}))))
	a, match := gametest.Named(t, g, "a"), lag.Start(g, 2)
	match.Predicted[1] = func() {
		entity.Get[level](g.World(), a).N = 5
		must.Get(g.Spawn("main", label{"ghost"}, level{}))
	}
	must.OK(t, g.Step(6))
	object, _ := m.Object(a)
	gametest.Equal(t, g, "calls", []string{"create a", "create ghost", "destroy ghost"}, log)
	gametest.Equal(t, g, "the object's level", 1, object.n)
}
