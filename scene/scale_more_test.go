package scene_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/diorama/diorama/game/gametest"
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
	id := must(g.AddEntity(Health{}))
	early := must(g.Snapshot())
	ok(t, g.AddScene(scene.New("a")), g.ActivateScene("a"))
	for i := range systems {
		count := system.Each(fmt.Sprint(i), func(_ system.Computation, b struct{ Health []Health }) { b.Health[0].Points++ })
		ok(t, g.AddSystem("a", count), g.RegisterEntity("a", count.Name(), id))
	}
	gametest.Step(t, g, 1)
	gametest.Equal(t, g, "components", fmt.Sprint([]any{Health{Points: systems}}), fmt.Sprint(g.World().Components(id)))
	if grown := int64(heap() - before); grown > 32<<20 { // every table on the way would take over 100 MiB
		t.Errorf("the heap grew by %d MiB", grown>>20)
	}
	ok(t, g.Restore(early)) // its table has been dropped since
	gametest.Equal(t, g, "components", fmt.Sprint([]any{Health{}}), fmt.Sprint(g.World().Components(id)))
}
