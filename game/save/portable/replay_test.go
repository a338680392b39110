package portable_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/input"
)

var (
	recordTo   = flag.String("record", "", "keep the recording at this path")
	replayFrom = flag.String("replay", "", "replay the recording at this path, in place of making one")
)

const ticks = 240

func fresh(t *testing.T, crowd int) *game.Game {
	g, err := newGame(crowd)
	must.OK(t, err)
	return g
}

// tick gives the game the input of its next tick, and runs that.
func tick(t *testing.T, g *game.Game) {
	n := g.Engine().Tick()
	hold := func(name string, on bool, value float32) error {
		if !on {
			value = 0
		}
		return eventbus.Post(g.EventBus(), input.Injected{Name: name, Value: value})
	}
	must.OK(t, hold("right", n < 70, 0.9), hold("left", n > 90, 0.8), hold("jump", n%19 < 2, 1), hold("fire", n%7 == 0, 1),
		hold("pause", n == ticks-20, 1), g.Step(1))
}

func TestARecordingOfEveryBuiltInSystemReplays(t *testing.T) {
	const crowd = 17_000 // enough for all cores to take part
	path := *replayFrom
	if path == "" {
		g := fresh(t, crowd)
		addMaze(t, g)
		var file bytes.Buffer
		must.OK(t, g.ActivateScene("pit"), g.ActivateScene("maze"))
		recorder, err := save.Record(&file, g)
		must.OK(t, err)
		for range ticks {
			tick(t, g)
		}
		if path = *recordTo; path == "" {
			path = filepath.Join(t.TempDir(), "pit.rec")
		}
		must.OK(t, recorder.Stop(), os.WriteFile(path, file.Bytes(), 0o600))
	}
	g := fresh(t, crowd)
	addMaze(t, g)
	gametest.Replay(t, g, path) // it compares the hash of every tick
	if seen := entity.Resource[Tally](g.World()).Seen; len(seen) != 11 || g.Engine().Tick() != ticks {
		t.Errorf("by tick %d, only these had happened: %v", g.Engine().Tick(), seen)
	}
	t.Logf("hash %016x", g.Hash())
}

func TestAFreshGameCanTakeOverAtAnyTick(t *testing.T) {
	g, relay := fresh(t, 20), fresh(t, 20)
	must.OK(t, g.ActivateScene("pit"), relay.ActivateScene("pit"))
	for range ticks {
		var file bytes.Buffer
		next := fresh(t, 20)
		must.OK(t, save.Write(&file, relay), save.Read(&file, next))
		relay = next
		tick(t, g)
		tick(t, relay)
		must.OK(t, save.Diverge(g, relay, 0))
	}
}
