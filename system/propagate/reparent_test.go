package propagate_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/transform"
)

func TestAttachingKeepsTheWorldPoseOrTheLocalOne(t *testing.T) {
	for _, c := range []struct {
		name   string
		attach func(w *entity.World, child, parent entity.ID) error
		local  transform.Transform2d
		x      float32
	}{
		{"Reparent", transform.Reparent, pose2d(2, 0, 0, 0.5, 0.5), 14},
		{"SetParent", (*entity.World).SetParent, at(14, 0), 38},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := gametest.New()
			item, parent := must.Get(g.AddEntity(entity.Name("item"), at(14, 0))), must.Get(g.AddEntity(pose2d(10, 0, 0, 2, 2)))
			must.OK(t, c.attach(g.World(), item, parent))
			gametest.Component(t, g, "item", c.local)
			gametest.Equal(t, g, "parent", parent, g.World().Parent(item))
			checkNear(t, "the item", globalAfterTick(t, g, item).Position(), c.x, 0)
		})
	}
}

func TestReparentKeepsEveryPointInPlace(t *testing.T) {
	tilted := transform.Transform3d{
		Position: mgl32.Vec3{1, 2, 3}, Rotation: transform.AxisAngle(mgl32.Vec3{1, 1, 0}, 1), Scale: transform.Scaled3d(2, 2, 2),
	}
	item := pose2d(3, 4, 30, 1, 2)
	for _, c := range []struct {
		name     string
		from, to [][]any // the second of from moves under the last of to
	}{
		{"to a turned parent", [][]any{{pose2d(1, 1, 20, 2, 2)}, {item}}, [][]any{{pose2d(-5, 2, 135, 3, 3)}}},
		{"to a mirrored parent", [][]any{{}, {item}}, [][]any{{pose2d(1, 0, 0, -1, 1)}}},
		{"to no parent", [][]any{{pose2d(1, 1, 20, 2, 2)}, {item}}, nil},
		{"to a parent with no transform", [][]any{{}, {item}}, [][]any{{pose2d(9, 9, 90, 1, 1)}, {}}},
		{"with no transform of its own", [][]any{{at(5, 5)}, {}, {item}}, [][]any{{pose2d(9, 9, 90, 2, 2)}}},
		{"while ignoring rotation", [][]any{{}, {item, transform.Ignore{Rotation: true}}}, [][]any{{pose2d(9, 9, 90, 2, 2)}}},
		{"in 3D", [][]any{{at(1, 1)}, {tilted}}, [][]any{{tilted}, {tilted}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := gametest.New()
			from, to := chain(g, c.from...), append([]entity.ID{0}, chain(g, c.to...)...)
			leaf := from[len(from)-1]
			before := globalAfterTick(t, g, leaf)
			onNextTick(g, func() { must.OK(t, transform.Reparent(g.World(), from[1], to[len(to)-1])) })
			must.OK(t, g.Step(1))
			gametest.Equal(t, g, "parent", to[len(to)-1], g.World().Parent(from[1]))
			for _, p := range []mgl32.Vec3{{}, {1, 0, 0}, {0, 1, 0}} {
				want := before.PointToWorld(p)
				checkNear(t, fmt.Sprint("point ", p), storedGlobal(g, leaf).PointToWorld(p), want[:]...)
			}
		})
	}
}

func TestReparentRefusesAPoseThatCannotBeExpressed(t *testing.T) {
	for name, parent := range map[string]any{
		"scale 0":          pose2d(0, 0, 0, 0, 0),
		"shear":            pose2d(0, 0, 0, 2, 1),
		"out of the plane": transform.Transform3d{Position: mgl32.Vec3{0, 0, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			g := gametest.New()
			item, under := must.Get(g.AddEntity(entity.Name("item"), pose2d(1, 0, 45, 1, 1))), must.Get(g.AddEntity(parent))
			before := g.Hash()
			if err := transform.Reparent(g.World(), item, under); !errors.Is(err, transform.ErrPose) || !strings.Contains(err.Error(), `"item"`) {
				t.Errorf("got %v", err)
			}
			gametest.Equal(t, g, "hash", before, g.Hash())
		})
	}
}

func TestAParentMayShrinkToNothingAndGrowBack(t *testing.T) {
	g := gametest.New()
	ids := chain(g, []any{pose2d(0, 0, 90, 1, 1)}, []any{at(10, 0)}, []any{at(1, 0), transform.Ignore{Scale: true}})
	for _, scale := range []float32{0.5, 0, 1} {
		entity.Get[transform.Transform2d](g.World(), ids[0]).Scale = transform.Scaled(scale, scale)
		checkNear(t, "the child", globalAfterTick(t, g, ids[1]).Position(), 0, 10*scale)
		for _, v := range storedGlobal(g, ids[2]).Matrix() {
			if math.IsNaN(float64(v)) {
				t.Fatalf("at scale %v the grandchild is at %v", scale, storedGlobal(g, ids[2]))
			}
		}
	}
	checkNear(t, "the grandchild", storedGlobal(g, ids[2]).Position(), 0, 11)
}
