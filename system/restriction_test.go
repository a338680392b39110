package system_test

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// An attempt is a call that a test makes where it is forbidden, on two living entities.
type attempt = func(c *system.Context, id, other entity.ID) error

// withoutError makes an attempt of a call that returns no error, and so can only fail the game.
func withoutError(f func(*system.Context, entity.ID)) attempt {
	return func(c *system.Context, id, _ entity.ID) error { f(c, id); return nil }
}

// structuralAttempts returns the calls that neither Render nor Parallel may make.
func structuralAttempts() map[string]attempt {
	stage := scene.StageOf
	return map[string]attempt{
		"Spawn":        func(c *system.Context, _, _ entity.ID) error { _, err := c.Spawn(Armour{}); return err },
		"AddEntity":    func(c *system.Context, _, _ entity.ID) error { _, err := stage(c).AddEntity(); return err },
		"RemoveEntity": func(c *system.Context, id, _ entity.ID) error { return c.RemoveEntity(id) },
		"Set":          func(c *system.Context, id, _ entity.ID) error { return entity.Set(c.World(), id, Armour{}) },
		"Insert":       func(c *system.Context, id, _ entity.ID) error { return c.World().Insert(id, Health{9}, Armour{}) },
		"Remove":       func(c *system.Context, id, _ entity.ID) error { return entity.Remove[Health](c.World(), id) },
		"SetParent":    func(c *system.Context, id, other entity.ID) error { return c.World().SetParent(id, other) },
		"Reparent":     func(c *system.Context, id, other entity.ID) error { return transform.Reparent(c.World(), id, other) },
		"prefab": func(c *system.Context, _, _ entity.ID) error {
			_, err := factories.NewPrefab(Armour{}).With(factories.NewPrefab()).SpawnMany(c.Home(), 2, nil)
			return err
		},
		"spawner": func(c *system.Context, _, _ entity.ID) error {
			s, err := factories.NewSpawner[Armour](c.Home())
			if err == nil {
				_, err = s.Spawn(Armour{})
			}
			return err
		},
		"RegisterEntity":   func(c *system.Context, id, _ entity.ID) error { return stage(c).RegisterEntity("idle", "b", id) },
		"DeregisterEntity": func(c *system.Context, id, _ entity.ID) error { return stage(c).DeregisterEntity("s", "a", id) },
		"Enter":            func(c *system.Context, id, _ entity.ID) error { return stage(c).Enter("idle", id) },
		"Leave":            func(c *system.Context, id, _ entity.ID) error { return stage(c).Leave("s", id) },
		"Transfer":         func(c *system.Context, id, _ entity.ID) error { return stage(c).Transfer(id, "s", "idle") },
		"AddScene":         func(c *system.Context, _, _ entity.ID) error { return stage(c).AddScene(scene.New("new")) },
		"AddSystem":        func(c *system.Context, _, _ entity.ID) error { return stage(c).AddSystem("s", &stateless{}) },
		"EnableSystem":     func(c *system.Context, _, _ entity.ID) error { return stage(c).EnableSystem("s", "a", false) },
		"SwitchScene":      func(c *system.Context, _, _ entity.ID) error { return stage(c).SwitchScene("s", "idle") },
		"PushScene":        func(c *system.Context, _, _ entity.ID) error { return stage(c).PushScene("idle") },
		"RestartScene":     func(c *system.Context, _, _ entity.ID) error { return stage(c).RestartScene("s") },
		"RemoveScene":      func(c *system.Context, _, _ entity.ID) error { return stage(c).RemoveScene("idle") },
		"Rand":             withoutError(func(c *system.Context, _ entity.ID) { c.Rand().IntN(3) }),
	}
}

// newRestrictionGame returns a game with the system "a" in the active scene "s" and the system "b" in the inactive
// scene "idle". It also returns the cache and the context of "a", and 2,000 entities in that cache.
func newRestrictionGame(t *testing.T) (*game.Game, *system.Cache[living], *system.Context, []entity.ID) {
	g := newGame(t)
	cache, c := newCache[living](t, g, "a")
	must.OK(t, g.AddScene(scene.New("idle")), g.AddSystem("idle", system.Each("b", func(system.Computation, living) {})))
	return g, cache, c, spawnHealths(g, 2000)
}

func TestRenderCannotChangeTheSimulation(t *testing.T) {
	for name, try := range structuralAttempts() {
		t.Run(name, func(t *testing.T) {
			g, _, c, ids := newRestrictionGame(t)
			var err error
			system.On(c, func(system.Render) { err = try(c, ids[0], ids[1]) })
			before := g.Hash()
			if failure := g.Frame(0); !errors.Is(errors.Join(err, failure), system.ErrRendering) {
				t.Errorf("the call returned %v, and the frame %v", err, failure)
			}
			gametest.Equal(t, g, "hash", before, g.Hash())
		})
	}
}

func TestParallelFailsTheTickOnAnythingButReading(t *testing.T) {
	attempts := structuralAttempts()
	for name, f := range map[string]func(*system.Context, entity.ID){
		"Get":               func(c *system.Context, id entity.ID) { entity.Get[Health](c.World(), id) },
		"Get of a new type": func(c *system.Context, id entity.ID) { entity.Get[Frozen](c.World(), id) },
		"Publish":           func(c *system.Context, _ entity.ID) { eventbus.Publish(c.Bus(), Damage{}) },
		"Publish unheard":   func(c *system.Context, _ entity.ID) { eventbus.Publish(c.Bus(), Frozen{}) },
		"Emit":              func(c *system.Context, _ entity.ID) { system.Emit(c, Damage{}) },
		"On":                func(c *system.Context, _ entity.ID) { system.On(c, func(Frozen) {}) },
		"NewCache":          func(c *system.Context, _ entity.ID) { system.NewCache[readHealth](c) },
		"State":             func(c *system.Context, _ entity.ID) { system.State[Armour](c).Points++ },
		"Resource":          func(c *system.Context, _ entity.ID) { entity.Resource[Armour](c.World()).Points++ },
	} {
		attempts[name] = withoutError(f)
	}
	for name, try := range attempts {
		t.Run(name, func(t *testing.T) {
			g, cache, c, ids := newRestrictionGame(t)
			system.On(c, func(Damage) { t.Error("an event was delivered") })
			system.On(c, func(Health) {
				cache.Parallel(func(b living) {
					runtime.Gosched()
					_ = try(c, b.IDs[1], ids[0])
				})
			})
			before := g.Hash()
			eventbus.Publish(g.EventBus(), Health{})
			var failure *game.Failure
			if err := g.Step(1); !errors.Is(err, system.ErrParallel) || !errors.As(err, &failure) || failure.System != "a" {
				t.Errorf("got %v", err)
			}
			gametest.Equal(t, g, "hash", before, g.Hash())
		})
	}
}

func TestParallelVisitsEveryEntityOnceAndMayRead(t *testing.T) {
	g := newGame(t)
	cache, c := newCache[living](t, g, "a")
	cache.Parallel(func(living) { t.Error("a batch of an empty cache") })
	ids := slices.Concat(spawnHealths(g, 5000), spawnHealths(g, 5000, Frozen{}))
	var boss entity.ID
	tick(t, g, func() {
		boss = must.Get(g.AddEntity())
		must.OK(t, entity.Set(c.World(), boss, Armour{3}))
		cache.Parallel(func(b living) {
			for i, id := range b.IDs {
				armour, _ := entity.Value[Armour](c.World(), boss)
				if _, has := entity.Value[Damage](c.World(), id); !has && c.World().Alive(id) {
					b.Health[i].Points += armour.Points
				}
			}
		})
		must.OK(t, c.RemoveEntity(boss))
	})
	for i, id := range ids {
		if got := entity.Get[Health](g.World(), id).Points; got != i%5000+3 {
			t.Fatalf("entity %d has %d points", i, got)
		}
	}
}

func TestAFailureInsideParallelComesBackFromStep(t *testing.T) {
	cause := errors.New("out of sand")
	for _, c := range []struct {
		name string
		run  func(*system.Context, *system.Cache[living])
		want error
	}{
		{"panic", func(*system.Context, *system.Cache[living]) { panic(cause) }, cause},
		{"Fail", func(c *system.Context, _ *system.Cache[living]) { c.Fail(cause) }, cause},
		{"nested", func(_ *system.Context, cache *system.Cache[living]) { cache.Parallel(func(living) {}) }, system.ErrParallel},
		{"loop", func(_ *system.Context, cache *system.Cache[living]) { _ = slices.Collect(cache.Batches()) }, system.ErrParallel},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, cache, ctx, _ := newRestrictionGame(t)
			saved := must.Get(g.Snapshot())
			system.On(ctx, func(system.Computation) { cache.Parallel(func(living) { c.run(ctx, cache) }) })
			if err := g.Step(1); !errors.Is(err, c.want) || !strings.Contains(err.Error(), "restriction_test.go") {
				t.Errorf("got %v", err)
			}
			must.OK(t, g.Restore(saved), g.Step(1))
		})
	}
}

func TestAContextRunsEachPartOnceUnderTheRulesOfParallel(t *testing.T) {
	g := newGame(t)
	_, c := newCache[living](t, g, "worker")
	runs := make([]int, 1000)
	tick(t, g, func() { c.Parallel(len(runs), func(part int) { runs[part]++ }) })
	if slices.Min(runs) != 1 || slices.Max(runs) != 1 {
		t.Errorf("parts ran from %d to %d times", slices.Min(runs), slices.Max(runs))
	}
	c.Parallel(2, func(int) { c.Rand().Uint64() })
	if err := g.Step(1); !errors.Is(err, system.ErrParallel) {
		t.Errorf("drawing a random number gave %v", err)
	}
}
