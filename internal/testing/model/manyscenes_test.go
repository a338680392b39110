package model_test

import (
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// An archetype with more than 32 memberships is added to caches lazily. These sizes keep entities on both
// sides of that limit.
const (
	sceneCount      = 40
	systemsPerScene = 2
	entityCount     = 2
)

type marker struct{ N int }

// manyScenesMembership is the model of one entity's place in one scene.
type manyScenesMembership struct {
	entered              bool
	registered, excluded [systemsPerScene]bool
}

func (m *manyScenesMembership) admits(sys int) bool {
	return m.registered[sys] || m.entered && !m.excluded[sys]
}

// manyScenesEntity is the model of an entity. Only a marked one fits the caches.
type manyScenesEntity struct {
	id     entity.ID
	marked bool
	scenes [sceneCount]manyScenesMembership
}

// hookCall is one call of a hook. Caches are numbered in the order in which they were made.
type hookCall struct {
	cache int
	id    entity.ID
	in    bool
}

// manyScenesGame is a game whose entities are in many scenes, beside a model of it.
type manyScenesGame struct {
	*game.Game
	trace
	rng
	entities [entityCount]manyScenesEntity
	caches   []*system.Cache[struct{ Mark []marker }]
	calls    []hookCall
}

func newManyScenesGame(random rng) *manyScenesGame {
	g := &manyScenesGame{Game: game.New(), rng: random}
	for s := range sceneCount {
		g.must(g.AddScene(scene.New(strconv.Itoa(s))))
		for sys := range systemsPerScene {
			g.must(g.AddSystem(strconv.Itoa(s), system.New(strconv.Itoa(sys), func(c *system.Context) error {
				n, cache := len(g.caches), system.NewCache[struct{ Mark []marker }](c)
				cache.OnEnter(func(id entity.ID) { g.calls = append(g.calls, hookCall{n, id, true}) })
				cache.OnLeave(func(id entity.ID) { g.calls = append(g.calls, hookCall{n, id, false}) })
				g.caches = append(g.caches, cache)
				return nil
			})))
		}
	}
	for i := range g.entities {
		g.entities[i] = manyScenesEntity{id: must.Get(g.AddEntity(marker{})), marked: true}
	}
	return g
}

func (e *manyScenesEntity) inCache(n int) bool {
	return e.marked && e.scenes[n/systemsPerScene].admits(n%systemsPerScene)
}

// edit makes one random change to an entity, in the game and in the model.
func (g *manyScenesGame) edit(e *manyScenesEntity) {
	s, sys := g.IntN(sceneCount), g.IntN(systemsPerScene)
	m, name, sysName := &e.scenes[s], strconv.Itoa(s), strconv.Itoa(sys)
	switch roll := g.IntN(20); {
	case roll < 7:
		g.must(g.Enter(name, e.id))
		m.entered = true
	case roll < 11 && e.marked && !m.registered[sys]:
		g.must(g.RegisterEntity(name, sysName, e.id))
		m.registered[sys], m.excluded[sys] = true, false
	case roll < 14 && m.admits(sys):
		g.must(g.DeregisterEntity(name, sysName, e.id))
		m.registered[sys], m.excluded[sys] = false, m.entered
	case roll < 19 && *m != manyScenesMembership{}:
		g.must(g.Leave(name, e.id))
		*m = manyScenesMembership{}
	case roll == 19 && e.marked:
		g.must(entity.Remove[marker](g.World(), e.id))
		e.marked = false
	case !e.marked:
		g.must(entity.Set(g.World(), e.id, marker{}))
		e.marked = true
	}
}

// checkHooks expects OnLeave and then OnEnter, each in the order of the caches, for just the caches that differ.
func (g *manyScenesGame) checkHooks(before, after *manyScenesEntity) {
	var want []hookCall
	for _, in := range []bool{false, true} {
		for n := range g.caches {
			if before.inCache(n) != in && after.inCache(n) == in {
				want = append(want, hookCall{n, before.id, in})
			}
		}
	}
	if !slices.Equal(g.calls, want) {
		g.failf("the hooks were %v, not %v", g.calls, want)
	}
	g.calls = nil
}

// checkCache compares a cache with the model. In the middle of the loop it also reads another cache, which may
// make that one add an archetype.
func (g *manyScenesGame) checkCache(n int) {
	var got, want []entity.ID
	for id := range g.caches[n].IDs() {
		got = append(got, id)
		pick(g.rng, g.caches...).Len()
	}
	for _, e := range g.entities {
		if e.inCache(n) {
			want = append(want, e.id)
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) || g.caches[n].Len() != len(want) {
		g.failf("cache %d yields %v and has length %d; want %v", n, got, g.caches[n].Len(), want)
	}
}

func TestEntitiesInManyScenesMatchTheModel(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		g := newManyScenesGame(drawRNG(t))
		var e *manyScenesEntity
		eventbus.Subscribe(g.EventBus(), func(editRequest) {
			for range 1 + g.IntN(6) {
				g.edit(e)
			}
		})
		snapshot, saved, hash := must.Get(g.Snapshot()), g.entities, g.Hash()
		for step := range 250 {
			e = &g.entities[g.IntN(entityCount)]
			before := *e
			switch roll := g.IntN(300); {
			case roll == 0:
				g.must(g.RemoveEntity(e.id))
				*e = manyScenesEntity{id: must.Get(g.AddEntity(marker{})), marked: true}
			case roll < 10:
				snapshot, saved, hash = must.Get(g.Snapshot()), g.entities, g.Hash()
			case roll < 14:
				g.must(g.Restore(snapshot))
				if g.entities = saved; g.Hash() != hash {
					g.failf("the hash differs after a restore")
				}
				before = *e
			case roll < 100:
				eventbus.Publish(g.EventBus(), editRequest{})
			default:
				g.edit(e)
			}
			g.logf("step %d: %v", step, e.id)
			g.checkHooks(&before, e)
			for range pick(g.rng, 0, 0, 0, 1, 3, 20) {
				g.checkCache(g.IntN(len(g.caches)))
			}
			g.report(t)
		}
	})
}
