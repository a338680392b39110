package system_test

import (
	"errors"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
)

func TestATransientBelongsToOneSceneAndIsNotState(t *testing.T) {
	g := game.New()
	var counts []*int
	userOfTransient := func(name string) system.System {
		return system.New(name, func(c *system.Context) error {
			counts = append(counts, system.Transient[int](c))
			return nil
		})
	}
	err := errors.Join(g.AddScene(scene.New("a")), g.AddScene(scene.New("b")),
		g.AddSystem("a", userOfTransient("first")), g.AddSystem("a", userOfTransient("second")), g.AddSystem("b", userOfTransient("first")))
	before, snapshotErr := g.Snapshot()
	if err := errors.Join(err, snapshotErr); err != nil {
		t.Fatal(err)
	}
	hash := g.Hash()
	if *counts[0] = 7; g.Hash() != hash {
		t.Error("it changed the hash")
	}
	if err := g.Restore(before); err != nil || *counts[1] != 7 || *counts[2] != 0 {
		t.Errorf("after a restore (%v) its scene has %d and the other %d, want 7 and 0", err, *counts[1], *counts[2])
	}
}

func TestEachOutermostHandlerOfATickHasItsOwnSerial(t *testing.T) {
	type nested struct{}
	g, seen := game.New(), map[uint64]int{}
	var context *system.Context
	recorder := system.New("note", func(c *system.Context) error {
		context = c
		system.On(c, func(nested) { seen[intrinsic.HandlerSerial(c)]++ })
		for range 2 {
			system.On(c, func(system.Computation) {
				seen[intrinsic.HandlerSerial(c)]++
				system.Emit(c, nested{})
			})
		}
		return nil
	})
	if err := errors.Join(g.AddScene(scene.New("a")), g.AddSystem("a", recorder), g.ActivateScene("a"), g.Step(3)); err != nil {
		t.Fatal(err)
	}
	if len(seen) != 6 || seen[0] != 0 || intrinsic.HandlerSerial(context) != 0 {
		t.Errorf("three ticks of two handlers had the serials %v, and then %d", seen, intrinsic.HandlerSerial(context))
	}
}
