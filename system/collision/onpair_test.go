package collision_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

func TestPairRulesDoNotDependOnWhichEntityIsOlder(t *testing.T) {
	type (
		arrow struct{ Spent bool }
		orc   struct{}
	)
	ball := func(name string, x, speed float32, more ...any) gametest.Part {
		return gametest.Entity(name, append(more, transform.Transform2d{Position: mgl32.Vec2{x, 0}},
			collision.Collider{Shape: collision.Circle(1)}, motion.Velocity{Linear: mgl32.Vec2{speed, 0}})...)
	}
	for _, tc := range []struct {
		name     string
		entities []gametest.Part
		want     []string
	}{
		{"passes through", []gametest.Part{ball("a", 0, 60, arrow{}), ball("o", 10, 0, orc{}), ball("rock", 20, 0)},
			[]string{"o is struck by a", "a hits o", "o feels a", "a leaves o"}},
		{"is swept through", []gametest.Part{ball("a", 0, 6000, arrow{}), ball("o", 10, 0, orc{})},
			[]string{"o is struck by a", "a hits o", "o feels a", "a leaves o"}},
		{"is removed, and so hits one of two", []gametest.Part{ball("a", 0, 60, arrow{true}), ball("o", 10, 0, orc{}), ball("o", 10, 0, orc{})},
			[]string{"o is struck by a", "a hits o"}},
	} {
		for _, order := range []string{"arrow first", "arrow last"} {
			t.Run(tc.name+"/"+order, func(t *testing.T) {
				var heard []string
				rules := system.New("rules", func(c *system.Context) error {
					note := func(id entity.ID, verb string, other entity.ID) {
						heard = append(heard, fmt.Sprint(c.World().Name(id), " ", verb, " ", c.World().Name(other)))
					}
					collision.OnEntered(c, func(e collision.Entered, _ *orc, _ *arrow) { note(e.ID, "is struck by", e.Other) })
					collision.OnEntered(c, func(e collision.Entered, a *arrow, _ *orc) {
						if note(e.ID, "hits", e.Other); a.Spent {
							c.Fail(c.RemoveEntity(e.ID))
						}
					})
					collision.OnEntered(c, func(e collision.Entered, _ *orc, _ *arrow) { note(e.ID, "feels", e.Other) })
					collision.OnExited(c, func(e collision.Exited, _ *arrow, _ *orc) { note(e.ID, "leaves", e.Other) })
					return nil
				})
				parts := slices.Clone(tc.entities)
				if order == "arrow last" {
					slices.Reverse(parts)
				}
				g := gametest.New()
				must.OK(t, gametest.Scene("s", append(parts, gametest.System(motion.System()), gametest.System(collision.System()), gametest.System(rules))...)(g))
				gametest.Step(t, g, 30)
				gametest.Equal(t, g, "heard", tc.want, heard)
			})
		}
	}
}
