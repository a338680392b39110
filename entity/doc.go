// Package entity holds a game's entities, their components and their hierarchy.
//
// A component is any plain value, most often a struct. A [World] comes from a
// game or from a system's context, as does the [Home] in which [Spawn] makes an entity from a [Bundle].
// A system has a shorter form:
//
//	id := system.Spawn(c, mummy{Health: Health{Points: 30}})
//	entity.Get[Health](c.World(), id).Points -= 10
//
// # Values
//
// Slices and maps are copied deeply on the way in, so no two entities share
// one. A pointer, interface, function or channel field is refused, unless it is
// tagged `entity:"shared"` or its type has a method Clone that returns a copy.
// [Value] copies shallowly: change a component through [Get] or [Set].
//
// # Pointers
//
// A pointer from [Get] that is obtained in a handler, or in a loop over a
// cache, is valid until that returns, whatever it spawns, adds or removes.
// Elsewhere it lasts until the next structural change, step or frame.
//
// # Cost
//
// Reaching a component by ID takes a few loads. A system's cache saves those.
package entity
