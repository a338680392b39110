package system_test

import (
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

func TestEventsNestAndAreDeliveredOnce(t *testing.T) {
	type died struct{}
	var heard []string
	g := newGame(t,
		gametest.System(on("attack", func(c *system.Context, _ system.Computation) {
			eventbus.Publish(c.Bus(), Damage{})
			heard = append(heard, "done")
		})),
		gametest.System(on("hurt", func(c *system.Context, _ Damage) {
			heard = append(heard, "damage")
			eventbus.Publish(c.Bus(), died{})
			system.On(c, func(Damage) { heard = append(heard, "late") })
		})),
		gametest.System(on("mourn", func(*system.Context, died) { heard = append(heard, "died") })))
	tick(t, g)
	gametest.Equal(t, g, "first tick", []string{"damage", "died", "done"}, heard)
	tick(t, g)
	gametest.Equal(t, g, "second tick", []string{"damage", "died", "late", "done"}, heard[3:])
}

func TestWhoHearsAnEvent(t *testing.T) {
	for _, c := range []struct {
		name string
		send func(*system.Context)
		want []string
	}{
		{"Publish", func(c *system.Context) { eventbus.Publish(c.Bus(), Damage{}) }, []string{"s", "running", "no scene"}},
		{"Emit", func(c *system.Context) { system.Emit(c, Damage{}) }, []string{"s", "no scene"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var heard []string
			listen := on("listen", func(c *system.Context, _ Damage) { heard = append(heard, c.Scene()) },
				system.If(func() bool { return len(heard) < 9 }))
			g := newGame(t, gametest.System(listen))
			_, sender := newCache[living](t, g, "send")
			must.OK(t, gametest.Scene("running", gametest.System(listen))(g), g.AddScene(scene.New("inactive")), g.AddSystem("inactive", listen))
			eventbus.Subscribe(g.EventBus(), func(Damage) { heard = append(heard, "no scene") })
			tick(t, g, func() { c.send(sender) })
			gametest.Equal(t, g, "heard by", c.want, heard)
		})
	}
}

func TestAnEventDrivenSystemIsNotTouchedByTicks(t *testing.T) {
	asked := 0
	g := newGame(t, gametest.System(on("hurt", func(*system.Context, Damage) {}), system.If(func() bool { asked++; return true })))
	must.OK(t, g.Step(100), g.Frame(0))
	eventbus.Publish(g.EventBus(), Damage{})
	gametest.Equal(t, g, "conditions asked", 1, asked)
}

func TestASystemInTwoScenesHasAStateInEach(t *testing.T) {
	var states []*Health
	count := system.New("count", func(c *system.Context) error {
		state := system.State[Health](c)
		states = append(states, state)
		system.On(c, func(system.Computation) { state.Points++ })
		return nil
	})
	g := newGame(t, gametest.System(count))
	must.OK(t, g.Step(2), gametest.Scene("other", gametest.System(count))(g), g.Step(3))
	gametest.Equal(t, g, "states", []*Health{{5}, {3}}, states)
	_, sibling := newCache[living](t, g, "sibling")
	gametest.Equal(t, g, "shared within the scene", true, system.State[Health](sibling) == states[0])
	must.OK(t, g.RestartScene("s"), g.Step(1))
	gametest.Equal(t, g, "after a restart", []*Health{{1}, {4}}, states)
}

type stateless struct{}

func (*stateless) Name() string                { return "stateless" }
func (*stateless) Setup(*system.Context) error { return nil }

func TestAPointerToAStructWithNoFieldsMayServeSeveralScenes(t *testing.T) {
	shared := gametest.System(&stateless{})
	g := newGame(t, shared)
	must.OK(t, gametest.Scene("other", shared)(g))
	gametest.Active(t, g, "s", "other")
}

func TestRandFollowsFromTheSeed(t *testing.T) {
	draws := func(seed uint64) (got [3]uint64) {
		g := game.New(game.Seed(seed))
		must.OK(t, gametest.Scene("s", gametest.System(on("a", func(c *system.Context, e system.Computation) {
			got[e.Tick-1] = c.Rand().Uint64()
		})))(g), g.Step(3))
		return got
	}
	if a, again, other := draws(1), draws(1), draws(2); a != again || a == other || a[0] == a[1] {
		t.Errorf("seed 1 gave %v and %v, seed 2 gave %v", a, again, other)
	}
}
