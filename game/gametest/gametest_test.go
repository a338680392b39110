package gametest_test

import (
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

type Health struct{ Points int }

// sea sets up a scene with a ship that moves one unit a tick, its child "flag", and more parts.
func sea(more ...gametest.Part) func(*game.Game) error {
	return gametest.Scene("sea", append([]gametest.Part{
		gametest.System(motion.System()),
		gametest.Entity("ship", transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{60, 0}}, Health{3}),
		gametest.Child("ship", "flag", transform.Transform3d{Position: mgl32.Vec3{0, 1, 2}}),
	}, more...)...)
}

func TestCasesThatHold(t *testing.T) {
	frames := 0
	gametest.Run(t, []gametest.Case{
		{Name: "every check", Setup: sea(), Ticks: 5, Check: func(t *testing.T, g *game.Game) {
			gametest.Position2d(t, g, "ship", 5, 0)
			gametest.Position3d(t, g, "flag", 5, 1, 2)
			gametest.Component(t, g, "ship", Health{3})
			gametest.Active(t, g, "sea")
			gametest.Alive(t, g, "flag", true)
			gametest.Alive(t, g, "whale", false)
		}},
		{Name: "a check goes on", Setup: sea(), Check: func(t *testing.T, g *game.Game) {
			gametest.Position2d(t, g, "ship", 0, 0)
			gametest.Step(t, g, 2)
			gametest.Position2d(t, g, "ship", 2, 0)
		}},
		{
			Name: "a frame follows each tick",
			Setup: func(g *game.Game) error {
				eventbus.Subscribe(g.EventBus(), func(system.Render) { frames++ })
				return nil
			},
			Ticks: 3,
			Check: func(t *testing.T, g *game.Game) { gametest.Equal(t, g, "frames", 3, frames) },
		},
	})
}

func TestTheSeedIsFixedUnlessGiven(t *testing.T) {
	uuidWith := func(opts ...game.Option) string {
		g := gametest.New(opts...)
		id, err := g.AddEntity(entity.Name("a"))
		if err != nil {
			t.Fatal(err)
		}
		return g.World().UUID(id).String()
	}
	if first, again, other := uuidWith(), uuidWith(), uuidWith(game.Seed(2)); first != again || first == other {
		t.Errorf("UUIDs by default %s and %s, with another seed %s", first, again, other)
	}
}

func TestHierarchiesAndScenes(t *testing.T) { gametest.RunScripts(t, "testdata/cases") }

func TestTheFoxSkeleton(t *testing.T) {
	const dir = "../../../shared/corpus/fox"
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the fox corpus is not beside the repository")
	}
	gametest.RunScripts(t, dir)
}

func TestAQueryAndAScenesStateCanBeRead(t *testing.T) {
	type Voyage struct{ Days int }
	logbook := system.New("logbook", func(c *system.Context) error {
		system.On(c, func(system.Computation) { system.State[Voyage](c).Days++ })
		return nil
	})
	gametest.Run(t, []gametest.Case{{Setup: sea(gametest.System(logbook), gametest.Entity("raft", Health{1})), Ticks: 4, Check: func(t *testing.T, g *game.Game) {
		gametest.Count[Health](t, g, 2, "sea")
		_, healths := gametest.Query[Health](t, g)
		gametest.Equal(t, g, "healths", []Health{{3}, {1}}, healths)
		gametest.Equal(t, g, "voyage", Voyage{4}, gametest.State[Voyage](t, g, "sea"))
	}}})
}
