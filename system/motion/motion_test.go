package motion_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

// motionScene returns the setup of a game with one scene, "main", that runs motion.
func motionScene(parts ...gametest.Part) func(*game.Game) error {
	return gametest.Scene("main", append([]gametest.Part{gametest.System(motion.System())}, parts...)...)
}

// wantPosition returns a check of a named entity's position in the world.
func wantPosition(name string, x, y, z float32) func(*testing.T, *game.Game) {
	return func(t *testing.T, g *game.Game) { gametest.Position3d(t, g, name, x, y, z) }
}

func TestMotion(t *testing.T) {
	push := system.Each("push", func(_ system.Computation, b struct{ Velocity []motion.Velocity }) { b.Velocity[0].Linear[0] = 60 })
	// The position of this child shows how its parent has turned.
	tip := gametest.Child("a", "tip", transform.Transform3d{Position: mgl32.Vec3{1, 0, 0}})
	tilted := transform.Transform3d{Rotation: transform.AxisAngle(mgl32.Vec3{0, 0, 1}, math.Pi/2)}
	gametest.Run(t, []gametest.Case{{
		Name:  "2D, whichever way the entity faces",
		Setup: motionScene(gametest.Entity("a", transform.Transform2d{Rotation: transform.Degrees(90)}, motion.Velocity{Linear: mgl32.Vec2{3, -4}})),
		Ticks: 60, Check: wantPosition("a", 3, -4, 0),
	}, {
		Name:  "3D",
		Setup: motionScene(gametest.Entity("a", transform.Transform3d{}, motion.Velocity3d{Linear: mgl32.Vec3{2, 4, 6}})),
		Ticks: 30, Check: wantPosition("a", 1, 2, 3),
	}, {
		Name:  "a 2D velocity moves and turns a 3D entity in the XY plane",
		Setup: motionScene(gametest.Entity("a", transform.Transform3d{Position: mgl32.Vec3{0, 0, 5}}, motion.Velocity{Linear: mgl32.Vec2{2, 4}, Angular: math.Pi / 2}), tip),
		Ticks: 60, Check: wantPosition("tip", 2, 5, 5),
	}, {
		Name:  "a 3D velocity keeps a 2D entity in its plane",
		Setup: motionScene(gametest.Entity("a", transform.Transform2d{}, motion.Velocity3d{Linear: mgl32.Vec3{2, 4, 6}, Angular: mgl32.Vec3{1, 1, math.Pi / 2}}), tip),
		Ticks: 60, Check: wantPosition("tip", 2, 5, 0),
	}, {
		Name: "in the parent's space",
		Setup: motionScene(
			gametest.Entity("parent", transform.Transform2d{Rotation: transform.Degrees(90), Scale: transform.Scaled(2, 2)}),
			gametest.Child("parent", "a", transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{1, 0}})),
		Ticks: 60, Check: wantPosition("a", 0, 2, 0),
	}, {
		Name:  "2D turns anticlockwise",
		Setup: motionScene(gametest.Entity("a", transform.Transform2d{}, motion.Velocity{Angular: math.Pi / 2}), tip),
		Ticks: 60, Check: wantPosition("tip", 0, 1, 0),
	}, {
		Name:  "3D turns about an axis of the parent's",
		Setup: motionScene(gametest.Entity("a", tilted, motion.Velocity3d{Angular: mgl32.Vec3{math.Pi / 2, 0, 0}}), tip),
		Ticks: 60, Check: wantPosition("tip", 0, 0, 1),
	}, {
		Name:  "after an Update system that was added later",
		Setup: motionScene(gametest.System(push), gametest.Entity("a", transform.Transform2d{}, motion.Velocity{})),
		Ticks: 1, Check: wantPosition("a", 1, 0, 0),
	}, {
		Name: "before it, if motion is added in an earlier phase",
		Setup: gametest.Scene("main", gametest.System(push), gametest.System(motion.System(), system.In(system.Input)),
			gametest.Entity("a", transform.Transform2d{}, motion.Velocity{})),
		Ticks: 3, Check: wantPosition("a", 2, 0, 0),
	}})
}

// A fused multiply-add rounds once instead of twice, and would leave these entities just off the origin.
func TestProductsAreRoundedBeforeTheyAreAdded(t *testing.T) {
	speed, delta := float32(7), float32(1.0/60)
	start := -float32(speed * delta)
	if math.FMA(float64(speed), float64(delta), float64(start)) == 0 {
		t.Fatal("the product is exact, so it shows nothing")
	}
	gametest.Run(t, []gametest.Case{{
		Setup: motionScene(
			gametest.Entity("2D", transform.Transform2d{Position: mgl32.Vec2{start, start}}, motion.Velocity{Linear: mgl32.Vec2{speed, speed}}),
			gametest.Entity("3D", transform.Transform3d{Position: mgl32.Vec3{start, start, start}}, motion.Velocity3d{Linear: mgl32.Vec3{speed, speed, speed}})),
		Ticks: 1,
		Check: func(t *testing.T, g *game.Game) {
			gametest.Component(t, g, "2D", transform.Transform2d{})
			gametest.Component(t, g, "3D", transform.Transform3d{})
		},
	}})
}

func TestRegisteringWhatCannotMoveNamesWhatIsMissing(t *testing.T) {
	for missing, components := range map[string][]any{
		"Velocity":    {transform.Transform2d{}},
		"Transform2d": {motion.Velocity{}},
		"Velocity3d":  {transform.Transform3d{}},
	} {
		g := gametest.New()
		id, err := g.AddEntity(components...)
		if err := errors.Join(err, motionScene()(g)); err != nil {
			t.Fatal(err)
		}
		if err := g.RegisterEntity("main", motion.Name, id); err == nil || !strings.Contains(err.Error(), missing) {
			t.Errorf("got error %v, want one that names %s", err, missing)
		}
	}
}

func gameWithMovers(tb testing.TB, count int) *game.Game {
	g := game.New()
	err := errors.Join(g.AddScene(scene.New("main")), g.AddSystem("main", motion.System()), g.ActivateScene("main"))
	for i := 0; i < count && err == nil; i++ {
		_, err = g.Spawn("main", transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{1, 2}})
	}
	if err := errors.Join(err, g.Step(2)); err != nil {
		tb.Fatal(err)
	}
	return g
}

func TestATickAllocatesNothing(t *testing.T) {
	for _, count := range []int{1000, parallelCount} {
		g := gameWithMovers(t, count)
		steer := system.Each("steer", func(_ system.Computation, b struct{ Velocity []motion.Velocity }) { b.Velocity[0].Linear[0]++ })
		if err := errors.Join(g.AddSystem("main", steer), g.Step(1)); err != nil {
			t.Fatal(err)
		}
		if allocations := testing.AllocsPerRun(20, func() { _ = g.Step(1) }); allocations != 0 || g.Err() != nil {
			t.Errorf("%d entities: %v allocations, error %v", count, allocations, g.Err())
		}
	}
}

// BenchmarkTick includes the propagation of the moved transforms.
func BenchmarkTick(b *testing.B) {
	const count = 16_384
	g := gameWithMovers(b, count)
	for b.Loop() {
		if err := g.Step(1); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*count), "ns/entity")
}
