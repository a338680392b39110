package scene_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// growthGame is a game on which a growthCase does n operations. Scenes and systems are named by their index.
type growthGame struct {
	*game.Game
	names           []string // n+1 of them
	builtIn         bool
	hero, companion entity.ID // owned by the game; the archetype of a lone entity could be edited in place, which would hide the cost of a move
	ticking         bool      // the operations are running in a handler
	inHandler       func()    // what the next tick runs
}

// operation is the i-th of a run of operations.
type operation func(g *growthGame, i int) error

// growthCase measures n calls of one operation, after n calls of each in prepare.
type growthCase struct {
	name     string
	prepare  []operation
	measured operation
}

// hookedSystem has a cache with hooks, and a handler that loops over the cache.
func hookedSystem(name string) system.System {
	return system.New(name, func(c *system.Context) error {
		cache := system.NewCache[living](c)
		cache.OnEnter(func(entity.ID) {})
		cache.OnLeave(func(entity.ID) {})
		system.On(c, func(system.Computation) {
			for b := range cache.Batches() {
				b.Health[0].Points++
			}
			system.Emit(c, Coin{})
		})
		if name == "only" {
			system.On(c, func(Coin) {})
		}
		return nil
	})
}

func (g *growthGame) components() []any {
	components := []any{Health{}, transform.Transform2d{}}
	if g.builtIn {
		components = append(components, motion.Velocity{}, render.Sprite{}, collision.Collider{Shape: collision.Box(1, 1)}, collision.Body{},
			ability.Lifetime{Ticks: 1_000_000})
	}
	return components
}

func (g *growthGame) newScene(name string) *scene.Scene {
	if g.builtIn {
		return scene.New(name, scene.Systems(motion.System(), collision.System(), render.System(), ability.System()))
	}
	return scene.New(name, scene.Systems(hookedSystem("only")))
}

func (g *growthGame) n() int { return len(g.names) - 1 }

// both applies a change to the hero and its companion.
func (g *growthGame) both(change func(entity.ID) error) error {
	if err := change(g.hero); err != nil {
		return err
	}
	return change(g.companion)
}

func backwards(op operation) operation {
	return func(g *growthGame, i int) error { return op(g, g.n()-1-i) }
}

func firstOnly(op operation) operation {
	return func(g *growthGame, i int) error {
		if i > 0 {
			return nil
		}
		return op(g, i)
	}
}

func inTurn(ops ...operation) operation {
	return func(g *growthGame, i int) error {
		for _, op := range ops {
			if err := op(g, i); err != nil {
				return err
			}
		}
		return nil
	}
}

func addScene(g *growthGame, i int) error        { return g.AddScene(g.newScene(g.names[i])) }
func activateScene(g *growthGame, i int) error   { return g.ActivateScene(g.names[i]) }
func deactivateScene(g *growthGame, i int) error { return g.DeactivateScene(g.names[i]) }
func pushScene(g *growthGame, i int) error       { return g.PushScene(g.names[i]) }
func popScene(g *growthGame, _ int) error        { return g.PopScene() }
func restartScene(g *growthGame, i int) error    { return g.RestartScene(g.names[i]) }
func removeScene(g *growthGame, i int) error     { return g.RemoveScene(g.names[i]) }
func addLastScene(g *growthGame, _ int) error    { return addScene(g, g.n()) }
func switchToNext(g *growthGame, i int) error    { return g.SwitchScene(g.names[i], g.names[i+1]) }
func addSystem(g *growthGame, i int) error       { return g.AddSystem("main", hookedSystem(g.names[i])) }
func removeMain(g *growthGame, _ int) error      { return g.RemoveScene("main") }
func enterMain(g *growthGame, _ int) error       { return g.Enter("main", g.hero) }

// switchToPrevious leaves all the scenes active but one.
func switchToPrevious(g *growthGame, i int) error {
	return g.SwitchScene(g.names[i], g.names[(i+g.n())%len(g.names)])
}

func addSystemAfterPrevious(g *growthGame, i int) error {
	if i == 0 {
		return addSystem(g, i)
	}
	return g.AddSystem("main", hookedSystem(g.names[i]), system.After(g.names[i-1]))
}

func addSystemBeforePrevious(g *growthGame, i int) error {
	if i == 0 {
		return addSystem(g, i)
	}
	return g.AddSystem("main", hookedSystem(g.names[i]), system.Before(g.names[i-1]))
}

func addSystemBetween(g *growthGame, i int) error {
	if i < 2 {
		return addSystemAfterPrevious(g, i)
	}
	return g.AddSystem("main", hookedSystem(g.names[i]), system.After(g.names[0]), system.Before(g.names[i-1]))
}

// tick runs one tick, unless the operations are running in a handler, where a tick is in progress already.
func tick(g *growthGame, _ int) error {
	if g.ticking {
		return nil
	}
	return g.Step(1)
}

func spawnInScene(g *growthGame, i int) error {
	_, err := g.Spawn(g.names[i], g.components()...)
	return err
}

func enterScene(g *growthGame, i int) error {
	return g.both(func(id entity.ID) error { return g.Enter(g.names[i], id) })
}

func leaveScene(g *growthGame, i int) error {
	return g.both(func(id entity.ID) error { return g.Leave(g.names[i], id) })
}

func transferToNext(g *growthGame, i int) error {
	return g.both(func(id entity.ID) error { return g.Transfer(id, g.names[i], g.names[i+1]) })
}

func transferToMain(g *growthGame, i int) error {
	return g.both(func(id entity.ID) error { return g.Transfer(id, g.names[i], "main") })
}

func registerHero(g *growthGame, i int) error { return g.RegisterEntity("main", g.names[i], g.hero) }

func deregisterHero(g *growthGame, i int) error {
	return g.DeregisterEntity("main", g.names[i], g.hero)
}

var growthCases = []growthCase{
	{"AddScene", nil, addScene},
	{"AddScene+Activate", nil, inTurn(addScene, activateScene)},
	{"AddScene+Spawn+Activate", nil, inTurn(addScene, spawnInScene, activateScene)},
	{"AddScene+Enter", nil, inTurn(addScene, enterScene)},
	{"AddSystem", []operation{firstOnly(enterMain)}, addSystem},
	{"AddSystem after", nil, addSystemAfterPrevious},
	{"AddSystem before", nil, addSystemBeforePrevious},
	{"AddSystem between", nil, addSystemBetween},
	{"AddSystem+Register", nil, inTurn(addSystem, registerHero)},
	{"Activate", []operation{addScene}, activateScene},
	{"Activate backwards", []operation{addScene}, backwards(activateScene)},
	{"Deactivate", []operation{addScene, activateScene}, deactivateScene},
	{"Deactivate pushed", []operation{addScene, pushScene}, deactivateScene},
	{"Push", []operation{addScene}, pushScene},
	{"Pop", []operation{addScene, pushScene}, popScene},
	{"Switch", []operation{addScene, firstOnly(addLastScene), firstOnly(activateScene)}, switchToNext},
	{"Switch among active", []operation{addScene, firstOnly(addLastScene), activateScene}, switchToPrevious},
	{"Restart", []operation{addScene, spawnInScene, enterScene, activateScene}, restartScene},
	{"Restart+Transfer", []operation{addScene, enterScene}, inTurn(restartScene, transferToMain)},
	{"Remove", []operation{addScene, spawnInScene, enterScene, activateScene}, removeScene},
	{"Remove backwards", []operation{addScene}, backwards(removeScene)},
	{"Remove many systems", []operation{firstOnly(enterMain), addSystem, registerHero}, firstOnly(removeMain)},
	{"Enter", []operation{addScene}, enterScene},
	{"Enter active", []operation{addScene, activateScene}, enterScene},
	{"Leave", []operation{addScene, enterScene, activateScene}, leaveScene},
	{"Register", []operation{addSystem}, registerHero},
	{"Deregister", []operation{addSystem, registerHero}, deregisterHero},
	{"Deregister entered", []operation{firstOnly(enterMain), addSystem}, deregisterHero},
	{"Deregister+Register", []operation{firstOnly(enterMain), addSystem}, inTurn(deregisterHero, registerHero)},
	{"Transfer", []operation{addScene, firstOnly(addLastScene), activateScene, firstOnly(enterScene)}, transferToNext},
	{"Push+tick", []operation{addScene, spawnInScene}, inTurn(pushScene, tick)},
	{"Enter+tick", []operation{firstOnly(enterMain), addScene}, inTurn(enterScene, tick)},
	{"Transfer+Switch+tick", []operation{addScene, firstOnly(addLastScene), firstOnly(activateScene), firstOnly(enterScene)},
		inTurn(transferToNext, switchToNext, tick)},
	{"Transfer from each", []operation{addScene, enterScene}, transferToMain},
}

// growthSetting is how the operations are run.
type growthSetting struct {
	name               string
	builtIn, inHandler bool
}

var growthSettings = []growthSetting{
	{"plain", false, false},
	{"plain in handler", false, true},
	{"built-in", true, false},
	{"built-in in handler", true, true},
}

// newRun prepares a game, and returns a function that does the n operations and then a tick.
func (c *growthCase) newRun(t testing.TB, s growthSetting, n int) func() {
	g := &growthGame{Game: game.New(), builtIn: s.builtIn, inHandler: func() {}}
	for i := range n + 1 {
		g.names = append(g.names, fmt.Sprint(i))
	}
	g.hero, g.companion = must.Get(g.AddEntity(g.components()...)), must.Get(g.AddEntity(g.components()...))
	must.OK(t, g.AddScene(g.newScene("main")), g.ActivateScene("main"), g.Install(system.New("driver", func(c *system.Context) error {
		system.On(c, func(system.Computation) { g.inHandler() })
		return nil
	})))
	repeat := func(op operation) {
		for i := range n {
			if err := op(g, i); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, op := range c.prepare {
		repeat(op)
	}
	must.OK(t, g.Step(1))
	return func() {
		if s.inHandler {
			g.inHandler, g.ticking = func() { repeat(c.measured) }, true
			must.OK(t, g.Step(1))
			g.inHandler = func() {}
		} else {
			repeat(c.measured)
		}
		must.OK(t, g.Step(1))
	}
}

func bytesAllocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestEachOperationAllocatesAboutTheSameAmongFewAndMany(t *testing.T) {
	const few, many = 100, 800
	for _, c := range growthCases {
		for _, s := range growthSettings {
			if s.builtIn && (s.inHandler || testing.Short()) {
				continue
			}
			small, large := bytesAllocatedBy(c.newRun(t, s, few))/few, bytesAllocatedBy(c.newRun(t, s, many))/many
			if large > 2*small+512 {
				t.Errorf("%s, %s: %d bytes each among %d, and %d among %d", c.name, s.name, small, few, large, many)
			}
		}
	}
}

// BenchmarkGrowth reports the cost of one operation among n. Where the total is linear, that is the same for each n.
func BenchmarkGrowth(b *testing.B) {
	for _, c := range growthCases {
		for _, s := range growthSettings {
			for _, n := range []int{125, 500, 5000} {
				if testing.Short() && n > 125 {
					continue
				}
				b.Run(fmt.Sprintf("%s/%s/%d", c.name, s.name, n), func(b *testing.B) {
					var bytes uint64
					for range b.N {
						b.StopTimer()
						run := c.newRun(b, s, n)
						runtime.GC()
						bytes += bytesAllocatedBy(func() { b.StartTimer(); run(); b.StopTimer() })
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/op")
					b.ReportMetric(float64(bytes)/float64(b.N*n), "B/op")
				})
			}
		}
	}
}
