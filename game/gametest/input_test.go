package gametest_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/system/input"
)

func TestInjectedInputArrivesWithTheNextTick(t *testing.T) {
	g := gametest.New()
	if err := gametest.Scene("road", gametest.System(input.System()))(g); err != nil {
		t.Fatal(err)
	}
	in := input.Of(g.World())
	gametest.Hold(t, g, "D", 3)
	gametest.Hold(t, g, "jump", 0)
	gametest.Inject(t, g, input.Injected{Name: "down", Player: 2, Value: 0.25})
	gametest.MoveCursor(t, g, 12, 34)
	gametest.Equal(t, g, "x while held", 1, in.Player(1).Value("x"))
	gametest.Step(t, g, 1)
	gametest.Equal(t, g, "x", 0, in.Player(1).Value("x"))
	gametest.Equal(t, g, "tapped", true, in.Player(1).Pressed("jump") && in.Player(1).Released("jump"))
	gametest.Equal(t, g, "player 2's y", -0.25, in.Player(2).Value("y"))
	gametest.Equal(t, g, "cursor", mgl32.Vec2{12, 34}, in.Cursor)
}
