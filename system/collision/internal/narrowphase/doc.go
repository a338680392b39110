// Package narrowphase is the exact geometry of collision detection: overlap, distance, raycasts and
// time of impact between convex shapes with round corners. It reads no components and keeps no state.
//
// A [Primitive] is a shape in its own space. Under a [Pose] it becomes a [Hull] in the world. Two hulls are
// compared through their Minkowski difference, which is another hull, so every test comes down to
// one between a point or a ray and a hull. A [Probe] holds the memory for such comparisons.
// A [Path] is the rigid motion of one tick, for continuous collision detection.
//
// It works in float64, so that differences of float32 coordinates are exact however far they are from
// the origin. Every product is converted before it is added, which forbids a fused multiply-add,
// so results are the same on every platform.
package narrowphase

// MaxCoordinate is the farthest that a shape may reach from the origin, along either axis.
const MaxCoordinate = 1e15

// Epsilon32 is the share of a coordinate by which rounding to float32 may leave two flush shapes apart, or in each other.
const Epsilon32 = 0x1p-22

// epsilon64 is the share of a length that rounding in float64 may account for.
const epsilon64 = 1e-12
