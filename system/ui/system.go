package ui

import (
	"cmp"
	"fmt"
	"math"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// Name is the name of the system.
const Name = "ui"

// DrawLayer is the layer of its scene over which an interface is drawn. It is unlit, and drawn once over all viewports.
const DrawLayer transform.DrawLayer = 1 << 20

// System returns the system that lays out, draws and gives input to a scene's widgets. [Menu] and [HUD] add it for you.
// To be drawn, the scene needs render.System too. Adding it turns input on, as input.Install does.
//
// Widgets get their input as a tick begins, before the game does, and read what they are bound to in the React phase.
// A paused scene's roots, other than HUDs, are not drawn while a scene pushed over it has a menu. A widget should be in only one running scene.
func System() system.System { return systemWith(nil) }

// systemWith returns the system for a scene whose Menu has these elements.
func systemWith(menu []Element) system.System {
	return system.New(Name, func(c *system.Context) error {
		c.RefusePhase()
		t, r, stage := system.Transient[tree](c), entity.Transient[router](c.World()), scene.StageOf(c)
		t.init(c)
		t.bindings.init(t, menu)
		answerQuestions(t)
		t.watchEntry(r)
		system.On(c, func(system.Began) { r.running = append(r.running, t) }, system.In(system.Input))
		system.On(c, func(system.Render) { r.showing = append(r.showing, t) }, system.In(system.Input))
		system.On(c, func(e SetValue) {
			t.settle()
			if math.IsNaN(float64(e.Value)) {
				c.Fail(fmt.Errorf("%s: %w: SetValue's Value is NaN", t.world.Describe(e.Widget), ErrInvalid))
			} else if n := t.nodes[e.Widget]; n != nil && n.usable() {
				n.kind.set(n, e.Value)
			}
		})
		system.On(c, func(system.Computation) {
			t.pullBindings()
			t.settle()
		}, system.In(system.React))
		// A frame can come before the scene's next tick, and must not show old values.
		system.On(c, func(e scene.Resumed) {
			if e.Scene == c.Scene() {
				t.pullBindings()
			}
		})
		system.On(c, func(e scene.Activated) {
			if e.Scene == c.Scene() {
				if t.state.Reveal == 0 { // a menu opens with its harmless choice, and not with the last one made
					t.state.Focus = 0
				}
				t.pullBindings()
			}
		})
		render.OnDraw(c, DrawLayer, render.Screen, newPainter(t, r).draw)
		return cmp.Or(input.Install(stage), stage.Install(system.New(Name, setupRouter)))
	})
}

// settle is update for a tick, which also stores what the widgets imply for the stack of roots and the focus.
func (t *tree) settle() {
	t.update()
	t.storeStack()
	if t.storeFocus() { // scrolling may have moved some widgets
		t.update()
	}
}
