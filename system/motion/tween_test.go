package motion_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func TestATweensPathTickByTick(t *testing.T) {
	to := mgl32.Vec2{26, 0.1}
	for _, c := range []struct {
		name  string
		tween motion.MoveTo
		then  []any
		want  string
	}{
		{"linear", motion.MoveTo{To: to, Ticks: 4}, nil, "14 18 22 end 26 26 26 26 26 26"},
		{"eased and delayed", motion.MoveTo{To: to, Ticks: 4, Delay: 2, Ease: motion.InQuad}, nil, "10 10 11 14 19 end 26 26 26 26"},
		{"in no time", motion.MoveTo{To: to}, nil, "end 26 26 26 26 26 26 26 26 26"},
		{"looped, with one delay", motion.MoveTo{To: to, Ticks: 2, Delay: 1, Repeat: motion.Loop}, nil, "10 18 26 18 26 18 26 18 26"},
		{"there and back", motion.MoveTo{To: to, Ticks: 2, Ease: motion.InQuad, Repeat: motion.PingPong}, nil, "14 26 14 10 14 26 14 10 14"},
		{"chained", motion.MoveTo{To: to, Ticks: 2}, []any{motion.MoveTo{To: mgl32.Vec2{0, 0.1}, Ticks: 2}}, "18 end 26 13 end 0 0 0 0 0 0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := gametest.New()
			if err := motionScene(gametest.Entity("a", transform.Transform2d{Position: mgl32.Vec2{10, 0.1}}, c.tween))(g); err != nil {
				t.Fatal(err)
			}
			var path []string
			eventbus.Subscribe(g.EventBus(), func(e motion.TweenEnded) {
				if err := g.World().Insert(e.Entity, c.then...); err != nil || e.Property != motion.Position {
					t.Errorf("%+v, error %v", e, err)
				}
				path, c.then = append(path, "end"), nil
			})
			for range 9 {
				gametest.Step(t, g, 1)
				local, _ := entity.Value[transform.Transform2d](g.World(), gametest.Named(t, g, "a"))
				path = append(path, fmt.Sprint(local.Position.X()))
				gametest.Equal(t, g, "y", 0.1, local.Position.Y())
			}
			gametest.Equal(t, g, "path", c.want, strings.Join(path, " "))
		})
	}
}

func TestEachPropertyTweens(t *testing.T) {
	tip := gametest.Child("a", "tip", transform.Transform3d{Position: mgl32.Vec3{1, 0, 0}})
	turn := transform.AxisAngle(mgl32.Vec3{0, 1, 0}, math.Pi/2)
	gametest.Run(t, []gametest.Case{{
		Name: "2D, turning the short way",
		Setup: motionScene(gametest.Entity("a", transform.Transform2d{Rotation: transform.Degrees(170)},
			motion.MoveTo{To: mgl32.Vec2{0, 8}, Ticks: 10}, motion.TurnTo{To: transform.Degrees(-170), Ticks: 10},
			motion.ScaleTo{To: transform.Scaled(5, 1), Ticks: 10}), tip),
		Ticks: 5,
		Check: func(t *testing.T, g *game.Game) {
			gametest.Position2d(t, g, "tip", -3, 4)
			gametest.Step(t, g, 5)
			gametest.Component(t, g, "a", transform.Transform2d{Position: mgl32.Vec2{0, 8}, Rotation: transform.Degrees(-170), Scale: transform.Scaled(5, 1)})
		},
	}, {
		Name: "3D",
		Setup: motionScene(gametest.Entity("a", transform.Transform3d{}, motion.MoveTo3d{To: mgl32.Vec3{0, 2, 4}, Ticks: 10},
			motion.TurnTo3d{To: turn, Ticks: 10}, motion.ScaleTo3d{To: transform.Scaled3d(3, 1, 1), Ticks: 10}), tip),
		Ticks: 5, Check: wantPosition("tip", math.Sqrt2, 1, 2-math.Sqrt2),
	}, {
		Name:  "opacity, which starts opaque and never overshoots",
		Setup: motionScene(gametest.Entity("a", motion.FadeTo{Ticks: 4}), gametest.Entity("b", render.Alpha(0), motion.FadeTo{To: 1, Ticks: 4, Ease: motion.OutBack})),
		Ticks: 3,
		Check: func(t *testing.T, g *game.Game) {
			gametest.Component(t, g, "a", render.Alpha(0.25))
			gametest.Component(t, g, "b", render.Alpha(1))
		},
	}})
}

func TestABadTweenFailsTheGame(t *testing.T) {
	for _, tween := range []motion.MoveTo{{Ticks: -1}, {Delay: -1}, {Ease: 200}, {Repeat: 3}} {
		g := gametest.New()
		err := errors.Join(motionScene(gametest.Entity("imp", transform.Transform2d{}, tween))(g), g.Step(1))
		if !errors.Is(err, motion.ErrTween) || !strings.Contains(err.Error(), "imp") || !strings.Contains(err.Error(), "MoveTo") {
			t.Errorf("%+v gave error %v", tween, err)
		}
	}
}

func TestEveryTweenValidatesItself(t *testing.T) {
	for ticks, want := range map[int]error{0: nil, 5: nil, -1: motion.ErrTween} {
		for _, tween := range []interface{ Validate() error }{
			motion.MoveTo{Ticks: ticks}, motion.TurnTo{Ticks: ticks}, motion.ScaleTo{Ticks: ticks}, motion.FadeTo{Ticks: ticks},
			motion.MoveTo3d{Ticks: ticks}, motion.TurnTo3d{Ticks: ticks}, motion.ScaleTo3d{Ticks: ticks},
		} {
			if err := tween.Validate(); !errors.Is(err, want) {
				t.Errorf("%T of %d ticks: got %v, want %v", tween, ticks, err, want)
			}
		}
	}
}

// BenchmarkKinds times a tick, with propagation. Plain velocity is the baseline.
func BenchmarkKinds(b *testing.B) {
	velocity, far := motion.Velocity{Linear: mgl32.Vec2{1, 2}}, mgl32.Vec2{9, 9}
	for _, kind := range []struct {
		name       string
		components []any
	}{
		{"velocity", []any{velocity}},
		{"spin", []any{motion.Velocity{Linear: far, Angular: 2}}},
		{"gravity", []any{velocity, motion.Gravity{Acceleration: far}}},
		{"capped", []any{velocity, motion.Gravity{Acceleration: far, MaxFall: optional.Of(1)}}},
		{"linear", []any{motion.MoveTo{To: far, Ticks: 60, Repeat: motion.Loop}}},
		{"elastic", []any{motion.MoveTo{To: far, Ticks: 60, Repeat: motion.Loop, Ease: motion.OutElastic}}},
		{"turn", []any{motion.TurnTo{To: transform.Degrees(90), Ticks: 60, Repeat: motion.Loop}}},
	} {
		for _, count := range []int{16, 10_000, 20_000, 100_000} {
			b.Run(fmt.Sprint(kind.name, "/", count), func(b *testing.B) {
				g := game.New()
				err := motionScene()(g)
				for i := 0; i < count && err == nil; i++ {
					_, err = g.Spawn("main", append(kind.components, transform.Transform2d{})...)
				}
				for err == nil && b.Loop() {
					err = g.Step(1)
				}
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*count), "ns/entity")
			})
		}
	}
}

func TestATweenStartsFromWhereTheEntityWasDespiteItsVelocity(t *testing.T) {
	in2d, in3d := transform.Transform2d{}, transform.Transform3d{}
	for name, components := range map[string][]any{
		"2D":           {in2d, motion.MoveTo{To: mgl32.Vec2{10, 0}, Ticks: 10}, motion.TurnTo{To: transform.Degrees(90), Ticks: 10}},
		"3D":           {in3d, motion.MoveTo3d{To: mgl32.Vec3{10, 0, 0}, Ticks: 10}, motion.TurnTo3d{Ticks: 10}},
		"one per tick": {in2d, motion.MoveTo{To: mgl32.Vec2{10, 0}, Repeat: motion.PingPong}, motion.TurnTo{Repeat: motion.PingPong}},
	} {
		for _, velocity := range []any{
			motion.Velocity{Linear: mgl32.Vec2{6000, 60}, Angular: 9},
			motion.Velocity3d{Linear: mgl32.Vec3{6000, 60, 6}, Angular: mgl32.Vec3{1, 2, 9}},
		} {
			g := game.New()
			must.OK(t, motionScene()(g))
			withoutVelocity, withVelocity := must.Get(g.Spawn("main", components...)), must.Get(g.Spawn("main", append(components, velocity)...))
			must.OK(t, g.Step(2))
			got, _ := transform.Global(g.World(), withVelocity)
			if want, _ := transform.Global(g.World(), withoutVelocity); got != want {
				t.Errorf("%s with a %T: at %v, want %v", name, velocity, got, want)
			}
		}
	}
}
