// Package tiled turns maps from the Tiled editor, in TMX or JSON, into a scene's entities:
//
//	level, err := tiled.Load(assets, "maps/cave.tmx", library)
//	...
//	g.AddScene(scene.New("cave", scene.Populate(level.Populate)))
//
// # Entities
//
// A map becomes a tree: an entity for the map, one for each layer and one for each
// object, with the names that they have in the editor. A tile layer is one
// render.Tilemap. A unit is a pixel, and Y is negated, so what the editor shows at (32, 48) is at (32, -48).
//
// # Classes and properties
//
// An object whose class names a prefab of the library is made from that. A
// property such as Health.points, or just points, sets a field of a component,
// and a reference to an object becomes its entity.ID. All are kept in [Properties].
//
// # Cost
//
// [Load] does all the reading and checking, in time that is linear in the map's
// size, and keeps 3 bytes for a cell. Each spawned copy takes 4 more.
// docs/tiled.md has the limits, and what each feature of the editor becomes.
//
// # Implementation
//
// Package internal/tmx reads the files. The builder (builder.go) then turns the map
// into a list of entity plans (plan.go), which the spawner (spawner.go) follows for each copy.
//
// A product or a quotient that is wrapped in float32() is rounded there on purpose. The conversion stops
// the compiler from fusing it with an addition, so a map has the same coordinates on every processor.
package tiled
