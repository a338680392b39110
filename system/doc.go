// Package system is how a game's rules are written.
//
// The shortest system is a function over a cache, which is a struct with one
// slice for each component that it needs:
//
//	type spinners struct {
//		Transform []transform.Transform2d
//		Spin      []Spin `cache:"read"`
//	}
//
//	spin := system.Each("spin", func(e system.Computation, s spinners) {
//		for i, spin := range s.Spin {
//			s.Transform[i].Rotate(spin.Speed * e.Delta)
//		}
//	})
//
// # Events
//
// With [New], a system makes its own caches and subscribes with [On] to any
// events: [Computation], [Render] or the game's own. It hears them while its
// scene runs. [OnEntity] subscribes to the events that are aimed at entities with
// certain components, and passes those components to its handler.
//
// # Order
//
// Handlers of one event run by [Phase], then by the order in which scenes and
// systems were added, adjusted by [Before] and [After].
//
// # State
//
// Keep what matters in components, resources and [State], where snapshots see
// it. Anything else that a system keeps, it rebuilds on [Restored], or repairs with the help of [Cache.DiffRestore].
//
// # Cost
//
// A system costs nothing on ticks without an event that it hears, and nothing
// while its scene is inactive. A cache's loop runs at the speed of plain slices.
package system
