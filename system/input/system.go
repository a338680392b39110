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
		if err := trackerOf(c.World()).bindings.checkName(name); err != nil {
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

// Install makes a game keep its [State] and publish presses and releases,
// whichever scenes run. Pass a game's Stage. A second call does nothing.
func Install(stage *scene.Stage) error { return stage.Install(system.New(Name, setupPlayers)) }

func setupPlayers(c *system.Context) error {
	s := trackerOf(c.World())
	system.On(c, func(system.Restored) { s.restored() })
	system.On(c, func(r Report) { c.Fail(s.report(r)) })
	system.On(c, func(e Injected) { c.Fail(s.inject(e)) })
	system.On(c, func(b Bindings) { c.Fail(s.SetBindings(b)) })
	eventbus.Of[FocusChanged](c.Bus()) // so that a game with no handler for it can still read a recording that has one
	system.On(c, func(e CursorMoved) {
		err := checkPoint(e.Position)
		if c.Fail(err); err == nil {
			s.Cursor = e.Position
		}
	})
	system.On(c, func(system.Computation) {
		s.advance()
		due := len(s.Edges) // those that handlers cause belong to the next tick
		for i := range due {
			s.Edges[i].publish(c.Bus())
		}
		s.Edges = append(s.Edges[:0], s.Edges[due:]...)
	}, system.In(system.Input))
	return nil
}

func (e edge) publish(bus *eventbus.Bus) {
	switch {
	case e.Control:
		eventbus.Publish(bus, ControlPressed{Control(e.Name), e.Player})
	case e.Down:
		eventbus.Publish(bus, Pressed{e.Name, e.Player, e.Cursor})
	default:
		eventbus.Publish(bus, Released{e.Name, e.Player, e.Cursor})
	}
}

type controllers struct {
	ID         []entity.ID
	Controller []Controller
}

func setupControllers(c *system.Context) error {
	s, cache := trackerOf(c.World()), system.NewCache[controllers](c)
	type driven struct {
		id entity.ID
		*Controller
	}
	var acting []driven // empty between ticks
	system.On(c, func(e system.Computation) {
		for batch := range cache.Batches() {
			for i := range batch.Controller {
				d := driven{batch.ID[i], &batch.Controller[i]}
				if err := d.advance(s.State, s.bindings.Axes, e.Tick); err != nil {
					c.Fail(fmt.Errorf("%s: %w", c.World().Describe(d.id), err))
				} else if d.Active.hasEdges() {
					acting = append(acting, d)
				}
			}
		}
		// Every record is current before any handler runs, so the order of entities does not show.
		list := acting
		acting = acting[:0]
		for _, d := range list {
			if c.World().Alive(d.id) {
				d.announce(c, d.id)
			}
		}
		clear(list)
	}, system.In(c.PhaseOr(system.Input)))
	return Install(scene.StageOf(c))
}
