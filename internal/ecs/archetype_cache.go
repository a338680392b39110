package ecs

import (
	"github.com/diorama/diorama/internal/base/ptrmap"
)

// archetypeCache maps archetypes to values that can be computed again. The zero value is empty.
type archetypeCache[V any] struct {
	values      ptrmap.Map[V]
	collections uint64 // how many times the archetype graph had collected its unused archetypes, as of the last put
}

func (c *archetypeCache[V]) get(a *Archetype) *V { return c.values.Get(ptrmap.Key(a)) }

// put adds a value. It first empties the cache if the graph has dropped archetypes since the last put, so that those do not pile up here.
func (c *archetypeCache[V]) put(g *archetypeGraph, a *Archetype, value *V) {
	if c.collections != g.collections {
		*c = archetypeCache[V]{collections: g.collections}
	}
	c.values.Put(ptrmap.Key(a), value)
}
