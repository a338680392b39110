package motion_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform"
)

func TestGravity(t *testing.T) {
	down := motion.Gravity{Acceleration: mgl32.Vec2{0, -36}}
	const drop = 36.0 / 60 / 60 * 30 * 31 / 2 // in 30 ticks
	gametest.Run(t, []gametest.Case{{
		Name:  "changes the velocity before the position",
		Setup: motionScene(gametest.Entity("a", transform.Transform2d{}, down, motion.Velocity{Linear: mgl32.Vec2{4, 10}})),
		Ticks: 30, Check: wantPosition("a", 2, 5-drop, 0),
	}, {
		Name:  "in 3D",
		Setup: motionScene(gametest.Entity("a", transform.Transform3d{}, down, motion.Velocity3d{Linear: mgl32.Vec3{0, 0, 2}})),
		Ticks: 30, Check: wantPosition("a", 0, -drop, 1),
	}, {
		Name:  "once, for an entity with both velocities",
		Setup: motionScene(gametest.Entity("a", transform.Transform3d{}, down, motion.Velocity{}, motion.Velocity3d{})),
		Ticks: 30, Check: wantPosition("a", 0, -drop, 0),
	}, {
		Name:  "an External entity is left alone",
		Setup: motionScene(gametest.Entity("a", transform.Transform2d{}, down, motion.External{}, motion.Velocity{Linear: mgl32.Vec2{4, 10}})),
		Ticks: 30,
		Check: func(t *testing.T, g *game.Game) {
			gametest.Component(t, g, "a", transform.Transform2d{})
			gametest.Component(t, g, "a", motion.Velocity{Linear: mgl32.Vec2{4, 10}})
		},
	}})
}

func TestMaxFallCapsOnlyTheFall(t *testing.T) {
	for _, c := range []struct{ acceleration, from, want mgl32.Vec2 }{
		{mgl32.Vec2{0, -10}, mgl32.Vec2{99, -3}, mgl32.Vec2{99, -5}},
		{mgl32.Vec2{0, -10}, mgl32.Vec2{0, -1e9}, mgl32.Vec2{0, -5}},
		{mgl32.Vec2{0, -10}, mgl32.Vec2{0, 99}, mgl32.Vec2{0, 89}},
		{mgl32.Vec2{30, 40}, mgl32.Vec2{-8, 6}, mgl32.Vec2{-8 + 3, 6 + 4}},
		{mgl32.Vec2{}, mgl32.Vec2{0, -99}, mgl32.Vec2{0, -99}},
	} {
		if got := (motion.Gravity{Acceleration: c.acceleration, MaxFall: optional.Of(5)}).Apply(c.from, 1); !(got.Sub(c.want).Len() < 1e-4) {
			t.Errorf("%v pulled by %v is %v, want %v", c.from, c.acceleration, got, c.want)
		}
	}
}

func TestAMaxFallOfZeroHovers(t *testing.T) {
	for maxFall, want := range map[optional.Float]float32{{}: -13, optional.Of(0): 0, optional.Of(-1): -13} {
		if got := (motion.Gravity{Acceleration: mgl32.Vec2{0, -10}, MaxFall: maxFall}).Apply(mgl32.Vec2{0, -3}, 1); got[1] != want {
			t.Errorf("with a MaxFall of %v it falls at %v, want %v", maxFall, got[1], want)
		}
	}
}
