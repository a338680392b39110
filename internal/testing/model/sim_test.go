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
		name   string
		steps  int
		crowds []int // how many entities one call may make
	}{
		{"few entities", 150, []int{0, 1, 2, 3}},
		{"across small pages", 50, []int{1, 15, 17, 64, 81}},
		{"across large pages", 12, []int{16, 337, 1361}},
	} {
		t.Run(c.name, func(t *testing.T) {
			proptest.Check(t, func(t *rapid.T) {
				s := newSim(drawDice(t), c.crowds)
				for range c.steps {
					s.step()
					s.report(t)
				}
			})
		})
	}
}

// sim does everything both to a game and to a model of it.
type sim struct {
	record
	dice
	g         *game.Game
	w         *entity.World
	crowds    []int
	twinUUIDs []uuid.UUID

	beings []*being // oldest first; the dead are dropped between steps
	graves []*being
	byID   map[entity.ID]*being
	number int       // of the latest component value
	recent entity.ID // the latest entity used
	stage
	removals

	budget   int  // the edits that handlers may still make in this step
	depth    int  // of handlers that are editing
	reacting int  // how many of them are hooks or hear Removed
	ticking  bool // scene changes wait
	blind    bool // a call is making entities whose IDs the model has yet to learn
	// lost holds the entities that lost a component since the world was last
	// seen settled. Their older pointers and rows need not name the component.
	lost map[*being]bool
}

// poke is an event whose handler edits.
type poke struct{}

func newSim(d dice, crowds []int) *sim {
	g := game.New(game.Seed(d.Uint64()))
	s := &sim{
		dice: d, g: g, w: g.World(), crowds: crowds,
		byID: map[entity.ID]*being{}, lost: map[*being]bool{},
		stage:    stage{stack: stack{nil}},
		removals: removals{announced: map[*being]bool{}, doomed: map[*being]bool{}},
	}
	s.twinUUIDs = uuidsOf(&s.record, g.Seed())
	bus := g.EventBus()
	eventbus.Subscribe(bus, func(poke) { s.handle() })
	eventbus.Subscribe(bus, func(system.Computation) { s.endTick() })
	s.hearLifecycle(nil, "bus")
	if s.listening = !s.oneIn(3); s.listening { // removal takes a short cut if nothing listens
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

func (s *sim) step() {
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

func (s *sim) edit() {
	s.budget--
	pick(s.dice,
		s.spawn, s.spawn, s.spawn, s.spawnPrefab, s.spawnAll, s.remove, s.remove, s.removeMany,
		s.set, s.set, s.setMany, s.insert, s.write, s.unset, s.flicker, s.setParent, s.setParent, s.setParent,
		s.register, s.register, s.deregister, s.enter, s.leave, s.transfer, s.shuttle,
		s.changeScene, s.changeScene, s.changeScene, s.addScene, s.addSystem, s.enableSystem,
		s.publish, s.publish, s.loop, s.loop, s.parallel,
	)()
}

func (s *sim) publish() { eventbus.Publish(s.g.EventBus(), poke{}) }

// handle makes a few edits as a handler, and checks that they move nothing that it holds.
func (s *sim) handle() {
	if s.budget <= 0 {
		return
	}
	s.reap()
	s.depth++
	b, k := s.anyBeing(), s.IntN(kindCount)
	write := kinds[k].get(s.w, b.id)
	sys := s.anySystem()
	before := sys.ids()
	for n := 1 + s.IntN(4); n > 0 && s.budget > 0; n-- {
		s.edit()
		s.checkBeing(s.anyBeing())
	}
	if write != nil && !b.dead && !s.lost[b] {
		b.values[k] = s.fresh()
		write(b.values[k])
		s.checkBeing(b)
	}
	if after := sys.ids(); !slices.Equal(before, after) {
		s.failf("%s: within a handler the cache went from %v to %v", sys.label, before, after)
	}
	s.depth--
	s.spreadDoom()
}

// react is handle for hooks and for Removed, which stay passive while the model lags behind the game.
func (s *sim) react(event string, id entity.ID) {
	if s.blind || s.changing() || s.budget <= 0 || !s.oneIn(3) {
		return
	}
	s.logf("%s(%v) {", event, id)
	s.reacting++
	s.recent = id
	s.handle()
	s.reacting--
	s.logf("}")
}

func (s *sim) fresh() int {
	s.number++
	return s.number
}

// anyBeing is mostly a living entity, and often one near the latest that was used.
func (s *sim) anyBeing() *being {
	b := s.byID[s.recent]
	switch roll := s.IntN(12); {
	case roll < 3 && b != nil && !b.dead:
	case roll < 5 && b != nil && b.parent != nil:
		b = b.parent
	case roll == 5 && len(s.graves) > 0:
		return pick(s.dice, s.graves...)
	case len(s.beings) == 0:
		return &being{id: 1<<32 | 1<<20, dead: true}
	default:
		b = pick(s.dice, s.beings...)
	}
	s.recent = b.id
	return b
}

// verdict says how a call must end: with any one of the errors, or well if there are none.
type verdict struct {
	errors []error
	may    []error // those that the model cannot rule out
}

func (v *verdict) failsIf(condition bool, err error) {
	if condition {
		v.errors = append(v.errors, err)
	}
}

func (v *verdict) mayFailIf(condition bool, err error) {
	if condition {
		v.may = append(v.may, err)
	}
}

// try makes a call, and the model's change if it succeeds. Where that is
// certain the model goes first, since the call may run handlers.
func (s *sim) try(v verdict, call func() error, change func()) {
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
