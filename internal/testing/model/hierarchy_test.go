package model_test

import (
	"errors"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// hierarchyFixture is a game whose entities have transforms, with random edits to make to them.
type hierarchyFixture struct {
	trace
	rng
	g   *game.Game
	w   *entity.World
	ids []entity.ID

	rarity                          int // about one entity in this many has unusual components
	usual3d                         bool
	beforePropagate, afterPropagate func() // the edits that a tick makes in its Update and React phases
	inPropagate                     func() // runs in the Propagate phase, just after the built-in systems

	poses   *system.Cache[poseView]
	layers  *system.Cache[layerView]
	globals *system.Cache[globalView]
	seen    map[entity.ID]bits // the last GlobalTransform that Changed yielded for each entity
}

type poseView struct {
	Pose2d []transform.Transform2d `cache:"optional"`
	Pose3d []transform.Transform3d `cache:"optional"`
}

type layerView struct {
	Layer  []transform.DrawLayer
	Ignore []transform.Ignore `cache:"optional"`
}

type globalView struct {
	IDs    []entity.ID
	Global []transform.GlobalTransform `cache:"read"`
}

func nothing() {}

func newHierarchyFixture(random rng) *hierarchyFixture {
	g := game.New(game.Seed(1))
	h := &hierarchyFixture{
		rng: random, g: g, w: g.World(), rarity: pick(random, 2, 10, 1000), usual3d: random.oneIn(2),
		beforePropagate: nothing, afterPropagate: nothing, inPropagate: nothing, seen: map[entity.ID]bits{},
	}
	h.must(errors.Join(
		g.AddScene(scene.New("main")),
		g.AddSystem("main", system.New("edit", func(c *system.Context) error {
			h.poses, h.layers, h.globals = system.NewCache[poseView](c), system.NewCache[layerView](c), system.NewCache[globalView](c)
			system.On(c, func(system.Computation) { h.beforePropagate() })
			system.On(c, func(system.Computation) { h.inPropagate() }, system.In(system.Propagate))
			system.On(c, func(system.Computation) { h.afterPropagate() }, system.In(system.React))
			return nil
		})),
		g.ActivateScene("main")))
	return h
}

func (h *hierarchyFixture) anyID() entity.ID {
	for len(h.ids) > 0 {
		i := h.IntN(len(h.ids))
		if h.w.Alive(h.ids[i]) {
			return h.ids[i]
		}
		h.ids = slices.Delete(h.ids, i, i+1)
	}
	return h.spawn(0)
}

func (h *hierarchyFixture) spawn(parent entity.ID) entity.ID {
	components := []any{entity.ChildOf(parent)}
	switch {
	case h.oneIn(2 * h.rarity):
	case h.usual3d != h.oneIn(h.rarity):
		components = append(components, h.pose3d())
	default:
		components = append(components, h.pose2d())
	}
	if h.oneIn(h.rarity) {
		components = append(components, h.layer())
	}
	if h.oneIn(3 * h.rarity) {
		components = append(components, h.ignore())
	}
	id, err := h.g.Spawn("main", components...)
	h.must(err)
	h.ids = append(h.ids, id)
	return id
}

// treeShape returns the index of the parent of a tree's i-th entity, for i from 1.
type treeShape func(random rng, i int) int

func randomTree(random rng, i int) int { return random.IntN(i) }
func fan(rng, int) int                 { return 0 }
func chain(_ rng, i int) int           { return i - 1 }

// addTree spawns a tree. With childrenFirst, children are created before their parents and then attached.
func (h *hierarchyFixture) addTree(size int, parentOf treeShape, childrenFirst bool) {
	tree := make([]entity.ID, size)
	for i := range tree {
		if i == 0 || childrenFirst {
			tree[i] = h.spawn(0)
		} else {
			tree[i] = h.spawn(tree[parentOf(h.rng, i)])
		}
	}
	if !childrenFirst {
		return
	}
	slices.Reverse(tree)
	for i := size - 1; i > 0; i-- {
		h.must(h.w.SetParent(tree[i], tree[parentOf(h.rng, i)]))
	}
}

func (h *hierarchyFixture) addRandomTree(sizes ...int) {
	h.addTree(pick(h.rng, sizes...), pick[treeShape](h.rng, randomTree, randomTree, fan, chain), h.oneIn(3))
}

// spawnInBulk makes entities with no parent through a Spawner.
func (h *hierarchyFixture) spawnInBulk() {
	home, err := h.g.Home("main")
	h.must(err)
	spawner, err := factories.NewSpawner[factories.Spatial2dBundle](home)
	h.must(err)
	bundles := make([]factories.Spatial2dBundle, pick(h.rng, 1, 3, 20))
	for i := range bundles {
		bundles[i].Transform, bundles[i].Layer = h.pose2d(), h.layer()
	}
	h.ids, err = spawner.SpawnAll(h.ids, bundles)
	h.must(err)
}

// tick runs one tick and checks every pose. With checkChanged it also checks that Changed yields each
// GlobalTransform that changed. Asking that makes propagation record its writes row by row.
func (h *hierarchyFixture) tick(checkChanged bool) {
	h.logf("tick")
	h.must(h.g.Step(1))
	checkPoses(&h.trace, h.w, h.ids)
	if !checkChanged {
		return
	}
	for b := range h.globals.Changed() {
		for i, id := range b.IDs {
			h.seen[id] = bitsOf(b.Global[i])
		}
	}
	for b := range h.globals.Batches() {
		for i, id := range b.IDs {
			if h.seen[id] != bitsOf(b.Global[i]) {
				h.failf("Changed left out the GlobalTransform of %v", id)
			}
		}
	}
}
