package system_test

import (
	"errors"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

type laps struct{ Count int }

// lapCounter is as small as a system's constructor can be, and so the likeliest to be inlined. See newFuncSystem.
func lapCounter() system.System {
	return system.New("laps", func(c *system.Context) error {
		cache := system.NewCache[struct{ Laps []laps }](c)
		system.On(c, func(system.Computation) {
			for batch := range cache.Batches() {
				batch.Laps[0].Count++
			}
		})
		return nil
	})
}

func TestASmallConstructorsLoopAllocatesNothing(t *testing.T) {
	g := game.New()
	err := errors.Join(g.AddScene(scene.New("track")), g.AddSystem("track", lapCounter()), g.ActivateScene("track"))
	if _, spawnErr := g.Spawn("track", laps{}); errors.Join(err, spawnErr) != nil {
		t.Fatal(err, spawnErr)
	}
	if n := testing.AllocsPerRun(20, func() { err = g.Step(1) }); n != 0 || err != nil {
		t.Errorf("%v allocations a tick, error %v", n, err)
	}
}
