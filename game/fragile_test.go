package game_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
)

type brittle struct{ Broken bool }

func (b brittle) Clone() brittle {
	if b.Broken {
		panic("cannot clone")
	}
	return b
}

func TestAHalfWrittenSnapshotIsRefused(t *testing.T) {
	g := game.New()
	id := must.Get(g.AddEntity(brittle{}))
	s := must.Get(g.Snapshot())
	entity.Get[brittle](g.World(), id).Broken = true
	g.Do(func() { must.OK(t, g.SnapshotInto(s)) })
	if err := g.Step(1); !errors.Is(err, game.ErrPanic) {
		t.Fatalf("got %v", err)
	}
	if err := g.Restore(s); !errors.Is(err, game.ErrArgument) {
		t.Errorf("got %v", err)
	}
}

func TestARestoreDoesNotMendABadOption(t *testing.T) {
	g := game.New(game.TickRate(0))
	if err := g.Restore(must.Get(g.Snapshot())); !errors.Is(err, game.ErrArgument) || g.Step(1) == nil {
		t.Errorf("got %v", err)
	}
}

func TestTypesOfOneNameKeepOneOrder(t *testing.T) {
	one := func() any { type mark struct{}; return mark{} }()
	other := func() any { type mark struct{}; return mark{} }()
	order := func(metFirst any) []entity.ID {
		g, c := desert(t)
		cache, before := system.NewCache[living](c), must.Get(g.Snapshot())
		must.Get(c.Spawn(Health{}, metFirst))
		must.OK(t, g.Restore(before))
		must.Get(c.Spawn(Health{}, one))
		must.Get(c.Spawn(Health{}, other))
		return slices.Collect(cache.IDs())
	}
	if a, b := order(one), order(other); !slices.Equal(a, b) || len(a) != 2 {
		t.Errorf("the order is %v after one history and %v after another", a, b)
	}
}

func TestDoRefusesFunctionsPastItsLimitAndRunsTheRest(t *testing.T) {
	g, ran := game.New(), 0
	start, count := must.Get(g.Snapshot()), func() { ran++ }
	flood := func(n int) error {
		for range n {
			g.Do(count)
		}
		return g.Step(1)
	}
	must.OK(t, flood(game.MaxCalls))
	failsWith(t, flood(game.MaxCalls+3), eventbus.ErrFull, "Do", "1048576", "3 more")
	must.OK(t, g.Restore(start), flood(1))
	gametest.Equal(t, g, "calls", 2*game.MaxCalls+1, ran)
}

type knot struct {
	Strands []knot
	Loops   map[int]knot
	Length  int
}

func TestAValueThatContainsItselfHasAHash(t *testing.T) {
	for name, tie := range map[string]func(k *knot, length int){
		"through a slice, twice": func(k *knot, length int) {
			k.Strands = []knot{2: {Length: length}}
			k.Strands[0].Strands, k.Strands[1].Strands = k.Strands, k.Strands
		},
		"through a map, twice": func(k *knot, length int) {
			k.Loops = map[int]knot{2: {Length: length}}
			k.Loops[0], k.Loops[1] = *k, *k
		},
		"at the end of a long chain": func(k *knot, length int) {
			for range 3000 {
				k.Strands = make([]knot, 1)
				k = &k.Strands[0]
			}
			k.Length = length
		},
	} {
		hash := func(length int) uint64 {
			g := game.New(game.Seed(1))
			tie(entity.Get[knot](g.World(), must.Get(g.AddEntity(knot{}))), length)
			return g.Hash()
		}
		if a, again, b := hash(1), hash(1), hash(2); a != again || a == b {
			t.Errorf("%s: equal values give %x and %x, and another %x", name, a, again, b)
		}
	}
}
