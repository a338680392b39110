package soak_test

import (
	"math"
	"runtime"
	"strconv"
	"testing"
	"weak"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/transform"
)

// watchedScene returns a scene that replaces its entities at each command, with a local half that gives each entity a child.
// The scene "home" also sends a command on every tick.
func watchedScene(id string) *scene.Scene {
	type drifters struct{ _ []Drifter }
	replacing := system.New("replacing", func(c *system.Context) error {
		all := system.NewCache[drifters](c)
		input.OnSent(c, func(_, count int) {
			for id := range all.IDs() {
				c.Fail(c.RemoveEntity(id))
			}
			for range count {
				c.Must(c.Spawn(Drifter{}, transform.Transform2d{}))
			}
		})
		return nil
	})
	watching := system.New("watching", func(c *system.Context) error {
		system.NewCache[drifters](c.Simulation()).OnEnter(func(id entity.ID) { c.Must(c.Spawn(entity.ChildOf(id), transform.Transform2d{})) })
		system.On(c.Simulation(), func(entity.Removed) {})
		system.On(c, func(system.Computation) { c.Fail(input.Send(c, 1, 5)) }, system.If(func() bool { return id == "home" }))
		return nil
	})
	return scene.New(id, scene.Systems(replacing), scene.Local(scene.Systems(input.System(), watching)))
}

// playWithLocalState plays rounds in each of which a scene with a local half is added, restored, restarted and removed.
func playWithLocalState(t *testing.T, g *game.Game, rounds int) {
	var before game.Snapshot
	for round := range rounds {
		id := strconv.Itoa(round % 100)
		must.OK(t, g.AddScene(watchedScene(id)), g.ActivateScene(id), g.Step(3), g.SnapshotInto(&before))
		must.OK(t, eventbus.Post(g.EventBus(), input.Injected{Name: "jump", Value: float32(round % 2)}))
		must.OK(t, g.Step(3), g.Restore(&before), g.RestartScene(id), g.Step(3))
		if n := g.Local().World().Len(); n != 20 {
			t.Fatalf("there are %d local entities, for %d simulated", n, g.World().Len())
		}
		must.OK(t, g.RemoveScene(id))
	}
}

func TestMemoryStaysFlatWithLocalState(t *testing.T) {
	rounds := 10_000
	if testing.Short() {
		rounds = 500
	}
	g := game.New(game.Scenes(watchedScene("home")))
	smallestHeap := func() int { // archetypes are freed in batches
		least := math.MaxInt
		for range 20 {
			playWithLocalState(t, g, 10)
			least = min(least, liveHeap())
		}
		return least
	}
	playWithLocalState(t, g, 200)
	early := smallestHeap()
	playWithLocalState(t, g, rounds)
	if grown := smallestHeap() - early; grown > maxGrowth {
		t.Errorf("the heap grew by %d bytes, and the limit is %d", grown, maxGrowth)
	}
	local := weak.Make(g.Local().World())
	if runtime.GC(); local.Value() != nil {
		t.Error("something still refers to the local game")
	}
}
