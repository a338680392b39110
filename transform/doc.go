// Package transform places entities in 2D and 3D, alone or in hierarchies.
//
// An entity's [Transform2d] or [Transform3d] is its pose in its parent's space.
// The zero value is the identity, so name only what differs:
//
//	transform.Transform2d{Position: mgl32.Vec2{100, 0}, Rotation: transform.Degrees(90)}
//
// # Coordinates
//
// X points right, Y up and Z towards the viewer. Angles run anticlockwise, in
// radians unless a name says degrees. A pose scales first, then rotates, then
// moves. A 2D entity faces along its X axis, and a 3D entity against its Z axis.
//
// # World poses
//
// Each entity with a transform also has a [GlobalTransform]: its pose in the
// world, as a full matrix. The game brings that component up to date in the
// Propagate phase, at the end of each tick and before rendering. [Global] gives
// the right answer at any moment in between.
//
// # Hierarchies
//
// 2D and 3D entities mix in one hierarchy, and an entity with no transform
// passes its parent's on. [DrawLayer] adds up from parent to child. [Ignore]
// frees a child from parts of its parent's pose, and [Reparent] gives it a new
// parent without moving it in the world.
//
// # Determinism
//
// Everything here gives the same bits on every platform. Package
// [github.com/diorama/diorama/transform/fmath] lets a game's own
// arithmetic do so too.
package transform
