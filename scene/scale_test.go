package scene_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

func TestOneEntityRegisteredWithThousandsOfSystemsLeavesLittleBehind(t *testing.T) {
	const systems = 3000
	heap := func() uint64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	g, before := gametest.New(), heap()
	id := must.Get(g.AddEntity(Health{}))
	early := must.Get(g.Snapshot())
	must.OK(t, g.AddScene(scene.New("a")), g.ActivateScene("a"))
	for i := range systems {
		count := system.Each(fmt.Sprint(i), func(_ system.Computation, b struct{ Health []Health }) { b.Health[0].Points++ })
		must.OK(t, g.AddSystem("a", count), g.RegisterEntity("a", count.Name(), id))
	}
	gametest.Step(t, g, 1)
	gametest.Equal(t, g, "components", fmt.Sprint([]any{Health{Points: systems}}), fmt.Sprint(g.World().Components(id)))
	if grown := int64(heap() - before); grown > 32<<20 { // keeping every archetype on the way would take over 100 MiB
		t.Errorf("the heap grew by %d MiB", grown>>20)
	}
	must.OK(t, g.Restore(early)) // its archetype has been dropped since
	gametest.Equal(t, g, "components", fmt.Sprint([]any{Health{}}), fmt.Sprint(g.World().Components(id)))
}

// addInOrder adds systems to an active scene, each constrained against those before it, and runs them.
func addInOrder(t testing.TB, systems int, constraints func(previous string) []system.Option) {
	g := gametest.New()
	must.OK(t, g.AddScene(scene.New("a", scene.Systems(heal("first", 1), heal("0", 1), heal("last", 1)))), g.ActivateScene("a"))
	for i := range systems {
		must.OK(t, g.AddSystem("a", heal(fmt.Sprint(i+1), 1), constraints(fmt.Sprint(i))...))
	}
	must.OK(t, g.Step(1))
}

var constraints = map[string]func(string) []system.Option{
	"after":  func(previous string) []system.Option { return []system.Option{system.After(previous)} },
	"before": func(previous string) []system.Option { return []system.Option{system.Before(previous)} },
	"between": func(previous string) []system.Option {
		return []system.Option{system.After(previous), system.Before("last")}
	},
}

func TestAddingConstrainedSystemsToAnActiveSceneAllocatesLinearly(t *testing.T) {
	for name, each := range constraints {
		allocations := func(systems int) float64 { return testing.AllocsPerRun(1, func() { addInOrder(t, systems, each) }) }
		if few, many := allocations(250), allocations(1000); many > 5*few {
			t.Errorf("%s: %v allocations for 250 systems, and %v for 1,000", name, few, many)
		}
	}
}

func BenchmarkAddConstrainedSystems(b *testing.B) {
	for name, each := range constraints {
		for _, systems := range []int{1000, 4000} {
			b.Run(fmt.Sprint(name, "/", systems), func(b *testing.B) {
				for b.Loop() {
					addInOrder(b, systems, each)
				}
			})
		}
	}
}

func TestHundredsOfScenesAndThousandsOfSystems(t *testing.T) {
	const scenes, systems = 300, 10
	g := game.New()
	everywhere, last := must.Get(g.AddEntity(entity.Name("everywhere"), Health{})), must.Get(g.AddEntity(entity.Name("last"), Health{}))
	for i := range scenes {
		id := fmt.Sprint("scene ", i)
		must.OK(t, g.AddScene(scene.New(id)))
		for j := range systems {
			must.OK(t, g.AddSystem(id, heal(fmt.Sprint(j), 1)))
		}
		must.Get(g.Spawn(id, entity.Name(id), Health{}))
		must.OK(t, g.Enter(id, everywhere), g.RegisterEntity(id, "9", last))
		if i%3 != 0 {
			must.OK(t, g.ActivateScene(id))
		}
	}
	must.OK(t, g.Step(1))
	for name, want := range map[string]int{"everywhere": 2000, "last": 200, "scene 299": 10, "scene 297": 0} {
		gametest.Component(t, g, name, Health{want})
	}
}

func TestThousandsOfSystemsInOneSceneFollowTheirConstraints(t *testing.T) {
	const systems = 3000
	g, next := game.New(), systems-1
	must.OK(t, g.AddScene(scene.New("a")))
	for i := range systems {
		var opts []system.Option
		if i > 0 {
			opts = append(opts, system.Before(fmt.Sprint(i-1)))
		}
		must.OK(t, g.AddSystem("a", system.Each(fmt.Sprint(i), func(system.Computation, living) {
			if i == next {
				next--
			}
		}), opts...))
	}
	must.Get(g.Spawn("a", Health{}))
	must.OK(t, g.ActivateScene("a"), g.Step(1))
	gametest.Equal(t, g, "the first that ran out of turn", -1, next)
}
