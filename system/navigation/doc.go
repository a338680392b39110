// Package navigation moves agents round walls to their goals, and keeps them apart.
//
// Add [System] to a scene, and give an entity a transform and an [Agent]:
//
//	c.Spawn(transform.Transform2d{}, navigation.Agent{Speed: 60, Radius: 6, Follow: player})
//
// The scene hears [Arrived], [Unreachable] and [Lost].
//
// # Walls
//
// The walls are the solid tiles of the scene's tile maps, and its solid colliders that have no velocity. The system
// keeps a [Grid] of them, and follows each change. [Terrain] gives the ground a cost, a [Config] tunes the grid,
// and a Grid component replaces its bounds and its cells. The scene does not need the collision system.
//
// # Paths of your own
//
// A [Pathfinder] finds paths and builds flow fields on any Grid, with or without a game. [GridOf] gives it a scene's.
//
// # Cost
//
// An agent walks straight to a goal that it can see. Otherwise many agents with one goal share a flow field,
// and the rest get a path each. Searches are spread over ticks by a count of work, so a game plays the same on any machine.
// A scene whose agents are all at rest costs almost nothing.
package navigation
