package system_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

type (
	Duel struct{ Attacker, Victim entity.ID }

	victim struct {
		ID     entity.ID
		Health *Health
		Armour *Armour `cache:"read,optional"`
		_      *Frozen `cache:"without"`
	}
)

// rules returns a game with the active scene "s", whose one system is set up by a function, and that system's context.
func rules(t *testing.T, setup func(*system.Context)) (g *game.Game, c *system.Context) {
	t.Helper()
	g = newGame(t, gametest.System(system.New("rules", func(given *system.Context) error {
		c = given
		setup(c)
		return nil
	})))
	return g, c
}

func TestAnAimedEventReachesTheHandlersThatItsTargetFits(t *testing.T) {
	for _, tc := range []struct {
		name       string
		components []any
		want       []string
	}{
		{"one component", []any{Health{5}}, []string{"health 5", "any", "victim 5 <nil>"}},
		{"an optional one", []any{Health{5}, Armour{2}}, []string{"health 5", "any", "victim 5 &{2}"}},
		{"an excluded one", []any{Health{5}, Frozen{}}, []string{"health 5", "any", "frozen"}},
		{"none", []any{Armour{2}}, []string{"any"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var heard []string
			g, c := rules(t, func(c *system.Context) {
				system.OnEntity(c, func(Hit, *Frozen) { heard = append(heard, "frozen") }, system.In(system.React))
				system.OnEntity(c, func(_ Hit, h *Health) { heard = append(heard, fmt.Sprint("health ", h.Points)) })
				system.On(c, func(Hit) { heard = append(heard, "any") })
				system.OnEntity(c, func(_ Hit, v victim) { heard = append(heard, fmt.Sprint("victim ", v.Health.Points, " ", v.Armour)) })
			})
			id := must.Get(g.Spawn("s", tc.components...))
			tick(t, g, func() { system.Emit(c, Hit{Target: id}) })
			gametest.Equal(t, g, "from a handler", tc.want, heard)
			heard = nil
			eventbus.Publish(g.EventBus(), Hit{Target: id})
			gametest.Equal(t, g, "between ticks", tc.want, heard)
			heard = nil
			must.OK(t, eventbus.Post(g.EventBus(), Hit{Target: id}), g.Step(1))
			gametest.Equal(t, g, "posted", tc.want, heard)
		})
	}
}

// Each case makes a change between two runs of events in one handler, where the second run would take the first one's shortcut.
func TestAimedEventsFollowChangesAtOnce(t *testing.T) {
	for _, tc := range []struct {
		name   string
		change func(g *game.Game, id entity.ID) error
		want   int
	}{
		{"nothing", func(*game.Game, entity.ID) error { return nil }, 4},
		{"removed", (*game.Game).RemoveEntity, 2},
		{"lost the component", func(g *game.Game, id entity.ID) error { return entity.Remove[Health](g.World(), id) }, 2},
		{"gained another", func(g *game.Game, id entity.ID) error { return entity.Set(g.World(), id, Armour{}) }, 4},
		{"deregistered", func(g *game.Game, id entity.ID) error { return g.DeregisterEntity("s", "rules", id) }, 2},
		{"left the scene", func(g *game.Game, id entity.ID) error { return g.Leave("s", id) }, 2},
		{"system disabled", func(g *game.Game, _ entity.ID) error { return g.EnableSystem("s", "rules", false) }, 2},
	} {
		t.Run(tc.name, func(t *testing.T) {
			heard := 0
			g, c := rules(t, func(c *system.Context) { system.OnEntity(c, func(Hit, *Health) { heard++ }) })
			id := must.Get(g.Spawn("s", Health{}))
			tick(t, g, func() {
				system.Emit(c, Hit{Target: id})
				system.Emit(c, Hit{Target: id})
				c.Fail(tc.change(g, id))
				system.Emit(c, Hit{Target: id})
				system.Emit(c, Hit{Target: id})
			})
			gametest.Equal(t, g, "events heard", tc.want, heard)
		})
	}
}

// Between ticks the epoch stands still, so only the release of a page ends its shortcut.
func TestAShortcutDoesNotOutliveItsPage(t *testing.T) {
	type burst struct{ IDs []entity.ID }
	g, c := rules(t, func(c *system.Context) {
		system.OnEntity(c, func(_ Hit, h *Health) { h.Points = -1 })
		system.On(c, func(b burst) {
			for _, id := range b.IDs {
				system.Emit(c, Hit{Target: id})
			}
		})
	})
	for round := range 3 {
		ids := spawnHealths(g, 5000, []any{Frozen{}, Armour{}, Damage{}}[round])
		system.Emit(c, burst{ids})
		for _, id := range ids {
			if h, _ := entity.Value[Health](g.World(), id); h.Points != -1 {
				t.Fatalf("round %d: %v has %d points", round, id, h.Points)
			}
			must.OK(t, g.RemoveEntity(id))
		}
	}
}

func TestAnAimedHandlerPausesWithItsSceneAndObeysConditions(t *testing.T) {
	heard, asked, allowed := 0, 0, true
	g, c := rules(t, func(c *system.Context) {
		system.OnEntity(c, func(Hit, *Health) { heard++ }, system.If(func() bool { asked++; return allowed }))
	})
	id, other := must.Get(g.Spawn("s", Health{})), must.Get(g.Spawn("s", Armour{}))
	hit := func() {
		tick(t, g, func() {
			for _, target := range []entity.ID{id, id, other, 0} {
				eventbus.Publish(c.Bus(), Hit{Target: target})
			}
		})
	}
	hit()
	allowed = false
	hit()
	allowed = true
	must.OK(t, g.AddScene(scene.New("menu")), g.PushScene("menu"))
	hit()
	must.OK(t, g.PopScene())
	hit()
	gametest.Equal(t, g, "events heard, and conditions asked", [2]int{4, 6}, [2]int{heard, asked})
}

func TestAHandlerIsSkippedOnceAnEarlierOneRemovesTheTarget(t *testing.T) {
	var heard []string
	g, c := rules(t, func(c *system.Context) {
		system.OnEntity(c, func(e Hit, _ *Health) { heard = append(heard, "first"); c.Fail(c.RemoveEntity(e.Target)) })
		system.OnEntity(c, func(Hit, *Health) { heard = append(heard, "second") })
		system.OnEntity(c, func(_ entity.Removed, h *Health) { heard = append(heard, fmt.Sprint("removed with ", h.Points)) })
	})
	system.Emit(c, Hit{Target: must.Get(g.Spawn("s", Health{7}))})
	gametest.Equal(t, g, "heard", []string{"first", "removed with 7"}, heard)
}

func TestAimedWritesCountAsChanges(t *testing.T) {
	g, c := rules(t, func(c *system.Context) {
		system.OnEntity(c, func(_ Hit, h *Health) { h.Points = -1 })
		system.OnEntity(c, func(_ Duel, tr *transform.Transform2d) { tr.Position[0] = 3 })
	})
	cache, _ := newCache[readHealth](t, g, "watch")
	ids := spawnHealths(g, 40, transform.Transform2d{})
	changed := func() (all []entity.ID) {
		for b := range cache.Changed() {
			all = append(all, b.IDs...)
		}
		return all
	}
	tick(t, g, func() { changed() }, func() { changed() }, func() {
		for _, id := range ids[20:23] {
			system.Emit(c, Hit{Target: id})
			system.Emit(c, Duel{Attacker: id})
		}
	})
	gametest.Equal(t, g, "changed", ids[20:23], changed())
	for _, id := range ids[20:23] {
		pose, _ := transform.Global(g.World(), id)
		gametest.Equal(t, g, "propagated position", float32(3), pose.Position()[0])
	}
}

func TestAWriteThroughAReadPointerFailsATest(t *testing.T) {
	g := gametest.New()
	must.OK(t, gametest.Scene("s", gametest.Entity("orc", Health{}, Armour{}), gametest.System(system.New("rules", func(c *system.Context) error {
		system.OnEntity(c, func(e Hit, v victim) { v.Health.Points++; v.Armour.Points += e.Points })
		return nil
	})))(g))
	eventbus.Publish(g.EventBus(), Hit{gametest.Named(t, g, "orc"), 0})
	must.OK(t, g.Step(1))
	eventbus.Publish(g.EventBus(), Hit{gametest.Named(t, g, "orc"), 1})
	if err := g.Step(1); err == nil || !strings.Contains(err.Error(), `system "rules"`) || !strings.Contains(err.Error(), "Armour was written") {
		t.Errorf("got %v, want a failure that names the system and Armour", err)
	}
}

func TestAnEventBubbles(t *testing.T) {
	for _, tc := range []struct {
		name   string
		stopAt string
		during func(c *system.Context, e Hit) // the first handler of the target calls it
		want   string
	}{
		{name: "to the root", want: "finger any finger' arm arm' body body'"},
		{name: "until a handler stops it", stopAt: "arm", want: "finger any finger' arm arm'"},
		{name: "not at all if the target's handler stops it", stopAt: "finger", want: "finger any finger'"},
		{name: "past a target that is removed", want: "finger any arm arm' body body'",
			during: func(c *system.Context, e Hit) { c.Fail(c.RemoveEntity(e.Target)) }},
		{name: "along its first way", want: "finger any finger' arm arm' body body'",
			during: func(c *system.Context, e Hit) { c.Fail(c.World().SetParent(e.Target, 0)) }},
		{name: "on after a nested event was stopped", stopAt: "dog", want: "finger dog any dog' any finger' arm arm' body body'",
			during: func(c *system.Context, _ Hit) { dog, _ := c.World().Named("dog"); system.Emit(c, Hit{Target: dog}) }},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var heard []string
			g, c := rules(t, func(c *system.Context) {
				system.OnBubbling(c, func(e Hit, v victim) bool {
					name := c.World().Name(v.ID)
					if heard = append(heard, name); name == "finger" && tc.during != nil {
						tc.during(c, e)
					}
					return name == tc.stopAt
				})
				system.On(c, func(Hit) { heard = append(heard, "any") })
				system.OnBubbling(c, func(_ Hit, v victim) bool { heard = append(heard, c.World().Name(v.ID)+"'"); return false })
			})
			must.Get(g.Spawn("s", entity.Name("dog"), Health{}))
			body := must.Get(g.Spawn("s", entity.Name("body"), Health{}))
			arm := must.Get(g.Spawn("s", entity.Name("arm"), Health{}, entity.ChildOf(body)))
			hand := must.Get(g.Spawn("s", entity.ChildOf(arm))) // it fits no handler
			system.Emit(c, Hit{Target: must.Get(g.Spawn("s", entity.Name("finger"), Health{}, entity.ChildOf(hand)))})
			gametest.Equal(t, g, "heard", tc.want, strings.Join(heard, " "))
		})
	}
}

func TestAPairHandlerNeedsBothEntitiesInTheirPlaces(t *testing.T) {
	var heard []string
	g, c := rules(t, func(c *system.Context) {
		system.OnPair(c, func(_ Duel, a *Armour, h *Health) { heard = append(heard, fmt.Sprint(*a, *h)) })
	})
	knight, orc := must.Get(g.Spawn("s", Armour{1})), must.Get(g.Spawn("s", Health{2}))
	outsider := must.Get(g.AddEntity(Health{3}))
	for _, duel := range []Duel{{knight, orc}, {orc, knight}, {knight, 0}, {knight, knight}, {knight, outsider}} {
		system.Emit(c, duel)
	}
	gametest.Equal(t, g, "heard", []string{"{1} {2}"}, heard)
}

func TestABadAimedHandlerFailsSetup(t *testing.T) {
	type sliced struct{ Health []Health }
	for _, tc := range []struct {
		name      string
		subscribe func(*system.Context)
		is        error
		says      string
	}{
		{"no target", func(c *system.Context) { system.OnEntity(c, func(Damage, *Health) {}) }, system.ErrTarget, "first field is an entity.ID"},
		{"not a struct", func(c *system.Context) { system.OnBubbling(c, func(int, *Health) bool { return true }) }, system.ErrTarget, "must be a struct"},
		{"no second entity", func(c *system.Context) { system.OnPair(c, func(Hit, *Health, *Armour) {}) }, system.ErrTarget, "first two fields"},
		{"a component by value", func(c *system.Context) { system.OnEntity(c, func(Hit, Health) {}) }, system.ErrCache, "take a pointer to it"},
		{"a marker by value", func(c *system.Context) { system.OnEntity(c, func(Hit, Frozen) {}) }, system.ErrCache, "pointer to a component"},
		{"a cache's type", func(c *system.Context) { system.OnEntity(c, func(Hit, sliced) {}) }, system.ErrCache, "must be a pointer"},
		{"a pointer to a view", func(c *system.Context) { system.OnEntity(c, func(Hit, *victim) {}) }, system.ErrCache, "victim"},
		{"a pointer to an ID", func(c *system.Context) { system.OnEntity(c, func(Hit, *entity.ID) {}) }, system.ErrCache, "not a component"},
		{"a bad second view", func(c *system.Context) { system.OnPair(c, func(Duel, *Health, int) {}) }, system.ErrCache, "pointer to a component"},
		{"Every", func(c *system.Context) { system.OnEntity(c, func(Hit, *Health) {}, system.Every(2)) }, system.ErrOption, "Every"},
		{"nil", func(c *system.Context) { system.OnEntity[Hit, *Health](c, nil) }, scene.ErrInvalid, "its handler"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			err := newGame(t).AddSystem("s", system.New("bad", func(c *system.Context) error { tc.subscribe(c); return nil }))
			if !errors.Is(err, tc.is) || !strings.Contains(err.Error(), tc.says) {
				t.Errorf("got %v, want %v with %q", err, tc.is, tc.says)
			}
		})
	}
}

func TestAPanicInAnAimedHandlerNamesItsSystem(t *testing.T) {
	g, _ := rules(t, func(c *system.Context) { system.OnEntity(c, func(e Hit, h *Health) { h.Points /= e.Points }) })
	_, sender := newCache[living](t, g, "send")
	id := must.Get(g.Spawn("s", Health{}))
	eventbus.Subscribe(g.EventBus(), func(system.Computation) { system.Emit(sender, Hit{id, 1}); system.Emit(sender, Hit{id, 0}) })
	if f := new(*game.Failure); !errors.As(g.Step(1), f) || (*f).System != "rules" || (*f).Event != "system_test.Hit" {
		t.Errorf("got %v", g.Err())
	}
}

func TestAimedEventsDoNotAllocate(t *testing.T) {
	var ids []entity.ID
	g, _ := rules(t, func(c *system.Context) {
		system.OnEntity(c, func(_ Hit, h *Health) { h.Points++ })
		system.OnPair(c, func(_ Duel, v victim, h *Health) { v.Health.Points = h.Points })
		system.OnBubbling(c, func(Duel, victim) bool { return false })
		system.On(c, func(Duel) {})
		system.On(c, func(system.Computation) {
			for _, id := range ids {
				system.Emit(c, Hit{Target: id})
				system.Emit(c, Duel{id, ids[0]})
			}
		})
	})
	ids = spawnHealths(g, 100)
	must.OK(t, g.World().SetParent(ids[2], ids[1]), g.Step(2))
	gametest.Equal(t, g, "allocations in a tick", 0.0, testing.AllocsPerRun(5, func() { _ = g.Step(1) }))
}
