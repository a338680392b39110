package docs_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

// testing.md and updates.md quote these tests.

type Health struct{ Points int }

func TestShip(t *testing.T) {
	gametest.Run(t, []gametest.Case{{
		Name: "drifts for a second",
		Setup: gametest.Scene("space",
			gametest.System(motion.System()),
			gametest.Entity("ship", transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{3, 0}})),
		Ticks: 60,
		Check: func(t *testing.T, g *game.Game) { gametest.Position2d(t, g, "ship", 3, 0) },
	}})
}

func TestScripts(t *testing.T) {
	gametest.RunScripts(t, "testdata", script.Component[Health]("Health"))
}

func TestOldSaves(t *testing.T) {
	build := gametest.Scene("space", gametest.System(motion.System()),
		gametest.Entity("ship", transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{3, 0}}))
	gametest.RunSaves(t, "testdata/saves", gametest.Case{Setup: build, Ticks: 60}, save.Updated())
}
