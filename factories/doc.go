// Package factories makes entities from bundles, prefabs and typed spawners.
//
// A bundle is a struct of components that stands for them all:
//
//	g.Spawn("desert", factories.Spatial2dBundle{Layer: 2}, Health{30})
//
// A [Prefab] is a tree of entities, defined once and spawned in any game:
//
//	goblin := factories.NewPrefab(transform.Transform2d{}, Health{30}).With(sword)
//	id := c.Must(goblin.Spawn(c.Home(), Health{50}))
//
// A [Spawner] is the fastest way to make many entities of one bundle type. It
// allocates nothing for each, where passing components as arguments does.
package factories
