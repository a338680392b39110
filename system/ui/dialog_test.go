package ui_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/ui"
)

// dialogGame starts a game in which the key E opens a dialog. So does a button.
func (r *rig) dialogGame() *rig {
	open := func(c *system.Context) error {
		ui.Spawn(c, ui.Dialog(ui.Row(ui.Button("Leave", nil).Closes(), ui.Button("Stay", nil))))
		return r.note("opened")(c)
	}
	return r.start(ui.HUD(ui.Button("Trade", open).At(ui.TopRight)), scene.Systems(input.OnPress("E", open)))
}

func TestNoPressReachesTheGameWhileADialogIsOpen(t *testing.T) {
	r := newRig(t).dialogGame()
	r.tap("E", "X", "PadWest", "E", "Escape", "PadStart", "MouseRight", "fire")
	r.happened("opened")
	r.click("Leave")
	r.tap("X")
	r.happened("game fire")

	gametest.Hold(t, r.Game, "E", 0)
	r.click("Trade") // in the same tick
	r.happened("opened")
}

func TestADialogSuspendsWhatIsHeld(t *testing.T) {
	for _, held := range []input.Injected{{Name: "D", Value: 1}, {Name: "right", Value: 1}, {Name: "PadLeftStickRight", Value: 0.4}} {
		t.Run(held.Name, func(t *testing.T) {
			r := newRig(t).dialogGame()
			walks := func(want bool) {
				t.Helper()
				gametest.Equal(t, r.Game, "the player walks", want, input.Of(r.World()).Player(1).Value("x") > 0)
			}
			gametest.Inject(t, r.Game, held)
			gametest.Press(t, r.Game, "E")
			r.step(1)
			walks(true)
			for range 30 { // long enough for key repeat, which must not move the focus
				r.step(1)
				walks(false)
				r.focusIs("Leave")
			}
			r = r.loadInto(newRig(t).dialogGame())
			r.click("Leave")
			walks(true)
			r.step(1)
			r.happened() // neither key is pressed again
		})
	}
}

func TestADialogTakesAFingerThatIsDown(t *testing.T) {
	r := newRig(t).dialogGame()
	r.touch(1, mgl32.Vec2{5, 5})
	r.tap("E")
	r.step(1)
	in := input.Of(r.World())
	gametest.Equal(t, r.Game, "the game has the finger", false, in.Player(1).Down("fire") || len(in.Touches) > 0)
}

func TestATickUnderADialogAllocatesNothing(t *testing.T) {
	r := (&rig{Game: game.New(), t: t}).dialogGame()
	gametest.Press(t, r.Game, "E")
	r.step(3)
	if n := testing.AllocsPerRun(20, func() { _ = r.Step(1) }); n != 0 {
		t.Errorf("a tick allocates %v times", n)
	}
}
