// Package collision finds overlaps, answers queries about space, and moves characters among solids.
//
// Add [System] to a scene, and give its entities a transform and a [Collider]:
//
//	g.Spawn("cave", transform.Transform2d{}, collision.Collider{Shape: collision.Circle(8)})
//
// Those that come to overlap get [Entered] and [Exited] events. Tile maps take part
// through their tiles. A scene's colliders meet only each other. Fast ones are
// swept along the paths that velocities and tweens give them, so they miss nothing thin.
//
// # Bodies
//
// Nothing is pushed or stopped, except an entity with a [Body]. That moves by its
// motion.Velocity, slides along solids, stands on floors and rides them.
//
// # Queries
//
// [SpaceOf] returns the scene's [Space], which finds colliders by point, area and
// distance, and casts rays and shapes.
//
// # State
//
// Contacts and bodies are in snapshots, and results are the same, bit for bit, on every platform.
//
// # Cost
//
// A tick's work is proportional to the colliders that moved or changed, and to their
// overlaps, plus a look at each entity that motion moved. It does not allocate once its buffers have grown.
//
// Each scene keeps arrays as long as the highest entity index that it has met. A long moving chain whose links
// all have colliders costs the square of its length beside a body, since each fast link searches the whole way that it has come.
package collision
