package navigation

import (
	"cmp"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/system/internal/once"
	"github.com/diorama/diorama/system/navigation/internal/crowd"
	"github.com/diorama/diorama/transform"
)

// Name is the name of the system.
const Name = "navigation"

// System returns the navigation system, which may be added to any number of scenes. It moves agents
// in the Propagate phase, when velocities and tweens have moved all else, and then emits their events.
func System() system.System { return system.New(Name, setup) }

// minParallelAgents is the number of agents from which a scene gains by using other cores.
const minParallelAgents = 2048

// writableAgents and watchedAgents match the same batches as the cache type agents, in the same order. The first is looped over
// only to mark whole batches of transforms as written, and the second only to learn what the game has written.
type (
	writableAgents struct {
		ID    []entity.ID
		Local []transform.Transform2d
		_     []Agent
	}
	watchedAgents struct {
		ID     []entity.ID
		Agent  []Agent                     `cache:"read"`
		Local  []transform.Transform2d     `cache:"read"`
		Global []transform.GlobalTransform `cache:"read"`
	}
)

// navigator is one scene's system. Only its [state] and the Agent components are in snapshots. All else is a cache.
//
// A tick has these steps:
//
//  1. Bring the grid up to date with the scene's walls (level), and stop if the scene is at rest (state.Calm).
//  2. Validate the agents and sort them into groups by goal (stages.prepare).
//  3. Choose each agent's heading (stages.steer, in parallel).
//  4. Spend the tick's work on path searches and flow fields (plan), whose results agents use from the next tick.
//  5. Move the agents, apart from each other and out of walls (package crowd, in parallel).
//  6. Write the results to the components (stages.finish, in parallel), and emit the events.
type navigator struct {
	c        *system.Context
	agents   *once.Cache[agents]
	writable *system.Cache[writableAgents]
	watched  *system.Cache[watchedAgents]

	stages
	fields   *fieldBuilder
	routes   *routePlanner
	crowd    crowd.Crowd
	newWalls newWalls

	batches    []batch
	used       int // how many of the batches this tick has
	events     []event
	becameCalm bool // this tick was not skipped, and has set state.Calm
	// The stages that run in parallel. They are kept here so that no tick allocates a closure.
	steerBatch, stepPart, finishBatch func(int)
}

func setup(c *system.Context) error {
	c.RefusePhase()
	phase, s := system.In(system.Propagate), system.State[state](c)
	requireComponents(c, phase)
	level := newLevel(c, s)
	n := &navigator{
		c: c, agents: once.NewCache[agents](c), writable: system.NewCache[writableAgents](c), watched: system.NewCache[watchedAgents](c),
		fields: newFieldBuilder(s, level), routes: newRoutePlanner(s, level),
	}
	n.stages = stages{
		world: c.World(), state: s, level: level, groups: &groups{state: s, world: c.World(), level: level, links: map[goal]int32{}, stale: true},
		wayfinder: &wayfinder{state: s, level: level, fields: n.fields, routes: n.routes},
	}
	n.crowd.Walls, n.crowd.NewWalls = &level.walls, &n.newWalls
	n.steerBatch, n.stepPart, n.finishBatch = func(i int) { n.steer(&n.batches[i]) }, n.crowd.Step, func(i int) { n.finish(&n.batches[i]) }

	system.On(c, n.tick, phase)
	// Handlers of the events must see the agents' new GlobalTransforms. Those cannot be propagated
	// inside the handler that wrote the local transforms, so a second handler propagates and emits.
	system.On(c, func(system.Computation) {
		if n.becameCalm {
			n.becameCalm = false
			n.scanAgents() // or the tick's own writes, which changed no value, would keep the next tick from being skipped
		}
		intrinsic.Propagate(c.World())
		n.emitEvents()
	}, phase)
	system.On(c, func(system.Restored) {
		n.groups.stale, n.fields.recent.wanted = true, true
		n.becameCalm, n.events = false, n.events[:0]
	})
	return nil
}

// agentWith is the cache type of the agents that have a C.
type agentWith[C any] struct {
	_ []Agent
	_ []C
}

// requireComponents fails the game for an entity whose components cannot work together.
func requireComponents(c *system.Context, phase system.Option) {
	r := system.NewRequirements(c, phase)
	system.Require[system.Lacking[Agent, transform.Transform2d]](r, "an Agent needs a Transform2d")
	system.Require[agentWith[collision.Body]](r, "an Agent keeps out of walls by itself, and cannot be a collision.Body too")
	system.Require[agentWith[transform.Ignore]](r, "an Agent cannot have a transform.Ignore")
	system.Require[system.Lacking[Terrain, transform.GlobalTransform]](r, "a Terrain needs a Transform2d or a Transform3d")
}

func (n *navigator) tick(e system.Computation) {
	s := n.state
	intrinsic.Propagate(n.world)
	n.agents.Begin(e.Tick)
	count, changed := n.scanAgents()
	if count == 0 && s.Agents == 0 { // the grid can wait until an agent or GridOf needs it
		return
	}
	s.Steps++ // also in a tick that is skipped, since a restored game may not skip the same ones
	s.Extent = n.level.refresh()
	n.wallsChanged = s.syncGrid(&n.level.grid, &n.newWalls)
	if s.Calm && !changed && !n.wallsChanged && count == s.Agents && n.groups.targetsUnchanged() {
		return
	}
	n.delta, n.perSecond, n.wayfinder.tick, s.Agents = e.Delta, 1/e.Delta, s.Steps, count
	if !n.prepareAll(count) {
		return
	}
	n.c.Fail(n.fields.restore())
	n.routes.begin()
	n.run(n.used, n.steerBatch)
	busy, awake := n.plan(), 0
	for i := range n.used {
		busy = busy || n.batches[i].hasOrders
		awake, n.events = awake+n.batches[i].awake, append(n.events, n.batches[i].events...)
	}
	if awake > 0 {
		n.run(n.crowd.Index(), n.stepPart)
		n.crowd.Wake()
		n.finishAll(awake)
	}
	s.Calm = awake == 0 && !busy && len(n.events) == 0
	n.becameCalm = s.Calm
	for i := range n.used {
		n.batches[i].agents, n.batches[i].writable = agents{}, nil // they point into the world's storage
	}
}

// scanAgents counts the agents that this scene moves, and reports whether any may have been written. It adds their radii to the extent.
func (n *navigator) scanAgents() (count int, changed bool) {
	for b := range n.watched.Changed() {
		changed = true
		n.state.Extent.includeAgents(b.Agent)
	}
	for b := range n.watched.Batches() {
		if n.state.Agents == 0 { // a restart has zeroed the extent, and may have left some agents unchanged
			n.state.Extent.includeAgents(b.Agent)
		}
		if !n.agents.AlreadyAdvanced(b.ID) {
			count += len(b.ID)
		}
	}
	return count, changed
}

// prepareAll gives each batch of agents its range of the crowd, and runs the prepare stage on it. It reports false if it has failed the game.
func (n *navigator) prepareAll(count int) bool {
	n.crowd.Reset(count)
	n.groups.begin()
	members, moves := n.crowd.Members, n.crowd.Moves
	n.used = 0
	for agents := range n.agents.All.Batches() {
		if n.agents.AlreadyAdvanced(agents.ID) {
			continue
		}
		grow.To(&n.batches, n.used)
		b, size := &n.batches[n.used], len(agents.ID)
		b.agents, b.members, b.moves, members, moves = agents, members[:size], moves[:size], members[size:], moves[size:]
		n.used++
		if id, err := n.prepare(b); err != nil {
			failEntity(n.c, id, err)
			return false
		}
	}
	n.groups.end()
	return true
}

// plan spends the tick's work on routes and flow fields. It reports whether any needed it.
func (n *navigator) plan() (busy bool) {
	n.routes.sweep()
	for i := range n.used {
		b := &n.batches[i]
		for _, w := range b.newRoutes {
			b.Agent[w.row].Progress.Route = n.routes.add(b.ID[w.row], w.routeQuery)
		}
	}
	searched, searchErr := n.routes.advance(n.level.work)
	built, buildErr := n.fields.advance(n.level.work)
	n.c.Fail(cmp.Or(searchErr, buildErr))
	return searched || built
}

// finishAll writes the crowd's results to the components. If few agents are awake, only the transforms of those that
// moved are marked as written, one by one. If many are, it is cheaper to mark whole batches and write to them in parallel.
func (n *navigator) finishAll(awake int) {
	if awake > len(n.crowd.Members)/8 {
		next := 0
		for b := range n.writable.Batches() {
			if next < n.used && n.batches[next].ID[0] == b.ID[0] {
				n.batches[next].writable = b.Local
				next++
			}
		}
	}
	n.run(n.used, n.finishBatch)
	for i := range n.used {
		b := &n.batches[i]
		for _, row := range b.moved {
			b.Agent[row].Progress.Position.store(entity.Get[transform.Transform2d](n.world, b.ID[row]))
		}
	}
}

// run calls part with each number below parts: on all cores if there are enough agents, and otherwise here.
func (n *navigator) run(parts int, part func(int)) {
	if len(n.crowd.Members) >= minParallelAgents {
		n.c.Parallel(parts, part)
		return
	}
	for i := range parts {
		part(i)
	}
}

// emitEvents emits the tick's events for those entities that are still agents of the scene.
func (n *navigator) emitEvents() {
	for _, e := range n.events {
		switch {
		case !n.watched.Has(e.id):
		case e.lost != 0:
			system.Emit(n.c, Lost{e.id, e.lost})
		case e.status == AtGoal:
			system.Emit(n.c, Arrived{e.id})
		default:
			system.Emit(n.c, Unreachable{e.id})
		}
	}
	n.events = n.events[:0]
}
