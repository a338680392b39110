package gametest

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
)

// Query is [scene.Query] that ends the test on an error. It returns the IDs and copied values of the
// entities that have a T, or all the components of a bundle T, in any of the scenes or else in the whole game.
func Query[T any](t testing.TB, g *game.Game, sceneIDs ...string) ([]entity.ID, []T) {
	t.Helper()
	ids, values, err := scene.Query[T](g.Stage, sceneIDs...)
	require(t, g, "", err)
	return ids, values
}

// Count checks how many entities [Query] finds.
func Count[T any](t testing.TB, g *game.Game, want int, sceneIDs ...string) {
	t.Helper()
	what := fmt.Sprint("entities with ", reflect.TypeFor[T]())
	if len(sceneIDs) > 0 {
		what += fmt.Sprintf(" in %q", sceneIDs)
	}
	ids, _ := Query[T](t, g, sceneIDs...)
	Equal(t, g, what, want, len(ids))
}

// State returns a shallow copy of the value that a scene's systems get from system.State. It ends the test if there is no such scene.
func State[T any](t testing.TB, g *game.Game, sceneID string) T {
	t.Helper()
	state, err := scene.State[T](g.Stage, sceneID)
	require(t, g, "", err)
	return *state
}
