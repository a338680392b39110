package ui_test

import (
	"fmt"
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
)

// stickCentre is that of the stick of TouchControls on a screen of 640 by 360, where its travel is 43.2.
var stickCentre = mgl32.Vec2{100.4, 259.6}

func (r *rig) touch(finger int, at mgl32.Vec2) { gametest.Touch(r.t, r.Game, finger, at[0], at[1]) }

// touchGame starts a scene with touch controls, and makes them show.
func (r *rig) touchGame() *rig {
	r.start(ui.HUD(ui.TouchControls("jump", "fire")))
	pointers["touch"](r, mgl32.Vec2{320, 20})
	r.happened("game fire")
	return r
}

func TestAStickAndAButtonWorkAtOnce(t *testing.T) {
	r := newRig(t).touchGame()
	player := input.Of(r.World()).Player(1)
	r.touch(1, stickCentre)
	r.touch(1, mgl32.Vec2{600, stickCentre[1]})
	r.step(1)
	for range 2 {
		r.touch(2, r.at("jump", 0.5))
		gametest.Lift(t, r.Game, 2) // before the tick
		r.step(1)
		gametest.Equal(t, r.Game, "jump and right", true, player.Pressed("jump") && player.Down("right"))
		r.step(1)
	}
	r.happened("game right", "game jump", "game jump")
	r.touch(2, r.at("jump", 0.5))
	r.touch(3, mgl32.Vec2{320, 20})
	r.step(30)
	gametest.Lift(t, r.Game, 1)
	r.step(1)
	gametest.Equal(t, r.Game, "right, jump, fire", [3]bool{false, true, true}, [3]bool{player.Down("right"), player.Down("jump"), player.Down("fire")})
}

func TestKeepCarriesTheFingersOnTouchControlsAcrossARestore(t *testing.T) {
	r := newRig(t).touchGame()
	r.touch(1, mgl32.Vec2{stickCentre[0] + 50, stickCentre[1]})
	r.step(1)
	then, err := r.Snapshot()
	gametest.Lift(t, r.Game, 1)
	r.touch(2, r.at("jump", 0.5))
	r.step(1)
	must.OK(t, err, input.Keep(r.World(), func() error { return r.Restore(then) }))
	r.step(1)
	player := input.Of(r.World()).Player(1)
	gametest.Equal(t, r.Game, "right, jump", [2]bool{false, true}, [2]bool{player.Down("right"), player.Down("jump")})
}

func TestTheStickIsAnalog(t *testing.T) {
	r := newRig(t).touchGame()
	for _, c := range []struct{ push, want mgl32.Vec2 }{
		{mgl32.Vec2{5, 0}, mgl32.Vec2{}},
		{mgl32.Vec2{-24.84, 0}, mgl32.Vec2{-0.5, 0}},
		{mgl32.Vec2{0, -43.2}, mgl32.Vec2{0, 1}},
		{mgl32.Vec2{300, 300}, mgl32.Vec2{math.Sqrt2 / 2, -math.Sqrt2 / 2}},
	} {
		r.touch(1, stickCentre.Add(c.push))
		r.step(1)
		if got := input.Of(r.World()).Player(1).Vector("x", "y"); got.Sub(c.want).Len() > 0.02 {
			t.Errorf("a push of %v gives %v, want %v", c.push, got, c.want)
		}
	}
}

func TestTouchControlsComeWithATouchAndGoWithAKey(t *testing.T) {
	at := newRig(t).touchGame().at("jump", 0.5)
	r := newRig(t).start(ui.HUD(ui.TouchControls("jump", "fire")))
	for _, other := range []string{"F1", "PadNorth"} {
		r.refuses("jump", "no such widget")
		pointers["touch"](r, at) // the first touch works already
		r.happened("game jump")
		r.find("jump")
		r.enter(other)
	}
	pointers["mouse"](r, at)
	r.happened("game fire")
}

func TestAPausedScenesStickLetsGo(t *testing.T) {
	r := newRig(t).touchGame()
	r.touch(1, stickCentre.Add(mgl32.Vec2{50}))
	r.step(1)
	must.OK(t, r.AddScene(scene.New("pause")), r.PushScene("pause"))
	r.step(1)
	gametest.Equal(t, r.Game, "what is held", input.Entries{{Name: "right", Releases: 1}}, input.Of(r.World()).Player(1).Active)
}

func TestATouchButtonFitsAThumb(t *testing.T) {
	const phone = 390 // the page's pixels across a phone, in which platforms ask for 44 or 48
	for _, c := range []struct{ resolution, screen image.Point }{
		{screen: image.Pt(844, phone)}, {screen: image.Pt(phone, 844)}, {resolution: image.Pt(320, 180)}, {resolution: image.Pt(1920, 1080)},
	} {
		r := newRig(t)
		render.DisplayOf(r.World()).Resolution = c.resolution
		must.OK(t, eventbus.Post(r.EventBus(), input.Report{Screen: c.screen}))
		r.start(ui.HUD(ui.TouchControls("jump", "fire", "pause")))
		pointers["touch"](r, mgl32.Vec2{1, 1})
		logical := c.screen.Add(c.resolution)
		for _, name := range []string{"jump", "fire", "pause"} {
			button := r.find(name)
			if _, err := button.Reach(); err != nil || button.Rect.Size()[0]*phone/float32(min(logical.X, logical.Y)) < 64 || button.Rect.Max[0] > float32(logical.X) {
				t.Errorf("on %v, %s is at %v: %v", logical, name, button.Rect, err)
			}
		}
	}
}

func TestHowFieldsRowsAndTouchControlsLook(t *testing.T) {
	size := image.Pt(320, 180)
	r := newRig(t)
	d := render.DisplayOf(r.World())
	d.Resolution, d.Clear = size, render.RGB(58, 84, 96)
	r.start(ui.Menu(ui.TouchControls("jump", "fire"), ui.Panel(
		ui.TextField("Name", "Zoë the Bold"), ui.TextField("", "").Placeholder("Say something"), ui.Rebind("Left", "left"), ui.Rebind("Fire", "fire"),
	).At(ui.Top)))
	golden := func(state string) { gametest.Golden(t, r.Game, fmt.Sprintf("testdata/%s-%d.png", state, size.Y)) }
	r.enter("Enter ControlLeft+ShiftLeft+ArrowLeft")
	r.touch(1, mgl32.Vec2{0.2 * float32(size.X), 0.7 * float32(size.Y)})
	r.enter("'x")
	pointers["touch"](r, r.at("Name", 0.95), r.at("Name", 0.7))
	golden("touch")
	gametest.Lift(t, r.Game, 1)
	r.enter("End '_and_the_brave ~_café")
	golden("composition")
	r.enter("^a 'AD PadRight PadUp")
	golden("spelling")
	r.enter("Escape ArrowDown ArrowDown Enter X")
	r.step(100)
	golden("taken")
}
