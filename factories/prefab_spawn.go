package factories

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
)

// MaxSpawn is the most entities that one call to [Prefab.SpawnMany] makes.
const MaxSpawn = 100_000_000

// Spawn makes the prefab's entities and returns the root, or makes none. The
// overrides are components that replace or add to the root's, entity.ChildOf
// for the root's parent, and [At] for the other parts.
func (p *Prefab) Spawn(home *entity.Home, overrides ...any) (entity.ID, error) {
	// One spawn is atomic, so a prefab of one entity needs no check first.
	if home != nil && p != nil && len(p.nodes) == 1 && !hasAt(overrides) {
		return (*ecs.Scene)(home).Spawn(&ecs.SpawnRequest{Components: p.nodes[0].components, Overrides: overrides})
	}
	return p.checkAndSpawn(home, overrides)
}

// checkAndSpawn is the general case of Spawn. It checks every node before it spawns any.
func (p *Prefab) checkAndSpawn(home *entity.Home, overrides []any) (entity.ID, error) {
	if err := p.checkUsable(home); err != nil {
		return 0, err
	}
	scene := (*ecs.Scene)(home)
	c, err := p.groupOverrides(scene, overrides)
	if err != nil {
		return 0, err
	}
	if err := p.checkCopy(scene, &c, ecs.ReservedUUIDs{}); err != nil {
		return 0, err
	}
	dispatcher := scene.World().Dispatcher()
	defer dispatcher.Leave(dispatcher.Enter()) // hooks wait for the whole tree
	return p.spawnCopy(scene, &c)
}

// SpawnMany makes n copies of the prefab and returns their roots, or makes
// none. If overrides is not nil, overrides(i) returns the overrides of the i-th copy.
func (p *Prefab) SpawnMany(home *entity.Home, n int, overrides func(i int) []any) ([]entity.ID, error) {
	if err := p.checkUsable(home); err != nil {
		return nil, err
	}
	if most := MaxSpawn / len(p.nodes); n < 0 || n > most {
		return nil, fmt.Errorf("%w: cannot spawn %d copies, only from 0 to %d", ErrPrefab, n, most)
	}
	if n == 0 {
		return nil, nil
	}
	scene := (*ecs.Scene)(home)
	// Without overrides all copies are alike, so checking two finds any repeated UUID.
	copies := make([]copyOverrides, min(n, 2))
	if overrides != nil {
		copies = make([]copyOverrides, n)
		for i := range copies {
			var err error
			if copies[i], err = p.groupOverrides(scene, slices.Clone(overrides(i))); err != nil {
				return nil, fmt.Errorf("copy %d: %w", i, err)
			}
		}
	}
	reserved := ecs.ReservedUUIDs{}
	for i := range copies {
		if err := p.checkCopy(scene, &copies[i], reserved); err != nil {
			return nil, fmt.Errorf("copy %d: %w", i, err)
		}
	}
	dispatcher := scene.World().Dispatcher()
	defer dispatcher.Leave(dispatcher.Enter()) // hooks wait for all the copies
	roots := make([]entity.ID, n)
	for i := range roots {
		var err error
		if roots[i], err = p.spawnCopy(scene, &copies[min(i, len(copies)-1)]); err != nil {
			return nil, err
		}
	}
	return roots, nil
}

// copyOverrides holds the overrides of one copy of a prefab.
type copyOverrides struct {
	root   []any   // the overrides of the root, if At was not used
	byNode [][]any // if At was used, the overrides of each node, the root included; otherwise nil
}

// hasAt reports whether any of the overrides was made by [At].
func hasAt(overrides []any) bool {
	for _, o := range overrides {
		if _, ok := o.(Override); ok {
			return true
		}
	}
	return false
}

// groupOverrides sorts the overrides of one copy by the node that each is for.
func (p *Prefab) groupOverrides(scene *ecs.Scene, overrides []any) (c copyOverrides, err error) {
	if !hasAt(overrides) {
		return copyOverrides{root: overrides}, nil
	}
	c.byNode = make([][]any, len(p.nodes))
	for _, o := range overrides {
		at, ok := o.(Override)
		if !ok {
			c.byNode[0] = append(c.byNode[0], o)
			continue
		}
		i, err := p.findNode(scene, at.name)
		if err != nil {
			return c, err
		}
		c.byNode[i] = append(c.byNode[i], at.components...)
	}
	return c, nil
}

// of returns the overrides of node i.
func (c *copyOverrides) of(i int) []any {
	switch {
	case c.byNode != nil:
		return c.byNode[i]
	case i == 0:
		return c.root
	}
	return nil
}

// checkCopy returns any error that spawning one copy would. Reserved holds the UUIDs of earlier copies, and gains this one's.
func (p *Prefab) checkCopy(scene *ecs.Scene, c *copyOverrides, reserved ecs.ReservedUUIDs) error {
	for i := range p.nodes {
		parent, err := scene.Check(&ecs.SpawnRequest{Components: p.nodes[i].components, Overrides: c.of(i)}, reserved)
		if err != nil {
			return err
		}
		if i > 0 && parent != 0 {
			return fmt.Errorf("%w: only its root can be given a parent", ErrPrefab)
		}
	}
	return nil
}

// spawnCopy makes one copy that has passed checkCopy.
func (p *Prefab) spawnCopy(scene *ecs.Scene, c *copyOverrides) (entity.ID, error) {
	ids := make([]entity.ID, 0, 16)
	for i, n := range p.nodes {
		r := ecs.SpawnRequest{Components: n.components, Overrides: c.of(i), Linked: n.hasChildren}
		if i > 0 {
			r.Parent = ids[n.parent]
		}
		id, err := scene.Spawn(&r)
		if err != nil {
			return 0, err
		}
		ids = append(ids, id)
	}
	return ids[0], nil
}
