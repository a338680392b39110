package light_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/light"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// newDungeon returns a view of 1280 by 720 with lights of radius 100, among 16-unit tiles and 100 crates and barrels.
// The tiles are the walls of rooms of 10 by 10 cells, with doorways, and a pillar in one cell of 30. A quarter of the lights are cones.
// The map is hidden, so a frame has nothing in it but the lights.
func newDungeon(t testing.TB, lights int) *room {
	r, random := newRoom(t, 1280, 720), rand.New(rand.NewPCG(1, 2))
	walls := newWalls(16)
	for y := int32(-100); y < 100; y++ {
		for x := int32(-100); x < 100; x++ {
			if i, j := (x+100)%10, (y+100)%10; i == 0 && j/2 != 2 || j == 0 && i/2 != 2 || random.IntN(30) == 0 {
				walls.Set(x, y, 1)
			}
		}
	}
	r.add(at(0, 0), walls, collision.Collider{}, render.Visibility{Hidden: true})
	r.add(light.Ambient{Color: render.RGB(20, 20, 40)})
	anywhere := func() transform.Transform2d {
		return transform.Transform2d{
			Position: mgl32.Vec2{1280*random.Float32() - 640, 720*random.Float32() - 360}, Rotation: transform.Degrees(360 * random.Float32()),
		}
	}
	for i := range 100 {
		r.add(anywhere(), collision.Collider{Shape: []collision.Shape{collision.Box(14, 14), collision.Circle(7)}[i%2]})
	}
	for i := range lights {
		l := light.Light{Radius: 100, Color: render.RGB(90, 70, 40), Shadows: true}
		if i%4 == 0 {
			l.Cone = optional.Of(1.2)
		}
		r.add(anywhere(), l)
	}
	must.OK(t, r.Step(1))
	return r
}

// BenchmarkLights times a tick and its frame, in which the camera has panned and a crate has moved.
// No light's shadows are kept from one frame to the next, so it makes no difference that the lights stand still.
func BenchmarkLights(b *testing.B) {
	for _, lights := range []int{1, 200, 2000} {
		b.Run(fmt.Sprint(lights), func(b *testing.B) {
			r := newDungeon(b, lights)
			camera, crate := r.add(at(0, 0), render.Camera2d{}), r.add(at(0, 0), collision.Collider{Shape: collision.Box(9, 9)})
			var list *render.List
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				x := 2 * float32(max(i%100, 100-i%100)-75) // to and fro, at 2 units a frame
				must.OK(b, entity.Set(r.World(), camera, at(x, 0)), entity.Set(r.World(), crate, at(0, x)), r.Step(1))
				list = must.Get(r.display.Draw(r, 0))
			}
			vertices := 0
			for _, batch := range list.Passes[0].Batches {
				vertices += len(batch.Triangles)
			}
			b.ReportMetric(float64(vertices/3), "triangles")
		})
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	r := newDungeon(t, 50)
	lamp := entity.With[light.Light](r.World())[0]
	frame := func() {
		position := &entity.Get[transform.Transform2d](r.World(), lamp).Position
		position[0] = -position[0]
		must.OK(t, r.Step(1))
		must.Get(r.display.Draw(r, 0))
	}
	for range 20 {
		frame()
	}
	if n := testing.AllocsPerRun(20, frame); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
