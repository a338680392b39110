package transform_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/transform"
)

func TestAWorldPoseCanBeReadInPlace(t *testing.T) {
	g := game.New()
	id, err := g.AddEntity(transform.DrawLayer(4),
		transform.Transform2d{Position: mgl32.Vec2{5, 6}, Rotation: transform.Degrees(90), Scale: transform.Scaled(2, 3)})
	if err != nil {
		t.Fatal(err)
	}
	posed, _ := transform.Global(g.World(), id)
	for pose, want := range map[*transform.GlobalTransform][7]float32{{}: {1, 0, 0, 1}, &posed: {0, 2, -3, 0, 5, 6, 4}} {
		got := [7]float32{6: float32(pose.Layer())}
		if got[0], got[1], got[2], got[3], got[4], got[5] = pose.Matrix2d(); got != want {
			t.Errorf("%v reads as %v, want %v", pose, got, want)
		}
	}
}
