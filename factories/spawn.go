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
	if err := p.usable(home); err != nil {
		return 0, err
	}
	h := (*ecs.Home)(home)
	if len(p.nodes) == 1 && !slices.ContainsFunc(overrides, isOverride) { // all or nothing by itself
		var r ecs.SpawnRequest
		r.Components, r.Overrides = p.nodes[0].components, overrides
		return h.Spawn(&r)
	}
	c, err := p.changesOf(h, overrides)
	if err != nil {
		return 0, err
	}
	if err := p.check(h, &c, ecs.ReservedUUIDs{}); err != nil {
		return 0, err
	}
	hub := h.World().Hub()
	defer hub.Leave(hub.Enter()) // hooks wait for the whole tree
	return p.spawnCopy(h, &c)
}

// SpawnMany makes n copies of the prefab and returns their roots, or makes
// none. If overrides is not nil, it gives those of the i-th copy.
func (p *Prefab) SpawnMany(home *entity.Home, n int, overrides func(i int) []any) ([]entity.ID, error) {
	if err := p.usable(home); err != nil {
		return nil, err
	}
	if most := MaxSpawn / len(p.nodes); n < 0 || n > most {
		return nil, fmt.Errorf("%w: cannot spawn %d copies, only from 0 to %d", ErrPrefab, n, most)
	}
	if n == 0 {
		return nil, nil
	}
	h := (*ecs.Home)(home)
	copies := make([]changes, min(n, 2)) // two that are alike show any clash that more would
	if overrides != nil {
		copies = make([]changes, n)
		for i := range copies {
			var err error
			if copies[i], err = p.changesOf(h, slices.Clone(overrides(i))); err != nil {
				return nil, fmt.Errorf("copy %d: %w", i, err)
			}
		}
	}
	claims := ecs.ReservedUUIDs{}
	for i := range copies {
		if err := p.check(h, &copies[i], claims); err != nil {
			return nil, fmt.Errorf("copy %d: %w", i, err)
		}
	}
	hub := h.World().Hub()
	defer hub.Leave(hub.Enter())
	roots := make([]entity.ID, n)
	for i := range roots {
		var err error
		if roots[i], err = p.spawnCopy(h, &copies[min(i, len(copies)-1)]); err != nil {
			return nil, err
		}
	}
	return roots, nil
}

// changes are the overrides of one copy, by part.
type changes struct {
	root  []any
	parts [][]any // by node; nil if At was not used
}

func isOverride(v any) bool {
	_, ok := v.(Override)
	return ok
}

// changesOf sorts overrides by the part that each is for.
func (p *Prefab) changesOf(h *ecs.Home, overrides []any) (c changes, err error) {
	if !slices.ContainsFunc(overrides, isOverride) {
		return changes{root: overrides}, nil
	}
	c.parts = make([][]any, len(p.nodes))
	for _, o := range overrides {
		at, ok := o.(Override)
		if !ok {
			c.parts[0] = append(c.parts[0], o)
			continue
		}
		i, err := p.find(h, at.name)
		if err != nil {
			return c, err
		}
		c.parts[i] = append(c.parts[i], at.components...)
	}
	return c, nil
}

func (p *Prefab) recipe(r *ecs.SpawnRequest, i int, c *changes) {
	r.Components, r.Linked = p.nodes[i].components, p.nodes[i].linked
	if c.parts != nil {
		r.Overrides = c.parts[i]
	} else if i == 0 {
		r.Overrides = c.root
	}
}

// check finds whatever would refuse a copy. The claims are those of the copies before it.
func (p *Prefab) check(h *ecs.Home, c *changes, claims ecs.ReservedUUIDs) error {
	for i := range p.nodes {
		var r ecs.SpawnRequest
		p.recipe(&r, i, c)
		parent, err := h.Check(&r, claims)
		if err != nil {
			return err
		}
		if i > 0 && parent != 0 {
			return fmt.Errorf("%w: only its root can be given a parent", ErrPrefab)
		}
	}
	return nil
}

// spawnCopy makes one copy that has passed check.
func (p *Prefab) spawnCopy(h *ecs.Home, c *changes) (entity.ID, error) {
	ids := make([]entity.ID, 0, 16)
	for i, n := range p.nodes {
		var r ecs.SpawnRequest
		p.recipe(&r, i, c)
		if i > 0 {
			r.Parent = ids[n.parent]
		}
		id, err := h.Spawn(&r)
		if err != nil {
			return 0, err
		}
		ids = append(ids, id)
	}
	return ids[0], nil
}
