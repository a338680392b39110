package game_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

type (
	HasPointer   struct{ Victim *Health }
	HasFunc      struct{ Nested []struct{ Callback func() } }
	HasInterface struct{ Anything any }
	HasItself    struct{ Inner []HasItself }
	HasChannel   struct{ Pipe chan int }
	badBundle    struct {
		entity.Bundle
		HasPointer HasPointer
	}
	stateful struct{ name string }
)

func (s *stateful) Name() string                { return s.name }
func (s *stateful) Setup(*system.Context) error { return nil }

func cacheOf[V any]() system.System { return system.Each("bad", func(system.Computation, V) {}) }

type refusal struct {
	name  string
	call  func() error
	want  error
	words string // with | between them
}

func refusals(t *testing.T, g *game.Game) []refusal {
	w, shared := g.World(), &stateful{"shared"}
	must.OK(t, g.AddSystem("desert", heal("heal")), g.AddSystem("desert", shared), g.AddScene(scene.New("tomb")), g.AddSystem("tomb", heal("heal")))
	for id, opts := range map[string][2]system.Option{
		"cycle":  {system.After("egg"), system.After("hen")},
		"typo":   {system.After("eggs"), system.In(system.Update)},
		"phases": {system.After("egg"), system.In(system.React)},
	} {
		must.OK(t, g.AddScene(scene.New(id)), g.AddSystem(id, heal("hen"), opts[0]), g.AddSystem(id, heal("egg"), opts[1]))
	}
	hero := must.Get(g.AddEntity(entity.Name("hero"), Health{1}, transform.Transform2d{}))
	hat, dead := must.Get(g.AddEntity(entity.Name("hat"), entity.ChildOf(hero))), must.Get(g.AddEntity())
	must.OK(t, g.RemoveEntity(dead), g.RegisterEntity("desert", "heal", hero))

	spawn := func(components ...any) func() error {
		return func() error { _, err := g.Spawn("desert", append([]any{Armour{}}, components...)...); return err }
	}
	add := func(s system.System, opts ...system.Option) func() error {
		return func() error { return g.AddSystem("desert", s, opts...) }
	}
	gone, endless := dead.String(), HasItself{make([]HasItself, 1)}
	endless.Inner[0] = endless
	return []refusal{
		{"nil component", spawn(nil), entity.ErrComponent, "desert|nil"},
		{"pointer", spawn(&Health{}), entity.ErrComponent, "desert|Health|pointer"},
		{"pointer field", spawn(HasPointer{}), entity.ErrComponent, "HasPointer|Victim"},
		{"function field", spawn(HasFunc{}), entity.ErrComponent, "HasFunc|Callback"},
		{"interface field", spawn(HasInterface{}), entity.ErrComponent, "HasInterface|Anything"},
		{"channel field", spawn(HasChannel{}), entity.ErrComponent, "HasChannel|Pipe"},
		{"contains itself", spawn(endless), eventbus.ErrTooDeep, "desert|HasItself"},
		{"bad bundle", spawn(badBundle{}), entity.ErrComponent, "HasPointer|Victim"},
		{"ID for ChildOf", spawn(hero), entity.ErrComponent, "ChildOf"},
		{"unspread components", spawn([]any{Health{}}), entity.ErrComponent, "desert"},
		{"two transforms", spawn(transform.Transform2d{}, transform.Transform3d{}), entity.ErrComponent, "Transform2d|Transform3d"},
		{"dead parent", spawn(entity.ChildOf(dead)), entity.ErrDead, "desert|" + gone},
		{"UUID in use", spawn(w.UUID(hero)), entity.ErrUUID, "hero|" + w.UUID(hero).String()},
		{"Spawn nowhere", func() error { _, err := g.Spawn("dessert"); return err }, scene.ErrUnknownScene, `"dessert"|"desert"`},

		{"Set on the dead", func() error { return entity.Set(w, dead, Health{}) }, entity.ErrDead, "Health|" + gone},
		{"Set a pointer", func() error { return entity.Set(w, hero, &Health{}) }, entity.ErrComponent, "hero|Health"},
		{"Set a second transform", func() error { return entity.Set(w, hero, transform.Transform3d{}) }, entity.ErrComponent, "hero|Transform3d"},
		{"Set one that contains itself", func() error { return entity.Set(w, hero, endless) }, eventbus.ErrTooDeep, "hero|HasItself"},
		{"Set a name", func() error { return entity.Set(w, hero, entity.Name("x")) }, entity.ErrComponent, "hero|Name"},
		{"Set the derived", func() error { return entity.Set(w, hat, transform.GlobalTransform{}) }, entity.ErrComponent, "hat|GlobalTransform"},
		{"Remove the derived", func() error { return entity.Remove[transform.GlobalTransform](w, hero) }, entity.ErrComponent, "hero|GlobalTransform"},
		{"Insert one bad", func() error { return w.Insert(hero, Health{9}, HasPointer{}) }, entity.ErrComponent, "hero|Victim"},
		{"Remove the absent", func() error { return entity.Remove[Armour](w, hero) }, entity.ErrMissing, "hero|Armour"},
		{"Remove from the dead", func() error { return entity.Remove[Armour](w, dead) }, entity.ErrDead, "Armour|" + gone},
		{"RemoveEntity twice", func() error { return g.RemoveEntity(dead) }, entity.ErrDead, gone},
		{"RemoveEntity none", func() error { return g.RemoveEntity(0) }, entity.ErrDead, "none"},
		{"own parent", func() error { return w.SetParent(hero, hero) }, entity.ErrCycle, "hero"},
		{"cycle", func() error { return w.SetParent(hero, hat) }, entity.ErrCycle, "hero|hat"},
		{"Reparent cycle", func() error { return transform.Reparent(w, hero, hat) }, entity.ErrCycle, "hero|hat"},
		{"under the dead", func() error { return w.SetParent(hat, dead) }, entity.ErrDead, "hat|" + gone},

		{"nil scene", func() error { return g.AddScene(nil) }, scene.ErrInvalid, "scene"},
		{"unnamed scene", func() error { return g.AddScene(scene.New("")) }, scene.ErrInvalid, "scene"},
		{"scene twice", func() error { return g.AddScene(scene.New("tomb")) }, scene.ErrDuplicate, "tomb"},
		{"nil system", add(nil), scene.ErrInvalid, "desert"},
		{"unnamed system", add(heal("")), scene.ErrInvalid, "desert"},
		{"no setup", add(system.New("bad", nil)), scene.ErrInvalid, "desert"},
		{"name twice", add(heal("heal")), scene.ErrDuplicate, "desert|heal"},
		{"pointer twice", func() error { return g.AddSystem("tomb", shared) }, scene.ErrDuplicate, "tomb|desert|shared"},
		{"Every(0)", add(heal("bad"), system.Every(0)), system.ErrOption, "desert|bad|Every"},
		{"If(nil)", add(heal("bad"), system.If(nil)), system.ErrOption, "desert|bad|If"},
		{"no such phase", add(heal("bad"), system.In(9)), system.ErrOption, "desert|bad|9"},
		{"Every on another event", add(system.New("bad", func(c *system.Context) error {
			system.On(c, func(Damage) {}, system.Every(2))
			return nil
		})), system.ErrOption, "desert|bad|Damage"},
		{"unknown After while active", add(heal("bad"), system.After("hael")), scene.ErrUnknownSystem, `desert|bad|"hael"`},
		{"cache of no struct", add(cacheOf[int]()), system.ErrCache, "desert|bad|struct"},
		{"cache of no slice", add(cacheOf[struct{ One Health }]()), system.ErrCache, "desert|bad|One|slice"},
		{"cache of pointers", add(cacheOf[struct{ Health []*Health }]()), system.ErrCache, "desert|bad|Health"},
		{"cache with an unknown tag", add(cacheOf[struct {
			Health []Health `cache:"raed"`
		}]()), system.ErrCache, `desert|bad|"raed"`},
		{"cache with a named without", add(cacheOf[struct {
			Health []Health `cache:"without"`
		}]()), system.ErrCache, "desert|bad|without"},
		{"enable the unknown", func() error { return g.EnableSystem("desert", "heel", false) }, scene.ErrUnknownSystem, `desert|"heel"|"heal"`},

		{"register twice", func() error { return g.RegisterEntity("desert", "heal", hero) }, scene.ErrRegistered, "desert|heal|hero"},
		{"register the unfit", func() error { return g.RegisterEntity("desert", "heal", hat) }, scene.ErrUnfit, "desert|heal|hat|Health"},
		{"register with no cache", func() error { return g.RegisterEntity("desert", "shared", hero) }, scene.ErrUnfit, "desert|shared|hero"},
		{"register the dead", func() error { return g.RegisterEntity("desert", "heal", dead) }, entity.ErrDead, "desert|heal|" + gone},
		{"register with the unknown", func() error { return g.RegisterEntity("tomb", "shared", hero) }, scene.ErrUnknownSystem, "tomb|shared"},
		{"deregister a stranger", func() error { return g.DeregisterEntity("tomb", "heal", hero) }, scene.ErrNotRegistered, "tomb|heal|hero"},
		{"enter the dead", func() error { return g.Enter("tomb", dead) }, entity.ErrDead, "tomb|" + gone},
		{"leave a stranger", func() error { return g.Leave("tomb", hero) }, scene.ErrNotRegistered, "tomb|hero"},
		{"transfer a stranger", func() error { return g.Transfer(hero, "tomb", "desert") }, scene.ErrNotRegistered, "tomb|hero"},
		{"transfer the dead", func() error { return g.Transfer(dead, "desert", "tomb") }, entity.ErrDead, "desert|" + gone},
		{"transfer nowhere", func() error { return g.Transfer(hero, "desert", "moon") }, scene.ErrUnknownScene, "moon"},
		{"transfer in place", func() error { return g.Transfer(hero, "desert", "desert") }, scene.ErrState, "desert|hero"},

		{"activate twice", func() error { return g.ActivateScene("desert") }, scene.ErrState, "desert"},
		{"deactivate the inactive", func() error { return g.DeactivateScene("tomb") }, scene.ErrState, "tomb"},
		{"push the active", func() error { return g.PushScene("desert") }, scene.ErrState, "desert"},
		{"pop nothing", g.PopScene, scene.ErrState, "pushed"},
		{"switch nowhere", func() error { return g.SwitchScene("desert", "moon") }, scene.ErrUnknownScene, "moon"},
		{"restart the unknown", func() error { return g.RestartScene("moon") }, scene.ErrUnknownScene, "moon"},
		{"remove the unknown", func() error { return g.RemoveScene("moon") }, scene.ErrUnknownScene, "moon"},
		{"order with a cycle", func() error { return g.SwitchScene("desert", "cycle") }, scene.ErrOrder, `"cycle"|hen|egg`},
		{"order with a typo", func() error { return g.PushScene("typo") }, scene.ErrUnknownSystem, `typo|hen|"eggs"|"egg"`},
		{"order against phases", func() error { return g.ActivateScene("phases") }, scene.ErrOrder, "phases|hen|egg"},

		{"negative ticks", func() error { return g.Step(-1) }, game.ErrArgument, "-1"},
		{"negative time", func() error { return g.Frame(-time.Second) }, game.ErrArgument, "-1s"},
		{"negative speed", func() error { return g.Engine().SetSpeed(-1) }, game.ErrArgument, "-1"},
		{"speed of NaN", func() error { return g.Engine().SetSpeed(math.NaN()) }, game.ErrArgument, "NaN"},
		{"too fast", func() error { return g.Engine().SetSpeed(game.MaxSpeed + 1) }, game.ErrArgument, "1001"},
	}
}

func TestARefusedCallSaysWhyAndChangesNothing(t *testing.T) {
	sample, _ := newDesertGame(t)
	for i, c := range refusals(t, sample) {
		t.Run(c.name, func(t *testing.T) {
			g, _ := newDesertGame(t)
			call := refusals(t, g)[i].call
			try := func() {
				defer func() {
					if r := recover(); r != nil {
						t.Errorf("it panicked: %v", r)
					}
				}()
				before := g.Hash()
				failsWith(t, call(), c.want, strings.Split(c.words, "|")...)
				gametest.Equal(t, g, "hash", before, g.Hash())
			}
			try()
			eventbus.Subscribe(g.EventBus(), func(system.Computation) { try() })
			must.OK(t, g.Step(1))
			gametest.Active(t, g, "desert")
			gametest.Component(t, g, "hero", Health{2})
		})
	}
}

func TestABadOptionMakesAGameThatHasFailed(t *testing.T) {
	for word, option := range map[string]game.Option{
		"is 0": game.TickRate(0), "100001": game.TickRate(game.MaxTickRate + 1), "nil": game.Types(Health{}, nil),
	} {
		failsWith(t, game.New(option).Step(1), game.ErrArgument, word)
	}
}

func TestAGameCannotBeRunOrRestoredFromInside(t *testing.T) {
	g, c := newDesertGame(t)
	saved, tried := must.Get(g.Snapshot()), 0
	try := func() {
		_, snapshot := g.Snapshot()
		for _, err := range []error{g.Step(1), g.Frame(0), g.Start(t.Context()), snapshot, g.Restore(saved)} {
			failsWith(t, err, game.ErrBusy)
		}
		tried++
	}
	system.On(c, func(system.Computation) { try() })
	system.On(c, func(system.Render) { try() })
	system.On(c, func(Damage) { try() })
	eventbus.Publish(g.EventBus(), Damage{})
	g.Do(func() { failsWith(t, g.Step(1), game.ErrBusy) })
	must.OK(t, g.Frame(time.Second/60))
	gametest.Equal(t, g, "places tried", 3, tried)
}
