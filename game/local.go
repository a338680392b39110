package game

import (
	"fmt"
	"math"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/system"
)

// Local applies options to the game's local game, as in game.Local(game.Scenes(menu)). It takes effect in order, as [Setup] does.
// For a camera or a HUD that comes and goes with a simulated scene, use scene.Local.
func Local(opts ...Option) Option {
	return Setup(func(g *Game) error { return g.Local().Apply(opts...) })
}

// Local returns the game that holds this player's local state, such as cameras, HUDs and menus. It has entities, resources,
// scenes, a bus and a random generator of its own. None of them is in the simulation's snapshots, saves or hash, and the
// simulation cannot see them. Its systems read the simulation through [system.Context.Simulation].
//
// It runs with g, so to step it is to step g, and it cannot be restored or loaded. In each tick of the clock, its Input phase runs first, then the
// simulation's tick, and then its other phases. It goes on ticking while a match waits, and no rollback runs its ticks again.
// It renders after the simulation. Its failure becomes g's, and its Engine, Do and Stop are g's. A local game is its own Local.
func (g *Game) Local() *Game {
	if g.simulation != nil {
		return g
	}
	if g.local == nil {
		g.makeLocal()
	}
	_ = g.syncLocal() // the game keeps a failure
	return g.local
}

// owner returns the game that a local game belongs to, and otherwise g.
func (g *Game) owner() *Game {
	if g.simulation != nil {
		return g.simulation
	}
	return g
}

func (g *Game) makeLocal() {
	local, _ := newGame(^g.Seed(), g.engine.rate) // its errors concern what every game has, so g would have failed already
	g.local, local.simulation = local, g
	schedule.Join(g.runtime, local.runtime)
	local.setRunning(g.running)
	if g.runtime.Dispatcher.Journal.Silenced() {
		local.state.Silence()
	}

	// The simulation's tick is a handler of the local Computation, so that it gets this tick's input, and cameras see its result.
	advance := dispatch.TopicOf[system.Computation](local.runtime.Dispatcher).Handler(nil, func(system.Computation) { g.advanceInLocalTick() })
	advance.Attach(dispatch.Rank{Phase: int(system.Input), Scene: math.MaxUint64})
}

// syncLocal brings any local game up to date with the simulation, unless either is in the middle of a tick. It returns the game's failure.
func (g *Game) syncLocal() error {
	if g.local == nil && g.runtime.HasLocalHalves {
		g.makeLocal()
	}
	if g.local == nil || g.syncing || g.Err() != nil || !g.runtime.BetweenTicks() || !g.local.runtime.BetweenTicks() {
		return g.Err()
	}
	if link := g.runtime.Link; link.IsOutdated() {
		g.syncing = true // local handlers may call Local
		defer func() { g.syncing = false }()
		g.localTurn(link.SyncScenes)
	}
	return g.Err()
}

// tickWithLocal runs the local game's tick, which has the simulation's inside it.
func (g *Game) tickWithLocal() {
	g.runtime.Bus.ForwardInput(g.local.runtime.Bus)
	g.localTurn(g.local.runTick)
	_ = g.syncLocal() // the simulation's scene changes reach their local halves
}

// advanceInLocalTick lends the simulation its turn in the middle of the local game's tick.
func (g *Game) advanceInLocalTick() {
	if g.endLocalTurn(); g.Err() == nil {
		g.advance()
	}
	if g.beginLocalTurn(); g.Err() == nil {
		g.runtime.Link.SyncEntities()
	}
}

// localTurn calls a function that runs local handlers, while the simulation is frozen. A failure of the local game becomes g's.
func (g *Game) localTurn(f func()) {
	if auditor := g.local.runtime.World.Auditor(); g.runtime.World.Auditor().Enabled() && !auditor.Enabled() {
		auditor.Enable()
	}
	g.beginLocalTurn()
	defer g.endLocalTurn()
	local := g.local.runtime.Dispatcher
	f()
	if failure, failed := local.Err().(*Failure); failed { //nolint:errorlint // a dispatcher's error is the Failure itself
		g.runtime.Dispatcher.Report(failure)
		local.ClearFailure() // so that a restore, which clears g's, is enough
	}
}

// beginLocalTurn freezes the simulation. That refuses structural changes, but cannot stop a write
// through a pointer, so in an audited game, such as those of package gametest, the hash is compared too.
func (g *Game) beginLocalTurn() {
	g.runtime.Link.Protect()
	if g.runtime.World.Auditor().Enabled() {
		g.hashBeforeLocal = g.runtime.Digest()
	}
}

func (g *Game) endLocalTurn() {
	g.runtime.Link.Unprotect(schedule.Protection{})
	if g.runtime.World.Auditor().Enabled() && g.runtime.Digest() != g.hashBeforeLocal {
		g.runtime.Dispatcher.Report(&Failure{Err: fmt.Errorf("a local system wrote a simulated component, resource or scene state: %w", ecs.ErrLocal)})
	}
}
