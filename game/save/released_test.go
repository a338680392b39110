package save_test

import (
	"bytes"
	"flag"
	"io"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// The files in testdata stand for players' files. They are never written again:
// a change that fails these tests needs a reader for the old form.

var fixtureTo = flag.String("fixture", "", "write the save of a new format to this path")

// playedAsReleased plays a sample as it was played for those files. The recording is of its last 100 ticks.
func playedAsReleased(t *testing.T, sample func(seed uint64) *game.Game) *game.Game {
	g := start(sample(2))
	add(t, g, relic(7), entity.Name("first relic"))
	pyramid := add(t, g, transform.Transform2d{Rotation: transform.Degrees(90), Scale: transform.Scaled(2, 3)})
	tip := transform.Transform2d{}
	tip.Position[0] = 10
	add(t, g, tip, entity.ChildOf(pyramid), entity.Name("tip"))
	must.OK(t, g.ActivateScene("tomb"), g.Step(60))
	stepWithInput(t, g, 100)
	return g
}

func TestAReleasedSaveOpens(t *testing.T) {
	g := firstSample(0)
	must.OK(t, save.ReadFile("testdata/format1.sav", g))
	w := g.World()
	first, _ := w.Named("first relic")
	if got, _ := entity.Value[Relic](w, first); !reflect.DeepEqual(got, relic(7)) {
		t.Errorf("the relic is %+v", got)
	}
	tip, _ := w.Named("tip")
	if at, _ := transform.Global(w, tip); at.Position2d().X() != 0 || at.Position2d().Y() != 20 {
		t.Errorf("the tip is at %v, want (0, 20)", at.Position2d())
	}
	if _, found := w.Find(idolUUID); !found || g.Seed() != 2 || g.Engine().Tick() != 160 || !slices.Contains(g.ActiveScenes(), "tomb") {
		t.Errorf("idol %v, seed %d, tick %d, scenes %v", found, g.Seed(), g.Engine().Tick(), g.ActiveScenes())
	}
	sameFuture(t, playedAsReleased(t, firstSample), g, 100)
}

func TestAReleasedRecordingReplays(t *testing.T) {
	g := firstSample(0)
	gametest.Replay(t, g, "testdata/format1.rec")
	sameFuture(t, playedAsReleased(t, firstSample), g, 1)
}

// Run on each platform, this shows that all write the same bytes. The compressor may differ between its releases.
func TestAReleasedSaveIsWhatThisPlatformWrites(t *testing.T) {
	g, loaded := playedAsReleased(t, sample), sample(0)
	if *fixtureTo != "" {
		must.OK(t, save.WriteFile(*fixtureTo, g))
	}
	released, err := os.ReadFile("testdata/format2.sav")
	must.OK(t, err, load(released, loaded))
	sameFuture(t, g, loaded, 0)
	wantData, wantManifest, err := save.Unpack(released)
	data, manifest, other := save.Unpack(saved(t, g))
	if must.OK(t, err, other); !bytes.Equal(data, wantData) || !bytes.Equal(manifest, wantManifest) {
		t.Error("the game is written differently; if its types have gained fields, that is allowed, and this test needs a newer file")
	}
}

func TestAFormat1SaveOpensOnceItsPopulateHasStoppedSubscribing(t *testing.T) {
	g := sampleWith(0, scene.Populate(func(*system.Context) error { return errBroken }), scene.Systems(system.New("offerings", offerings)))
	must.OK(t, g.AddTypes(Idol{}), g.AddUpgrade(1, func(g *game.Game) error {
		rite, err := scene.State[Rite](g.Stage, "tomb")
		rite.Idol, _ = g.World().Find(idolUUID)
		return err
	}), save.ReadFile("testdata/format1.sav", g, save.Updated()), save.Write(io.Discard, g))
	want := playedAsReleased(t, firstSample)
	gametest.Equal(t, g, "entities", want.World().Len(), g.World().Len())
	gametest.Equal(t, g, "ledger", entity.Resource[Ledger](want.World()), entity.Resource[Ledger](g.World()))
}

func TestAFormat1PopulateWhoseHandlersWouldGetOtherIDsIsRefused(t *testing.T) {
	file, err := os.ReadFile("testdata/format1.sav")
	must.OK(t, err)
	for name, spawns := range map[string][]entity.Name{"fewer": {"idol"}, "more": {"", "idol", "bat"}, "in another order": {"idol", ""}} {
		t.Run(name, func(t *testing.T) {
			g := sampleWith(0, scene.Populate(func(c *system.Context) (err error) {
				for _, name := range spawns {
					_, err = c.Spawn(name, Idol{})
				}
				system.On(c, func(system.Computation) {})
				return err
			}))
			wantRefusal(t, file, g, nil, save.ErrMismatch, `"tomb"`, "wrong IDs", "Setup")
		})
	}
}
