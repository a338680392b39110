package model_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/google/uuid"
	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system"
)

func TestGameAgreesWithNaiveModel(t *testing.T) {
	for _, c := range []struct {
		name       string
		steps      int
		batchSizes []int // how many entities one call may make
	}{
		{"few entities", 150, []int{0, 1, 2, 3}},
		{"across small pages", 50, []int{1, 15, 17, 64, 81}},
		{"across large pages", 12, []int{16, 337, 1361}},
	} {
		t.Run(c.name, func(t *testing.T) {
			proptest.Check(t, func(t *rapid.T) {
				s := newModelledGame(drawRNG(t), c.batchSizes)
				for range c.steps {
					s.step()
					s.report(t)
				}
			})
		})
	}
}

// modelledGame applies each random operation both to a game and to a naive model of it, and checks that they
// agree. The operations run between ticks, in handlers and in hooks.
type modelledGame struct {
	trace
	rng
	g          *game.Game
	w          *entity.World
	batchSizes []int
	twinUUIDs  []uuid.UUID // the UUIDs that this game will give its first entities

	entities     []*modelEntity // oldest first; the dead are dropped between steps
	deadEntities []*modelEntity
	byID         map[entity.ID]*modelEntity
	lastValue    int       // see nextValue
	recent       entity.ID // the latest entity used
	sceneModel
	removals

	budget   int  // the edits that handlers may still make in this step
	depth    int  // how many nested handlers are making edits
	reacting int  // how many of those handlers are hooks, or handle Removed
	ticking  bool // a tick is running, so scene changes wait
	spawning bool // a call is making entities whose IDs the model has yet to learn
	// lostComponent holds the entities that lost a component since deferred changes were last known to be
	// applied. A pointer or a row from before that may refer to the removed value.
	lostComponent map[*modelEntity]bool
}

// editRequest is an event whose handler makes random edits.
type editRequest struct{}

func newModelledGame(random rng, batchSizes []int) *modelledGame {
	g := game.New(game.Seed(random.Uint64()))
	s := &modelledGame{
		rng: random, g: g, w: g.World(), batchSizes: batchSizes,
		byID: map[entity.ID]*modelEntity{}, lostComponent: map[*modelEntity]bool{},
		sceneModel: sceneModel{stack: stack{nil}},
		removals:   removals{announced: map[*modelEntity]bool{}, mayDie: map[*modelEntity]bool{}},
	}
	s.twinUUIDs = uuidsOf(&s.trace, g.Seed())
	bus := g.EventBus()
	eventbus.Subscribe(bus, func(editRequest) { s.handle() })
	eventbus.Subscribe(bus, func(system.Computation) { s.endTick() })
	s.subscribeToLifecycle(nil, "bus")
	if s.subscribedToRemoved = !s.oneIn(3); s.subscribedToRemoved { // removal takes a short cut if nothing listens
		eventbus.Subscribe(bus, s.onRemoved)
	}
	for range 4 {
		s.addScene()
	}
	for range 10 {
		s.addSystem()
	}
	s.spawnAll()
	return s
}

// step runs a tick or makes one edit, and then compares the game with the model.
func (s *modelledGame) step() {
	s.budget = 24
	if s.oneIn(4) {
		s.tick()
	} else {
		s.edit()
	}
	s.applyRequests()
	s.must(s.g.Err())
	s.checkEntities()
	s.checkScenes()
}

// edit performs one random operation. One that is listed twice is twice as likely.
func (s *modelledGame) edit() {
	s.budget--
	pick(s.rng,
		s.spawn, s.spawn, s.spawn, s.spawnPrefab, s.spawnAll, s.remove, s.remove, s.removeMany,
		s.set, s.set, s.setMany, s.insert, s.write, s.unset, s.toggleRepeatedly, s.setParent, s.setParent, s.setParent,
		s.register, s.register, s.deregister, s.enter, s.leave, s.transfer, s.transferRepeatedly,
		s.changeScene, s.changeScene, s.changeScene, s.addScene, s.addSystem, s.enableSystem,
		s.publish, s.publish, s.loop, s.loop, s.parallel,
	)()
}

func (s *modelledGame) publish() { eventbus.Publish(s.g.EventBus(), editRequest{}) }

// handle makes a few edits from inside a handler. It checks that a component pointer and a cache's rows, taken
// before the edits, are still valid after them.
func (s *modelledGame) handle() {
	if s.budget <= 0 {
		return
	}
	s.syncRemovals()
	s.depth++
	m, k := s.anyEntity(), s.IntN(componentCount)
	write := componentTypes[k].get(s.w, m.id)
	sys := s.anySystem()
	before := sys.ids()
	for n := 1 + s.IntN(4); n > 0 && s.budget > 0; n-- {
		s.edit()
		s.checkEntity(s.anyEntity())
	}
	if write != nil && !m.dead && !s.lostComponent[m] {
		m.values[k] = s.nextValue()
		write(m.values[k])
		s.checkEntity(m)
	}
	if after := sys.ids(); !slices.Equal(before, after) {
		s.failf("%s: within a handler the cache went from %v to %v", sys.label, before, after)
	}
	s.depth--
	s.extendMayDie()
}

// react sometimes calls handle from a hook or a handler of Removed. It does nothing while the model is behind
// the game.
func (s *modelledGame) react(event string, id entity.ID) {
	if s.spawning || s.applyingRequests() || s.budget <= 0 || !s.oneIn(3) {
		return
	}
	s.logf("%s(%v) {", event, id)
	s.reacting++
	s.recent = id
	s.handle()
	s.reacting--
	s.logf("}")
}

// nextValue returns a number for a component's value, greater than any before.
func (s *modelledGame) nextValue() int {
	s.lastValue++
	return s.lastValue
}

// anyEntity picks an entity. It is usually alive, and is often the last one used or its parent.
func (s *modelledGame) anyEntity() *modelEntity {
	m := s.byID[s.recent]
	switch roll := s.IntN(12); {
	case roll < 3 && m != nil && !m.dead:
	case roll < 5 && m != nil && m.parent != nil:
		m = m.parent
	case roll == 5 && len(s.deadEntities) > 0:
		return pick(s.rng, s.deadEntities...)
	case len(s.entities) == 0:
		return &modelEntity{id: 1<<32 | 1<<20, dead: true}
	default:
		m = pick(s.rng, s.entities...)
	}
	s.recent = m.id
	return m
}

// expectation says how a call must end: with one of errors or, if there are none, with success.
type expectation struct {
	errors []error
	may    []error // errors that are allowed too, where the model cannot tell
}

func (v *expectation) failsIf(condition bool, err error) {
	if condition {
		v.errors = append(v.errors, err)
	}
}

func (v *expectation) mayFailIf(condition bool, err error) {
	if condition {
		v.may = append(v.may, err)
	}
}

// try makes a call on the game, checks its error, and applies change to the model if it succeeded. A call that
// fails must leave the hash alone. If the call cannot fail the model changes first, since the call may run
// handlers that consult it.
func (s *modelledGame) try(v expectation, call func() error, change func()) {
	allowed := slices.Concat(v.errors, v.may)
	if len(allowed) == 0 {
		change()
		s.must(call())
		return
	}
	before := s.g.Hash()
	err := call()
	s.logf("  = %v", err)
	switch {
	case err == nil && len(v.errors) == 0:
		change()
	case !slices.ContainsFunc(allowed, func(want error) bool { return errors.Is(err, want) }):
		s.failf("got the error %v, want one of %q", err, allowed)
	case s.g.Hash() != before:
		s.failf("a call changed the hash, and failed with: %v", err)
	}
}
