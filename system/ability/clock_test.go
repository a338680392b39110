package ability_test

import (
	"strconv"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/ability"
)

func TestAmongManyScenesALifetimeCountsOnlyWhileOneOfItsOwnRuns(t *testing.T) {
	const scenes = 24
	g := gametest.New()
	for i := range scenes {
		must.OK(t, g.AddScene(scene.New(strconv.Itoa(i), scene.Systems(ability.System()))))
	}
	empty := must.Get(g.Snapshot())
	// After the restore the same number of changes gives each clock other scenes.
	for shift := range 2 {
		must.OK(t, g.Restore(empty))
		var ids [scenes]entity.ID
		for i := range ids {
			ids[i] = must.Get(g.Spawn(strconv.Itoa((i+shift)%scenes), ability.Lifetime{Ticks: 3}))
			must.OK(t, g.Enter(strconv.Itoa((i+shift+1)%scenes), ids[i]))
		}
		for i := 0; i < scenes; i += 3 {
			must.OK(t, g.ActivateScene(strconv.Itoa(i)))
		}
		gametest.Step(t, g, 5)
		for i, id := range ids {
			gametest.Equal(t, g, "entity "+strconv.Itoa(i)+" alive", (i+shift)%3 == 1, g.World().Alive(id))
		}
	}
}
