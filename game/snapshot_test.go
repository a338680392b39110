package game_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

func TestARestoredGameHasTheSameFuture(t *testing.T) {
	g, c := newDesertGame(t)
	a, b, third := must.Get(c.Spawn(Health{1})), must.Get(c.Spawn(Health{2})), must.Get(c.Spawn(Health{3}))
	d := must.Get(c.Spawn(Target{a}))
	visited := addRandomChurn(t, g, 50)
	must.OK(t, g.RemoveEntity(third), g.RemoveEntity(b), postFromHandler(g, Damage{4}))
	system.On(c, func(d Damage) { system.State[Health](c).Points += d.Points })
	c.Rand().Perm(4)
	saved := must.Get(g.Snapshot())

	future := func() []any {
		*visited = nil
		x, y := must.Get(c.Spawn()), must.Get(c.Spawn(Health{}))
		record := []any{g.Hash(), x, y, g.World().UUID(y), c.Rand().Uint64()}
		for range 100 {
			must.OK(t, g.Step(1))
			record = append(record, g.Hash())
		}
		gametest.Equal(t, g, "target", &Target{a}, entity.Get[Target](g.World(), d))
		return append(record, *visited, *system.State[Health](c), g.Engine().Tick())
	}
	want := future()
	for range 2 {
		must.OK(t, g.Restore(saved))
		gametest.Equal(t, g, "the same future", true, reflect.DeepEqual(want, future()))
	}
}

func TestWhatHappenedBeforeARestoreLeavesNoTrace(t *testing.T) {
	run := func(detour func(*game.Game, *system.Context)) (uint64, []entity.ID) {
		g, c := newDesertGame(t)
		visited := addRandomChurn(t, g, 50)
		if detour != nil {
			saved := must.Get(g.Snapshot())
			detour(g, c)
			must.OK(t, g.Restore(saved))
		}
		*visited = nil
		must.OK(t, g.Step(60))
		return g.Hash(), *visited
	}
	wantHash, wantOrder := run(nil)
	for name, detour := range map[string]func(*game.Game, *system.Context){
		"new archetypes": func(_ *game.Game, c *system.Context) {
			for _, more := range [][]any{{Target{}}, {Armour{}, Health{}}, {Armour{}}} {
				must.Get(c.Spawn(append(more, entity.ChildOf(must.Get(c.Spawn())), Inventory{}, transform.Transform2d{})...))
			}
		},
		"ticks": func(g *game.Game, _ *system.Context) { must.OK(t, g.Step(30), g.Frame(0)) },
		"new values": func(g *game.Game, c *system.Context) {
			entity.Resource[Health](g.World()).Points, system.State[Health](c).Points = 1, 1
		},
		"new scenes and systems": func(g *game.Game, _ *system.Context) {
			must.OK(t, g.AddSystem("desert", heal("heal")), g.AddScene(scene.New("menu")), g.PushScene("menu"))
		},
		"a disabled system": func(g *game.Game, _ *system.Context) { must.OK(t, g.EnableSystem("desert", "churn", false)) },
		"a restart":         func(g *game.Game, _ *system.Context) { must.OK(t, g.RestartScene("desert")) },
		"a replaced scene": func(g *game.Game, _ *system.Context) {
			must.OK(t, g.RemoveScene("desert"), gametest.Scene("desert", gametest.System(heal("churn")), gametest.Entity("e", Health{}))(g))
		},
	} {
		if hash, order := run(detour); hash != wantHash || !slices.Equal(order, wantOrder) {
			t.Errorf("after %s: same hash %v, same order %v", name, hash == wantHash, slices.Equal(order, wantOrder))
		}
	}
}

func TestRestoreBringsBackRegistrationsAndIdentity(t *testing.T) {
	g, _ := newDesertGame(t, gametest.System(heal("move")), gametest.System(heal("draw")), gametest.Entity("hero", Health{}))
	hero := gametest.Named(t, g, "hero")
	u := g.World().UUID(hero)
	must.OK(t, g.DeregisterEntity("desert", "draw", hero))
	saved := must.Get(g.Snapshot())
	must.OK(t, g.RegisterEntity("desert", "draw", hero), g.RemoveEntity(hero), g.Restore(saved), g.Step(1))
	gametest.Component(t, g, "hero", Health{1})
	found, _ := g.World().Find(u)
	gametest.Equal(t, g, "found", hero, found)
}

func TestASnapshotSharesNothingWithTheGame(t *testing.T) {
	g, c := newDesertGame(t, gametest.Entity("hero", Inventory{}))
	inventories := func() []*Inventory {
		return []*Inventory{
			entity.Get[Inventory](g.World(), gametest.Named(t, g, "hero")), entity.Resource[Inventory](g.World()), system.State[Inventory](c),
		}
	}
	var saved game.Snapshot
	for _, item := range []int{1, 2} {
		for _, inventory := range inventories() {
			inventory.Items = []int{item}
		}
		must.OK(t, g.SnapshotInto(&saved))
		for range 2 {
			for _, inventory := range inventories() {
				gametest.Equal(t, g, "items", []int{item}, inventory.Items)
				inventory.Items[0] = 9
			}
			must.OK(t, g.Restore(&saved))
		}
	}
}

func TestRestoredComesOnceWhenEverythingIsInPlace(t *testing.T) {
	g, c := newDesertGame(t, gametest.Entity("hero", Health{}, transform.Transform2d{Position: mgl32.Vec2{3, 4}}))
	hero, cache := gametest.Named(t, g, "hero"), system.NewCache[living](c)
	var heard []string
	system.On(c, func(system.Restored) {
		gt, _ := entity.Value[transform.GlobalTransform](g.World(), hero)
		heard = append(heard, fmt.Sprint(cache.Len(), gt.Position2d()))
	})
	saved := must.Get(g.Snapshot())
	must.OK(t, g.RemoveEntity(hero), g.DeactivateScene("desert"))
	must.Get(g.AddEntity())
	eventbus.Subscribe(g.EventBus(), func(entity.Removed) { heard = append(heard, "removed") })
	eventbus.Subscribe(g.EventBus(), func(scene.Activated) { heard = append(heard, "activated") })
	must.OK(t, g.Restore(saved))
	gametest.Equal(t, g, "heard", []string{"1 [3 4]"}, heard)
}

func TestSnapshotsThatCannotBeTakenOrUsed(t *testing.T) {
	g, c := newDesertGame(t)
	for _, s := range []*game.Snapshot{nil, {}, must.Get(game.New().Snapshot())} {
		failsWith(t, g.Restore(s), game.ErrArgument, "snapshot")
	}
	failsWith(t, g.SnapshotInto(nil), game.ErrArgument, "nil")
	for _, p := range []*HasPointer{entity.Resource[HasPointer](g.World()), system.State[HasPointer](c)} {
		p.Victim = &Health{}
		_, err := g.Snapshot()
		failsWith(t, err, entity.ErrComponent, "HasPointer", "Victim")
		p.Victim = nil
	}
}

func TestAFailedGameOverwritesNoSnapshot(t *testing.T) {
	g := game.New()
	checkpoint := must.Get(g.Snapshot())
	eventbus.Subscribe(g.EventBus(), func(system.Computation) { panic("halfway") })
	failsWith(t, g.Step(1), game.ErrPanic)
	failsWith(t, g.SnapshotInto(checkpoint), game.ErrPanic)
	gametest.Equal(t, g, "the checkpoint's tick", 0, checkpoint.Tick())
}

type failingCloner struct{ Broken bool }

func (b failingCloner) Clone() failingCloner {
	if b.Broken {
		panic("cannot clone")
	}
	return b
}

func TestAHalfWrittenSnapshotIsRefused(t *testing.T) {
	g := game.New()
	id := must.Get(g.AddEntity(failingCloner{}))
	s := must.Get(g.Snapshot())
	entity.Get[failingCloner](g.World(), id).Broken = true
	g.Do(func() { must.OK(t, g.SnapshotInto(s)) })
	if err := g.Step(1); !errors.Is(err, game.ErrPanic) {
		t.Fatalf("got %v", err)
	}
	if err := g.Restore(s); !errors.Is(err, game.ErrArgument) {
		t.Errorf("got %v", err)
	}
}

func TestARestoreDoesNotClearTheFailureOfABadOption(t *testing.T) {
	g := game.New(game.TickRate(0))
	if err := g.Restore(must.Get(g.Snapshot())); !errors.Is(err, game.ErrArgument) || g.Step(1) == nil {
		t.Errorf("got %v", err)
	}
}

func TestTypesOfOneNameKeepOneOrder(t *testing.T) {
	one := func() any { type mark struct{}; return mark{} }()
	other := func() any { type mark struct{}; return mark{} }()
	order := func(usedFirst any) []entity.ID {
		g, c := newDesertGame(t)
		cache, before := system.NewCache[living](c), must.Get(g.Snapshot())
		must.Get(c.Spawn(Health{}, usedFirst))
		must.OK(t, g.Restore(before))
		must.Get(c.Spawn(Health{}, one))
		must.Get(c.Spawn(Health{}, other))
		return slices.Collect(cache.IDs())
	}
	if a, b := order(one), order(other); !slices.Equal(a, b) || len(a) != 2 {
		t.Errorf("the order is %v after one history and %v after another", a, b)
	}
}

func TestATransientValueIsNoPartOfTheState(t *testing.T) {
	type device struct {
		close func()
		uses  int
	}
	g := game.New()
	before := g.Hash()
	d := entity.Transient[device](g.World())
	d.close, d.uses = func() {}, 1
	if g.Hash() != before {
		t.Error("writing it changed the hash")
	}
	s, err := g.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	d.uses = 2
	if err := g.Restore(s); err != nil {
		t.Fatal(err)
	}
	if got := entity.Transient[device](g.World()); got != d || got.uses != 2 || got.close == nil {
		t.Errorf("after a restore it is %+v", got)
	}
	if got := entity.Transient[device](game.New().World()); got.uses != 0 {
		t.Errorf("another game has %+v", got)
	}
}

// A load reruns a Populate to learn the component types that only it uses.
func TestAPopulateThatALoadRerunsSeesTheTickOfItsFirstRun(t *testing.T) {
	type onlyInPopulate struct{ N int }
	var ticks []uint64
	newGame := func() *game.Game {
		g := game.New()
		must.OK(t, g.AddScene(scene.New("cave", scene.Populate(func(c *system.Context) error {
			ticks = append(ticks, g.Engine().Tick())
			_, err := c.Spawn(onlyInPopulate{1})
			return err
		}))))
		return g
	}
	var file bytes.Buffer
	g := newGame()
	must.OK(t, g.Step(2), g.ActivateScene("cave"), g.Step(3), save.Write(&file, g))
	loaded := newGame()
	must.OK(t, save.Read(&file, loaded))
	gametest.Equal(t, loaded, "ticks seen by Populate", []uint64{2, 2}, ticks)
	gametest.Equal(t, loaded, "tick after the load", 5, loaded.Engine().Tick())
}
