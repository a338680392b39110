package save_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

func TestALoadedGameHasTheSameFuture(t *testing.T) {
	proptest.Check(t, func(r *rapid.T) {
		original, other := started(rapid.Uint64().Draw(r, "seed")), sample(1)
		if rapid.Bool().Draw(r, "into a game with a past") {
			other = started(rapid.Uint64().Draw(r, "other seed"))
			must.OK(t, other.Step(50))
		}
		must.OK(t, original.Step(rapid.IntRange(0, 150).Draw(r, "tick")))
		file := saved(t, original)
		if err := load(file, other); err != nil {
			r.Fatal(err)
		}
		if !bytes.Equal(saved(t, other), file) || other.Seed() != original.Seed() {
			r.Fatal("the loaded game saves differently, or has another seed")
		}
		if err := save.Diverge(original, other, 40); err != nil {
			r.Fatal(err)
		}
		for _, id := range entity.Resource[Ledger](original.World()).Living {
			want, _ := entity.Value[transform.GlobalTransform](original.World(), id)
			if got, _ := entity.Value[transform.GlobalTransform](other.World(), id); got != want || other.World().UUID(id) != original.World().UUID(id) {
				r.Fatalf("%v is at %v, want %v, or has another UUID", id, got, want)
			}
		}
	})
}

type Target struct{ ID entity.ID }

func TestIDsAndRandomNumbersGoOn(t *testing.T) {
	var dice [2]*system.Context
	var games [2]*game.Game
	for i := range games {
		games[i] = game.New(game.Types(Target{}))
		must.OK(t, games[i].AddScene(scene.New("s")),
			games[i].AddSystem("s", system.New("dice", func(c *system.Context) error { dice[i] = c; return nil })))
	}
	g, loaded := games[0], games[1]
	a, b, c := add(t, g), add(t, g), add(t, g)
	d := add(t, g, Target{a})
	must.OK(t, g.RemoveEntity(c), g.RemoveEntity(b))
	for range 3 {
		dice[0].Rand().Uint64()
	}
	must.OK(t, load(saved(t, g), loaded))

	for range 2 {
		if want, got := add(t, g), add(t, loaded); got != want {
			t.Errorf("the new entity is %v, want %v", got, want)
		}
	}
	if want, got := dice[0].Rand().Uint64(), dice[1].Rand().Uint64(); got != want {
		t.Errorf("drew %d, want %d", got, want)
	}
	sameFuture(t, g, loaded, 100)
	if target, _ := entity.Value[Target](loaded.World(), d); target.ID != a || !loaded.World().Alive(a) || loaded.World().Alive(b) {
		t.Errorf("D targets %v, want the living %v", target.ID, a)
	}
}

func TestRegistrationsAreKeptAsTheyWere(t *testing.T) {
	drawn := 0
	setUp := func() *game.Game {
		g := emptyBenchmarkGame(t)
		must.OK(t, g.AddSystem("field", system.Each("draw", func(_ system.Computation, v struct{ T []transform.Transform2d }) { drawn += len(v.T) })))
		return g
	}
	g, loaded := setUp(), setUp()
	ghost := add(t, g, transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{60, 0}})
	must.OK(t, g.RegisterEntity("field", motion.Name, ghost), load(saved(t, g), loaded), loaded.Step(1))
	if pose, _ := entity.Value[transform.Transform2d](loaded.World(), ghost); pose.Position.X() != 1 || drawn != 0 {
		t.Errorf("it is at %v and was drawn %d times, want 1 and 0", pose.Position, drawn)
	}
}

func TestALoadPublishesRestoredAndNothingElse(t *testing.T) {
	g, loaded := started(3), sample(1)
	must.OK(t, g.ActivateScene("tomb"), g.Step(20))
	var heard []string
	bus := loaded.EventBus()
	eventbus.Subscribe(bus, func(system.Restored) { heard = append(heard, "restored") })
	eventbus.Subscribe(bus, func(entity.Removed) { heard = append(heard, "removed") })
	eventbus.Subscribe(bus, func(scene.Activated) { heard = append(heard, "activated") })
	must.OK(t, load(saved(t, g), loaded))
	if !slices.Equal(heard, []string{"restored"}) {
		t.Errorf("heard %v", heard)
	}
}

var errBroken = errors.New("broken")

func failGame(g *game.Game) {
	g.Do(func() { panic(errBroken) })
	_ = g.Step(1) // the caller looks at Err
}

func TestAFailedGameIsSavedAndALoadRevivesIt(t *testing.T) {
	g := started(1)
	must.OK(t, g.Step(10))
	failGame(g)
	file := saved(t, g, save.EvenIfFailed())
	wantRefusal(t, file[:len(file)-1], g, nil, save.ErrTruncated)
	wantError(t, g.Err(), errBroken)
	must.OK(t, load(file, g), g.Step(1))
}

func TestHandlersAskThroughDo(t *testing.T) {
	g := started(1)
	file := saved(t, g, save.EvenIfFailed())
	var later bytes.Buffer
	eventbus.Subscribe(g.EventBus(), func(system.Computation) {
		wantError(t, save.Write(&later, g), game.ErrBusy, "Do")
		wantError(t, load(file, g), game.ErrBusy, "Do")
		g.Do(func() { must.OK(t, save.Write(&later, g), load(file, g)) })
	})
	if must.OK(t, g.Step(1)); g.Engine().Tick() != 0 || later.Len() == 0 {
		t.Errorf("the game is at tick %d, and %d bytes were saved", g.Engine().Tick(), later.Len())
	}
}

func TestASnapshotOutlastsALoad(t *testing.T) {
	g, twin, other := started(1), started(1), sample(2)
	must.OK(t, other.RemoveScene("desert"), other.AddScene(scene.New("desert")), // now it comes last
		other.AddSystem("desert", motion.System()), other.AddSystem("desert", system.New("fate", randomPlay)),
		other.RemoveScene("title"), other.ActivateScene("desert"), other.ActivateScene("tomb"), other.Step(30))
	before, err := g.Snapshot()
	must.OK(t, err, load(saved(t, other), g))
	sameFuture(t, other, g, 30)
	must.OK(t, g.Restore(before))
	sameFuture(t, twin, g, 30)
}

func TestLargeHierarchiesLoad(t *testing.T) {
	for name, chained := range map[string]bool{"a chain": true, "a fan": false} {
		t.Run(name, func(t *testing.T) {
			const n = 20_000
			g, loaded, step := game.New(), game.New(), transform.Transform2d{Position: mgl32.Vec2{1, 0}}
			parent, last := add(t, g, step), entity.ID(0)
			for range n {
				if last = add(t, g, step, entity.ChildOf(parent)); chained {
					parent = last
				}
			}
			must.OK(t, load(saved(t, g), loaded))
			want := map[bool]float32{true: n + 1, false: 2}[chained]
			if got, _ := entity.Value[transform.GlobalTransform](loaded.World(), last); got.Position2d().X() != want || loaded.Hash() != g.Hash() {
				t.Errorf("the last is at %v, want %v, or the hash differs", got.Position2d(), want)
			}
		})
	}
}

func TestANoteIsReadWithoutAGame(t *testing.T) {
	g, note := game.New(), save.Note("The tomb, day 3")
	for _, file := range [][]byte{saved(t, g, note), record(t, g, func() { must.OK(t, g.Step(200)) }, note)} {
		if got, err := save.ReadNote(bytes.NewReader(file)); got != "The tomb, day 3" {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	var file bytes.Buffer
	wantError(t, save.Write(&file, nil), game.ErrArgument)
	wantError(t, load(saved(t, game.New()), game.New(), save.Migrate[int, int]("int", nil)), game.ErrArgument)
	wantError(t, load(saved(t, game.New()), game.New(game.TickRate(0))), game.ErrArgument)
	wantError(t, save.Diverge(nil, nil, 1), game.ErrArgument)
}
