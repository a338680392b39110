package gametest

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/transform"
)

// Tolerance is how far a coordinate may be from the expected one.
const Tolerance = yamlform.DefaultWithin

// Named returns the living entity of that name, or ends the test.
// Every check that takes a name, except [Alive], ends the test in the same way if there is no such entity.
func Named(t testing.TB, g *game.Game, name string) entity.ID {
	t.Helper()
	id, found := g.World().Named(name)
	if !found {
		Alive(t, g, name, true)
		t.FailNow()
	}
	return id
}

// Alive checks whether there is an entity of that name.
func Alive(t testing.TB, g *game.Game, name string, want bool) {
	t.Helper()
	if _, got := g.World().Named(name); got != want {
		mismatch(t, g, label(name, "alive"), want, got)
	}
}

// Position2d checks an entity's position in the world's XY plane, within [Tolerance].
func Position2d(t testing.TB, g *game.Game, name string, x, y float32) {
	t.Helper()
	checkPosition(t, g, name, x, y)
}

// Position3d checks an entity's position in the world, within [Tolerance].
func Position3d(t testing.TB, g *game.Game, name string, x, y, z float32) {
	t.Helper()
	checkPosition(t, g, name, x, y, z)
}

func checkPosition(t testing.TB, g *game.Game, name string, want ...float32) {
	t.Helper()
	gt, _ := transform.Global(g.World(), Named(t, g, name))
	p := gt.Position()
	if got := p[:len(want)]; !yamlform.AllNear(want, got, Tolerance) {
		mismatch(t, g, label(name, "position"), want, got)
	}
}

// Component checks that an entity has a component exactly equal to want.
func Component[T any](t testing.TB, g *game.Game, name string, want T) {
	t.Helper()
	what := label(name, reflect.TypeFor[T]().Name())
	if got, has := entity.Value[T](g.World(), Named(t, g, name)); has {
		Equal(t, g, what, want, got)
	} else {
		mismatch(t, g, what, want, "no such component")
	}
}

// Active checks which scenes are running or paused, in any order.
func Active(t testing.TB, g *game.Game, want ...string) {
	t.Helper()
	got := g.ActiveScenes()
	if !slices.Equal(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))) {
		mismatch(t, g, "active scenes", want, got)
	}
}

// Equal checks anything else, such as a resource or a count of events, by [reflect.DeepEqual].
func Equal[T any](t testing.TB, g *game.Game, what string, want, got T) {
	t.Helper()
	if !reflect.DeepEqual(want, got) {
		mismatch(t, g, what, want, got)
	}
}

// mismatch fails the test with the current tick and the two values, and lets the test go on.
func mismatch(t testing.TB, g *game.Game, what string, expected, actual any) {
	t.Helper()
	report(t, g, "%s: expected %+v, actual %+v", what, expected, actual)
}

// label names a property of an entity, for a failure's message.
func label(name, property string) string { return fmt.Sprintf("entity %q: %s", name, property) }
