package propagate_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

type Tag struct{}

func at(x, y float32) transform.Transform2d { return transform.Transform2d{Position: mgl32.Vec2{x, y}} }

func pose2d(x, y, degrees, sx, sy float32) transform.Transform2d {
	return transform.Transform2d{Position: mgl32.Vec2{x, y}, Rotation: transform.Degrees(degrees), Scale: transform.Scaled(sx, sy)}
}

// chain adds an entity for each list of components, each as the child of the one before.
func chain(g *game.Game, entities ...[]any) (ids []entity.ID) {
	var parent entity.ID
	for _, components := range entities {
		parent = must.Get(g.AddEntity(append([]any{entity.ChildOf(parent)}, components...)...))
		ids = append(ids, parent)
	}
	return ids
}

// checkNear compares as many coordinates as want has.
func checkNear(t *testing.T, what string, got mgl32.Vec3, want ...float32) {
	t.Helper()
	for i := range want {
		if within := math.Abs(float64(got[i]-want[i])) <= 1e-4; !within {
			t.Errorf("%s is %v, want %v", what, got, want)
			return
		}
	}
}

// storedGlobal returns the GlobalTransform component, which may be stale.
func storedGlobal(g *game.Game, id entity.ID) transform.GlobalTransform {
	gt, _ := entity.Value[transform.GlobalTransform](g.World(), id)
	return gt
}

// globalAfterTick runs a tick, and returns the entity's world transform. It checks that transform.Global,
// called before the tick, gave what the component holds after it.
func globalAfterTick(t *testing.T, g *game.Game, id entity.ID) transform.GlobalTransform {
	t.Helper()
	now, _ := transform.Global(g.World(), id)
	must.OK(t, g.Step(1))
	if later := storedGlobal(g, id); later.Matrix() != now.Matrix() || later.Layer() != now.Layer() {
		t.Errorf("Global gave %v, and the component then held %v", now, later)
	}
	return now
}

func onNextTick(g *game.Game, f func()) {
	eventbus.Subscribe(g.EventBus(), func(system.Computation) { f() }, eventbus.Once())
}
