package input_test

import (
	"errors"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/system/input"
)

func TestKeepLeavesHeldControlsHeld(t *testing.T) {
	g := gametest.New()
	in := input.Of(g.World())
	err := input.Install(g.Stage)
	gametest.Hold(t, g, "ArrowLeft", 1)
	gametest.Press(t, g, "ArrowLeft")
	gametest.Step(t, g, 1)
	then, snapshotErr := g.Snapshot()
	gametest.Release(t, g, "ArrowLeft")
	gametest.Press(t, g, "Enter")
	bindErr := in.Bind("left", "Q")
	gametest.Step(t, g, 1)

	edges := 0
	eventbus.Subscribe(g.EventBus(), func(input.Pressed) { edges++ })
	eventbus.Subscribe(g.EventBus(), func(input.Released) { edges++ })
	if err := errors.Join(err, snapshotErr, bindErr, input.Keep(g.World(), func() error { return g.Restore(then) })); err != nil {
		t.Fatal(err)
	}
	gametest.Step(t, g, 1)
	gametest.Equal(t, g, "left, confirm", [2]bool{false, true}, [2]bool{in.Player(1).Down("left"), in.Player(1).Down("confirm")})
	gametest.Equal(t, g, "edges", 0, edges)
	gametest.Hold(t, g, "Q", 1)
	gametest.Equal(t, g, "the player's binding of left", true, in.Player(1).Down("left"))
}
