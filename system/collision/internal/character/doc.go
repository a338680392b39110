// Package character is the kinematic character controller. It moves one body for one tick: it follows the floor that
// the body rides, lets fast solids push it, depenetrates it, moves and slides it by its velocity, and detects the ground.
//
// A [Controller] reads no components. It is given the body's shape and its [Request] as plain data, asks
// a [World] for the solids near a box and about other bodies, and leaves its answer in an [Outcome].
//
// # Types
//
// The Controller runs the stages of a move in order. The work is done by five types, each of which uses only those listed before it:
//
//   - solidMotions says how far fast solids have moved, and which of them moved together.
//   - solidQuery answers shape casts and overlap tests. It owns the cache of nearby solids and the filter, and never moves the body.
//   - slider does move and slide, deals with other bodies in the way, and detects the ground.
//   - depenetrator takes the body out of the solids that it overlaps.
//   - pushResolver measures and applies the pushes of fast solids.
//
// The last three move the body by writing to the Controller's Outcome.
//
// # Offsets
//
// The body's hulls are placed once, where the move starts. From then on the body's position is just an offset from that
// start, in the world. Each nearby solid becomes a Minkowski difference with the body, so a sweep is a ray from the offset.
//
// # Tolerance
//
// There is no skin round the body. Instead a path counts as blocked only if it goes deeper into
// a solid than a tolerance, a few roundings of the body's position, and the body then ends flush with the solid.
//
// # Sides
//
// Which side of a solid the body is on is judged by its centre: that of its thickest part.
// However the body is squeezed or pushed out, its centre does not pass through a solid.
//
// # Determinism
//
// A World may list colliders and their parts in any order. Every choice among them breaks its ties by values, never by that order.
package character
