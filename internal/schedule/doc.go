// Package schedule runs a game's scenes and systems. It decides which event handlers are attached
// and in what order, applies scene changes, and copies all of that into snapshots and save files.
// The public packages system, scene and game are thin layers over it.
//
// # Types
//
// A [Runtime] belongs to one game. It holds the world, the bus, the random generator and these parts:
//
//   - [SceneSet] adds, finds and removes scenes. scene.Stage is defined as this type.
//   - [Scene] is one added scene, with its systems, their order and its state.
//   - [System] is one system in one scene, with its subscriptions and queries. system.Context is defined as this type.
//   - [SceneStack] says which scenes are running and which are paused under a pushed scene.
//   - [ChangeQueue] checks requests to activate, stop, restart or remove scenes or to transfer entities, and applies them.
//   - [Definitions] keeps the code of scenes and systems by name, so that a load can add removed ones again.
//   - [Link] joins the runtime to a second one that holds the game's local state, if it has any.
//
// An installed system is one that was added to the game rather than to a scene. [Runtime.Global] holds those.
// A query is the ecs.Query behind a system.Cache. Error messages say "cache", which is the word that users know.
// Setup is the function that a system runs when it is added. Populate is the function that spawns a scene's entities.
// Startup is all that a game does before its first tick, save or load. The manual and error messages call it the set-up.
//
// A [Snapshot] is a copy of a Runtime's state in memory. A [LoadPlan] turns a save file into a Snapshot.
//
// # Invariants
//
// While a handler runs, no entity moves to another archetype and no scene changes its status. A requested change waits
// until the outermost handler returns or, during a tick, until the tick ends.
//
// A handler is attached to the dispatcher exactly while it should receive events, so delivering an event
// tests no scene's status, and an inactive scene costs nothing. Changing a scene's status touches only its
// handlers, never its entities: membership is part of an entity's archetype, which package ecs keeps.
//
// The handlers of an event run by phase, then in the order in which their scenes were added, then by
// their position within the scene. Positions follow the order of addition, adjusted by Before and After.
//
// If a system's Setup, a scene's Populate or the addition of a scene returns an error, it is
// partly rolled back. Scene.runWithRollback lists what is undone and what is not.
//
// # Adding state
//
// New state must be copied and restored (snapshot.go), hashed (hash.go), written to files (export.go)
// and read back (loadplan.go). A new operation also belongs in internal/testing/model.
package schedule
