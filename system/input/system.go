package input

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// Name is the name of the system.
const Name = "input"

// System returns the system that drives a scene's [Controller] components, in
// the Input phase unless it is added in another. Adding it to any scene also does [Install].
func System() system.System { return system.New(Name, setupControllers) }

// OnPress returns a system that calls run when any player presses an action, or
// a control, while its scene runs. An error from run fails the game. The system
// is named "on " and the name, which must be bound already. Adding it also does [Install].
func OnPress(name string, run func(*system.Context) error) system.System {
	return system.New("on "+name, func(c *system.Context) error {
		if run == nil {
			return fmt.Errorf("%w: the function is nil", ErrInvalid)
		}
		if err := trackerOf(c).bindings.checkName(name); err != nil {
			return err
		}
		pressed := func(what string) {
			if what == name {
				c.Fail(run(c))
			}
		}
		system.On(c, func(e Pressed) { pressed(e.Action) })
		system.On(c, func(e ControlPressed) { pressed(string(e.Control)) })
		return Install(scene.StageOf(c))
	})
}

// Install makes a game keep its [State] up to date and publish presses and releases,
// whichever scenes run. Pass a game's Stage. A second call does nothing.
//
// Installed in a local game, as it is by any local widget, it takes the devices for that game: their events go there wherever they
// are posted, and the simulation gets only each player's actions and controls, without the claimed ones. See [Frame].
func Install(stage *scene.Stage) error { return stage.Install(trackerSystem()) }

func trackerSystem() system.System { return system.New(Name, setupTracker) }

// setupTracker sets up the game-wide half of input, which belongs to no scene: posted events in, Pressed and Released out.
func setupTracker(c *system.Context) error {
	s := trackerOf(c)
	system.On(c, func(system.Restored) {
		s.dirty = s.dirty || !s.Remote.Framed // the restored actions may have been resolved under other bindings
		if s.Rebound {                        // a save of format 1 had its own bindings, which are dropped
			s.Custom, s.Rebound, s.Stale = Bindings{}, false, false
		}
	})
	system.On(c, func(r Report) { c.Fail(s.fromDevices().applyReport(r)) })
	system.On(c, func(e Injected) { c.Fail(s.fromDevices().applyInjected(e)) })
	system.On(c, func(e InjectedTouch) { c.Fail(s.fromDevices().applyInjectedTouch(e)) })
	system.On(c, s.applyFrame)
	system.On(c, func(e Typed) { c.Fail(e.Validate()) }, system.In(system.Input))
	system.On(c, func(system.Began) { s.EndText() }, system.In(system.Input))
	system.On(c, func(b Bindings) { c.Fail(s.SetBindings(b)) })
	eventbus.Of[FocusChanged](c.Bus()) // so that a game with no handler for it can still read a recording that has one
	declareWindowEvents(c.Bus())
	system.On(c, func(e CursorMoved) {
		err := checkPoint(e.Position)
		if c.Fail(err); err == nil {
			s.moveMouse(e.Position)
		}
	})
	system.On(c, func(e system.Computation) {
		if s.Remote.Framed {
			s.beginFramedTick()
		} else {
			s.repeatControls(c.TickRate())
			s.finishRaw(e.Tick)
			s.beginTick()
		}
		s.publishEdges()
	}, system.In(system.Input))
	if c.IsLocal() {
		setupLocal(c)
	} else {
		entity.Transient[localLink](c.World()).simulationListens = true
	}
	return nil
}

type controllerView struct {
	ID         []entity.ID
	Controller []Controller
}

// setupControllers sets up a scene's half of input: each tick it fills the controllers' records, and emits Acted.
func setupControllers(c *system.Context) error {
	s, cache := trackerOf(c), system.NewCache[controllerView](c)
	type entityController struct {
		id         entity.ID
		controller *Controller
	}
	var withEdges []entityController // the controllers that have presses or releases to emit in this tick
	system.On(c, func(e system.Computation) {
		withEdges = withEdges[:0]
		for batch := range cache.Batches() {
			for i, id := range batch.ID {
				controller := &batch.Controller[i]
				if err := controller.beginTick(s.State, s.bindings.Axes, e.Tick); err != nil {
					c.Fail(fmt.Errorf("%s: %w", c.World().Describe(id), err))
				} else if controller.Active.hasEdges() {
					withEdges = append(withEdges, entityController{id, controller})
				}
			}
		}
		// Events go out only once every record is current, so that no handler sees a record of the last tick.
		for _, next := range withEdges {
			if c.World().Alive(next.id) {
				next.controller.emitEdges(c, next.id)
			}
		}
		clear(withEdges) // so that no pointer keeps a component's memory alive
	}, system.In(c.PhaseOr(system.Input)))
	return Install(scene.StageOf(c))
}
