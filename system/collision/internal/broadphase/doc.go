// Package broadphase finds which colliders of a scene may touch each other, an area or a path, by their AABBs alone.
//
// An [Index] has a [Collider] for each entity, with its pose and its layers. Each convex part of the collider's shape
// is a [Proxy], whose AABB is an item of a [spatial.Grid]. A whole tile map is one proxy. The index does not keep
// the shapes themselves: its owner does, by the collider's slot, and passes the candidates to the narrow phase.
//
// The index also keeps the set of dirty entities: those whose colliders were added, removed, reshaped or moved since
// [Index.ClearDirty]. Only their contacts need to be found again.
//
// An index is a cache of components, and is in no snapshot. The order of its results depends on its history, which
// differs after a restore, so callers must not let that order affect the simulation.
package broadphase
