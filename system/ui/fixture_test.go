package ui_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/system/ui"
)

// rig is a game with one running scene of widgets, and a log of what has happened in it.
type rig struct {
	*game.Game
	t   testing.TB
	log []string
}

func newRig(t testing.TB) *rig { return &rig{Game: gametest.New(), t: t} }

// start adds and activates a scene, which logs the actions that reach the game.
func (r *rig) start(opts ...scene.Option) *rig {
	r.t.Helper()
	listen := system.New("listen", func(c *system.Context) error {
		system.On(c, func(e input.Pressed) { r.log = append(r.log, "game "+e.Action) })
		return nil
	})
	must.OK(r.t, r.AddScene(scene.New("menu", append(opts, scene.Systems(render.System(), listen))...)), r.ActivateScene("menu"))
	r.step(1)
	return r
}

// button returns a button that logs its text.
func (r *rig) button(text string) ui.Element { return ui.Button(text, r.note(text)) }

func (r *rig) buttons(count int) (buttons []ui.Element) {
	for i := range count {
		buttons = append(buttons, r.button(fmt.Sprint("b", i)))
	}
	return buttons
}

func (r *rig) note(what string) ui.Handler {
	return func(*system.Context) error {
		r.log = append(r.log, what)
		return nil
	}
}

func (r *rig) step(ticks int) {
	r.t.Helper()
	gametest.Step(r.t, r.Game, ticks)
}

// tap presses and releases each control in turn, with a tick for each.
func (r *rig) tap(controls ...string) {
	r.t.Helper()
	for _, name := range controls {
		gametest.Hold(r.t, r.Game, name, 0)
		r.step(1)
	}
}

func (r *rig) find(nameOrText string) ui.Found {
	r.t.Helper()
	return gametest.Widget(r.t, r.Game, nameOrText)
}

func (r *rig) edit(nameOrText string) *ui.Widget {
	return entity.Get[ui.Widget](r.World(), r.find(nameOrText).ID)
}

func (r *rig) click(nameOrText string) {
	r.t.Helper()
	gametest.Click(r.t, r.Game, nameOrText)
}

// at returns the point that lies a share of the way across a widget, halfway down.
func (r *rig) at(nameOrText string, share float32) mgl32.Vec2 {
	rect := r.find(nameOrText).Rect
	return rect.Min.Add(mgl32.Vec2{rect.Size()[0] * share, rect.Size()[1] / 2})
}

// pointers presses the mouse, or a finger, at the first of some points, moves it through the rest, and releases it.
var pointers = map[string]func(r *rig, path ...mgl32.Vec2){
	"mouse": func(r *rig, path ...mgl32.Vec2) {
		for _, p := range path {
			gametest.MoveCursor(r.t, r.Game, p[0], p[1])
			gametest.Press(r.t, r.Game, "MouseLeft")
			r.step(1)
		}
		gametest.Release(r.t, r.Game, "MouseLeft")
		r.step(1)
	},
	"touch": func(r *rig, path ...mgl32.Vec2) {
		for _, p := range path {
			gametest.Touch(r.t, r.Game, 7, p[0], p[1])
			r.step(1)
		}
		gametest.Lift(r.t, r.Game, 7)
		r.step(1)
	},
}

func eachPointer(t *testing.T, test func(r *rig, stroke func(path ...mgl32.Vec2))) {
	for name, stroke := range pointers {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			test(r, func(path ...mgl32.Vec2) { stroke(r, path...) })
		})
	}
}

// happened checks the log, and empties it.
func (r *rig) happened(want ...string) {
	r.t.Helper()
	gametest.Equal(r.t, r.Game, "what happened", strings.Join(want, ", "), strings.Join(r.log, ", "))
	r.log = nil
}

func (r *rig) focusIs(nameOrText string) {
	r.t.Helper()
	gametest.Equal(r.t, r.Game, nameOrText+" has the focus", true, r.find(nameOrText).Focused)
}

func (r *rig) valueIs(nameOrText string, want float32) {
	r.t.Helper()
	gametest.Equal(r.t, r.Game, "the value of "+nameOrText, want, r.find(nameOrText).Value)
}

// refuses checks that a widget cannot be clicked, and why.
func (r *rig) refuses(nameOrText, why string) {
	r.t.Helper()
	found, err := ui.Find(r.Stage, nameOrText)
	if err == nil {
		err = found.Click(r.EventBus())
	}
	if err == nil || !strings.Contains(err.Error(), why) {
		r.t.Errorf("clicking %q: got %v, want an error with %q", nameOrText, err, why)
	}
}

func (r *rig) screenshot() *image.RGBA { return must.Get(raster.Screenshot(r.Game)) }

// whenAsked returns a system that calls a function in the next tick, and the function with which to ask for that.
func (r *rig) whenAsked() (scene.Option, func(func(*system.Context))) {
	var next func(*system.Context)
	return scene.Systems(system.New("asked", func(c *system.Context) error {
			system.On(c, func(system.Computation) {
				if run := next; run != nil {
					next = nil
					run(c)
				}
			})
			return nil
		})), func(f func(*system.Context)) {
			next = f
			r.step(1)
		}
}
