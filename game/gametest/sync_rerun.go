package gametest

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/internal/gamestate"
)

// The likely causes of a difference, for the message of a sync test.
const (
	stateHint = "\nThe likely cause is state outside components, resources and scene state, such as a variable in a closure " +
		"or a field of a system. Keep it in system.State, or rebuild it on system.Restored."
	subscriberHint = "\nOr a handler outside the simulation, such as one of eventbus.Subscribe, changes the game: it does not hear a tick twice."
	settingsHint   = "\nThe likely cause is that the simulation reads a setting that has changed since. No rollback undoes a setting, " +
		"and other players have their own: store it from a handler that has system.Confirmed, and show it only in local state."
)

// firstRun is what a sync test remembers of a tick, in order to run it again.
type firstRun struct {
	tick          uint64
	snapshot      *game.Snapshot // from before the tick
	types         []reflect.Type // those that the game knew then, which the load is given
	before, after checkpoint
	delivered     named.Posted
}

// record runs a game's next tick, and notes the posted events that it delivers.
func (r *firstRun) record(state *gamestate.State) {
	recorder := state.Bus.OnDeliver
	defer func() { state.Bus.OnDeliver = recorder }()
	state.Bus.OnDeliver = func(events named.Posted) {
		if r.delivered = events; recorder != nil {
			recorder(events)
		}
	}
	state.RunTick()
	r.tick = state.Global.Ticks
}

// redelivery is the gamestate.Watcher that gives a tick the posted events of its first run.
type redelivery struct {
	bus    *named.Bus
	events named.Posted
}

func (redelivery) Before()       {}
func (r redelivery) Delivering() { r.bus.SetPosted(r.events) }
func (redelivery) After()        {}

// rerun calls rollBack, which takes a game to just before the first of some ticks, and checks that each then ends as it first did.
// For the message, what says how the game was taken back, and hint is the likely cause of a difference.
func rerun(g *game.Game, ticks []*firstRun, what, hint string, rollBack func() error) error {
	state := gamestate.Of(g.World())
	watcher, onDeliver := state.Watcher, state.Bus.OnDeliver // a recording has these ticks already
	defer func() { state.Watcher, state.Bus.OnDeliver = watcher, onDeliver }()
	state.Bus.OnDeliver = nil
	defer state.Bus.HoldInput()()

	if err := rollBack(); err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	defer state.EndRollback()
	if err := compare(g, &ticks[0].before); err != nil {
		return explain(err, ticks[0].tick-1, "came back in another state "+what, "\nThe likely cause is a handler of system.Restored that changes the game.")
	}
	for _, run := range ticks {
		state.Watcher = redelivery{state.Bus, run.delivered}
		if state.RunTick(); g.Err() != nil {
			return explain(g.Err(), run.tick, "failed "+what, hint)
		}
		if err := compare(g, &run.after); err != nil {
			return explain(err, run.tick, "ended in another state "+what, hint)
		}
	}
	return nil
}

// compare returns an error that lists where a game differs from what it was, or nil.
func compare(g *game.Game, was *checkpoint) error {
	if g.Hash() == was.hash {
		return nil
	}
	now, err := saveOf(g)
	if err != nil {
		return err
	}
	differences, err := save.DiffSaves(bytes.NewReader(was.save), bytes.NewReader(now))
	if err != nil {
		return err
	}
	const most = 10
	var b strings.Builder
	b.WriteString("the first run's value comes first")
	for _, d := range differences[:min(most, len(differences))] {
		b.WriteString("\n\t" + d.String())
	}
	if len(differences) > most {
		b.WriteString("\n\tand more")
	}
	return errors.New(b.String())
}

// explain returns nil if err is nil, and otherwise a message such as "tick 3 failed after a load: ...".
func explain(err error, tick uint64, happened, hint string) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("tick %d %s: %w%s", tick, happened, err, hint)
}
