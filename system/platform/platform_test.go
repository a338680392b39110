package platform_test

import (
	"bytes"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/platform"
)

func newGame() *game.Game {
	return game.New(game.Seed(1), game.Setup(func(g *game.Game) error { return input.Install(g.Stage) }))
}

func TestTheWindowIsNotGameStateAndItsEventsReplay(t *testing.T) {
	g, bare, file := newGame(), newGame(), new(bytes.Buffer)
	snapshot, recorder := must.Get(g.Snapshot()), must.Get(save.Record(file, g))
	want := platform.Window{Fullscreen: true, Cursor: platform.CursorCaptured, Unsaved: true}
	*platform.WindowOf(g.World()) = want
	bus := g.EventBus()
	must.OK(t, eventbus.Post(bus, input.CloseRequested{}), eventbus.Post(bus, input.WindowChanged{Captured: true}), eventbus.Post(bus, input.MouseMotion{}))
	must.OK(t, g.Step(1), bare.Step(1), recorder.Stop())
	if g.Hash() != bare.Hash() {
		t.Error("the window changed the hash")
	}
	if must.OK(t, g.Restore(snapshot)); *platform.WindowOf(g.World()) != want {
		t.Error("a restore changed the window")
	}

	requests := 0
	eventbus.Subscribe(bare.EventBus(), func(input.CloseRequested) { requests++ }) // the other two events have no handler
	if must.OK(t, save.Replay(file, bare)); requests != 1 {
		t.Errorf("the replay has %d requests to close", requests)
	}
}
