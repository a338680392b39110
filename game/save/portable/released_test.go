package portable_test

import (
	"flag"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/render"
)

var fixtureTo = flag.String("fixture", "", "write the save of a new format to this path")

// pitCamera is the ID of the fifth entity that the scene makes.
const pitCamera = entity.ID(1<<32 | 5)

// Players' saves hold the built-in components, so renaming or retyping a field of one must fail here.
func TestAReleasedSaveOfEveryBuiltInSystemOpens(t *testing.T) {
	g, loaded := fresh(t, 20), fresh(t, 20)
	must.OK(t, g.ActivateScene("pit"))
	must.OK(t, render.Teleport(g.World(), pitCamera, mgl32.Vec2{})) // in the saved game it glided in from the origin
	for range 45 {
		tick(t, g)
	}
	if *fixtureTo != "" {
		must.OK(t, save.WriteFile(*fixtureTo, g))
	}
	must.OK(t, save.ReadFile("testdata/format1.sav", loaded))
	for range 45 {
		must.OK(t, save.Diverge(g, loaded, 0))
		tick(t, g)
		tick(t, loaded)
	}
}

func TestAReleasedSaveOfEveryComponentLooksAndPlaysTheSame(t *testing.T) {
	for _, file := range []string{"testdata/components1.sav", "testdata/components2.sav"} {
		loaded := emptyShowroom(t)
		must.OK(t, save.ReadFile(file, loaded))
		gametest.Golden(t, loaded, "testdata/components1-loaded.png")
		must.OK(t, save.Diverge(showroom(t), loaded, 60))
		gametest.Golden(t, loaded, "testdata/components1-played.png")
	}
}

// The recordings begin where the saves were made, and are checked against the hash of every tick.
func TestReleasedRecordingsReplay(t *testing.T) {
	g := emptyShowroom(t)
	gametest.Replay(t, g, "testdata/components1.rec")
	gametest.Golden(t, g, "testdata/components1-played.png")
	gametest.Replay(t, fresh(t, 20), "testdata/format1.rec")
	gametest.Replay(t, fresh(t, 20), "testdata/format2.rec")
}
