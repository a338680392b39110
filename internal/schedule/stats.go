package schedule

import (
	"cmp"
	"slices"

	"github.com/diorama/diorama/internal/base/meter"
)

// Meter returns the meter that times the systems' handlers, or nil.
func (r *Runtime) Meter() *meter.Meter { return r.meter }

// SetMeter has a meter time the handlers of every system, including those added later. Nil turns timing off.
func (r *Runtime) SetMeter(m *meter.Meter) {
	r.meter = m
	r.eachSystem((*System).syncHandlers)
}

// eachSystem visits the systems that belong to no scene, and then those of each scene,
// including the nameless one that is the context of the scene's Populate function.
func (r *Runtime) eachSystem(visit func(*System)) {
	r.Global.eachSystem(visit)
	for _, s := range r.Scenes.list {
		s.eachSystem(visit)
	}
}

// HandlerGroup is the handlers that one system has in one phase and at one position in its scene's
// run order. It is one row of game.Stats.
type HandlerGroup struct {
	System          *System
	Gauges          []*meter.Gauge // one for each handler, and nil while it is not timed
	Phase, position int
}

// HandlerGroups lists the groups of all systems, in the order in which they run. It leaves out the handlers for
// restores and loads, which are no part of a tick. A system with no other handler gets one empty group.
func (r *Runtime) HandlerGroups() (groups []HandlerGroup) {
	r.sortPendingScenes()
	r.eachSystem(func(sys *System) {
		first := len(groups) // where this system's groups start
		for _, sub := range sys.subs {
			if sub.delivery == Always {
				continue
			}
			i := slices.IndexFunc(groups[first:], func(g HandlerGroup) bool { return g.Phase == sub.phase && g.position == sub.position })
			if i < 0 {
				i = len(groups) - first
				groups = append(groups, HandlerGroup{System: sys, Phase: sub.phase, position: sub.position})
			}
			groups[first+i].Gauges = append(groups[first+i].Gauges, sub.handler.Gauge())
		}
		if len(groups) == first && sys != sys.scene.populateSystem {
			groups = append(groups, HandlerGroup{System: sys, Phase: sys.options.Phase, position: sys.position})
		}
	})
	slices.SortStableFunc(groups, func(a, b HandlerGroup) int {
		return cmp.Or(cmp.Compare(a.Phase, b.Phase), compareScenes(a.System.scene, b.System.scene), cmp.Compare(a.position, b.position))
	})
	return groups
}

// LargestCache returns the number of entities in the system's largest query (system.Cache).
func (sys *System) LargestCache() (entities int) {
	for _, q := range sys.queries {
		entities = max(entities, q.Len())
	}
	return entities
}
