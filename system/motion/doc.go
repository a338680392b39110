// Package motion moves entities by velocity and gravity, and tweens their poses and opacity.
//
// Add [System] to a scene, and give an entity a transform and a [Velocity]:
//
//	g.AddSystem("sea", motion.System())
//	g.Spawn("sea", transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{3, 1}})
//
// [Velocity3d] is the same in space, and an entity with both moves by both.
//
// # Tweens
//
// A tween such as [MoveTo] is a component. Setting it starts from wherever the
// entity is. At the end it removes itself, and [TweenEnded] is emitted in its scene.
//
// # Order
//
// The system runs in the Move phase unless it is added in another, so it sees the
// velocities that the tick's Update phase set. It applies [Gravity], then velocities, then tweens.
// That is semi-implicit Euler integration. Results are the same, bit for bit, on every platform.
//
// # Working with other systems
//
// A system that moves an entity itself marks it [External], and motion then only tweens it.
// A system that needs to know how entities travelled, as collision does, calls [Watch].
package motion
