package motion_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

func TestAWatcherSeesTheStepsOfTheTicksThatItWants(t *testing.T) {
	for name, c := range map[string]struct {
		component any
		want      []float32
	}{
		"velocity":  {motion.Velocity{Linear: mgl32.Vec2{8, 0}}, []float32{2, 2, 2}},
		"a tween":   {motion.MoveTo{To: mgl32.Vec2{16, 0}, Ticks: 4, Ease: motion.InQuad}, []float32{3, 5, 7}},
		"a loop":    {motion.MoveTo{To: mgl32.Vec2{6, 0}, Ticks: 2, Repeat: motion.Loop}, []float32{3, 3, 3}},
		"ping-pong": {motion.MoveTo{To: mgl32.Vec2{6, 0}, Ticks: 2, Repeat: motion.PingPong}, []float32{3, -3, -3}},
	} {
		t.Run(name, func(t *testing.T) {
			var got []float32
			g := game.New(game.TickRate(4))
			err := errors.Join(motionScene()(g), g.AddSystem("main", system.New("watch", func(c *system.Context) error {
				motion.Watch(c, func() bool { return g.Engine().Tick() > 1 }, func(steps []motion.Step) {
					for _, step := range steps {
						got = append(got, step.By[0])
					}
				})
				return nil
			})))
			_, spawnErr := g.Spawn("main", transform.Transform2d{}, c.component)
			if err = errors.Join(err, spawnErr, g.Step(4)); err != nil || !slices.Equal(got, c.want) {
				t.Errorf("the steps were %v, want %v; error %v", got, c.want, err)
			}
		})
	}
}

func TestOnlyTheFirstStepOfALoopsLaterCyclesHasJumped(t *testing.T) {
	for _, other := range []any{transform.DrawLayer(0), motion.Velocity{Linear: mgl32.Vec2{40, 0}}} {
		var jumps []uint64
		g := game.New()
		err := errors.Join(motionScene()(g), g.AddSystem("main", system.New("watch", func(c *system.Context) error {
			motion.Watch(c, func() bool { return true }, func(steps []motion.Step) {
				if slices.ContainsFunc(steps, func(s motion.Step) bool { return s.Jumped }) {
					jumps = append(jumps, g.Engine().Tick())
				}
			})
			return nil
		})))
		_, spawnErr := g.Spawn("main", transform.Transform2d{}, motion.MoveTo{To: mgl32.Vec2{6, 0}, Ticks: 2, Repeat: motion.Loop}, other)
		if err = errors.Join(err, spawnErr, g.Step(6)); err != nil || !slices.Equal(jumps, []uint64{3, 5}) {
			t.Errorf("with a %T it jumped on ticks %v, want 3 and 5; error %v", other, jumps, err)
		}
	}
}
