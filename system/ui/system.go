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
// Widgets get their input as a tick begins, before the game does, and read what they are bound to before that input and in the React phase.
// Of the clicks, submissions and cancellations that arrive in one tick, only the first acts.
// A paused scene's roots, other than HUDs, are not drawn while a scene pushed over it has a menu.
// Its touch controls are never drawn, and its other widgets that take input look disabled. A widget should be in only one running scene.
//
// In a game with local widgets, and in a match, the devices belong to the local game. A simulated scene may then have only widgets that take
// no input, such as labels and bars, and any other fails the game. A local scene's menu replaces the menus and dialogs of the local halves beneath it.
func System() system.System { return systemWith(nil) }

// systemWith returns the system for a scene whose Menu has these elements.
func systemWith(menu []Element) system.System {
	return system.New(Name, func(c *system.Context) error {
		c.RefusePhase()
		t, r, stage := system.Transient[tree](c), entity.Transient[router](c.World()), scene.StageOf(c)
		t.init(c)
		t.bindings.init(t, menu)
		answerQuestions(t)
		watchForRedraws(t, r)
		system.On(c, func(system.Began) { r.run(t) }, system.In(system.Input))
		system.On(c, func(system.Render) { r.showing = append(r.showing, t) }, system.In(system.Input))
		system.On(c, func(e SetValue) {
			t.pullBindings()
			t.updateInTick()
			if math.IsNaN(float64(e.Value)) {
				c.Fail(fmt.Errorf("%s: %w: SetValue's Value is NaN", t.world.Describe(e.Widget), ErrInvalid))
			} else if n := t.nodes[e.Widget]; n != nil && n.usable() {
				n.kind.set(n, e.Value)
			}
		})
		system.On(c, func(e ScrollTo) {
			t.updateInTick()
			if n := t.nodes[e.Widget]; n != nil && n.usable() {
				n.reveal(n.box)
			}
		})
		system.On(c, func(system.Computation) {
			t.pullBindings()
			t.updateInTick()
			t.checkActions()
			t.checkPassive()
		}, system.In(system.React))
		// A frame can come before the scene's next tick, and must not show old values.
		system.On(c, func(e scene.Resumed) {
			if e.Scene == c.Scene() {
				t.pullBindings()
			}
		})
		system.On(c, func(e scene.Activated) {
			if e.Scene == c.Scene() {
				// Unless Focus has just chosen a widget, the menu opens with its default focus, not with the one it was left with.
				if t.state.Reveal == 0 {
					t.state.Focus = 0
				}
				t.pullBindings()
			}
		})
		render.OnDraw(c, DrawLayer, render.Screen, newPainter(t, r).draw)
		return cmp.Or(input.Install(stage), stage.Install(system.New(Name, setupRouter)))
	})
}

// updateInTick brings the tree up to date, as update does, and then writes the order of the roots
// and the focus to the scene's state. That changes game state, so only a tick may call it.
func (t *tree) updateInTick() {
	t.update()
	t.storeStack()
	if t.storeFocus() { // scrolling may have moved some widgets
		t.update()
	}
}
