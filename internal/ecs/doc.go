// Package ecs stores a game's entities and their components. It is an archetype store in which an
// entity's scenes and systems are part of its archetype. The public packages entity, system, scene and
// factories are typed front ends to it: entity.World is defined as [World], so they convert the pointer.
//
// # Terms
//
//   - A handler is a function of a system that receives an event, such as Update. The dispatcher
//     (package dispatch) calls handlers, and they nest, since a handler can publish an event.
//   - An entity's owner is the scene that it is removed with. If no scene owns it, the game does.
//   - An entity's memberships say which systems process it. It can be entered in a scene, and so be in
//     all of that scene's systems, or be registered with single systems. See [Scene].
//   - A hook is a query's OnEnter or OnLeave function.
//   - A tag records an owner or one membership in an archetype's signature. It is not a component.
//   - A location, or loc, is a page number and a row, packed into 32 bits. See [RowBits].
//   - An archetype is linked if its entities are or were in a parent-child hierarchy.
//   - A derived component is one that the engine computes, namely GlobalTransform. See [Derive].
//   - The epoch is the clock of change detection. See [EpochStep].
//
// # Parts
//
// A [World] owns these parts, and its own methods are the operations that involve several of them.
//
//	entityindex.Index  issues IDs, and maps each to the location of its row
//	hierarchy.Links    parents and children
//	names.Table        names and UUIDs
//	singleton.Store    resources, and transient values
//	Registry           a ComponentInfo for each Go type
//	archetypeGraph     an Archetype for each signature, and the edges between them
//	Storage            the pages of the archetypes, and moves between their rows
//	CommandBuffer      structural changes that wait for the running handler
//	ChangeTracker      what was written, for queries and for transform propagation
//	Scenes             a Scene for each scene, and a SystemMembership for each of its systems
//	queryMatcher       which archetypes each Query has
//	hookQueue          the OnEnter and OnLeave hooks that are due
//	router             for one type of event, the handlers that match each archetype; see Observer
//	spawnPlanner       a spawnPlan for each list of argument types
//	remover            removals that publish entity.Removed or run OnLeave hooks
//	Auditor            in tests, writes that the ChangeTracker was not told of
//
// [World.Save] and [World.Restore] copy the state to and from a [Snapshot].
// [Export] encodes it for a file, and [Import] turns a file into a snapshot.
//
// # Storage
//
// Entities with the same components, owner and memberships share an [Archetype]. Membership is part of
// the signature so that a [Query] is only a list of archetypes, with no test or lookup for each entity,
// and so that starting or pausing a scene only attaches or detaches its handlers, and visits no entity.
//
// An archetype's rows lie in pages of 16, 64, 256 and then 1,024 rows, with a column for each component.
// Pages never move, so growth copies nothing and breaks no pointer. Rows are dense: removing one fills it
// with the archetype's last. Any change of components or memberships moves the row to another archetype.
//
// # Deferral
//
// While a handler runs, no row moves. That keeps pointers and batches valid until the outermost handler
// returns. The dispatcher counts the handlers and loops in progress, and while that count is above zero:
//
//	Spawn              the row is appended, and hidden from queries
//	Remove an entity   its generation advances, and its row stays
//	Add a component    the value is staged outside the pages, where lookups by ID find it
//	Any other move     the destination archetype is recorded; later changes update it, so the row moves once
//
// When the count returns to zero the world flushes: it moves the rows and runs the hooks, until hooks cause
// no more changes. Outside handlers, each change is applied at once and ends with its own flush.
//
// # Invariants
//
//   - Archetypes, and the components within one, are in a canonical order that is computed from hashes of names.
//     The order in which types, scenes and archetypes were first used therefore cannot affect the order
//     of iteration, or the state hash.
//   - A refused operation changes nothing.
//   - Structural changes are refused during Render, while local handlers run, and in parallel loops. A world is used by one
//     goroutine, except that any number may read it during a parallel loop.
//   - Values are cloned on the way in, so no two entities share a slice or a map.
//   - Change tracking may report too much, but never too little.
//   - Every ID and link from a file is checked before the storage sees it; see [SavedEntities].
//
// # Unsafe code
//
// Components are reached through untyped pointers, under the rules of package layout. A caller that passes
// an address must pass the [ComponentInfo] of that same type. The package also relies on the runtime's
// layout of slices and interfaces, and on the reflect.Type of each Go type holding one fixed address
// (see package ptrmap).
//
// # What gets slower
//
//   - Many different sets of components or memberships make many archetypes, so batches shrink.
//   - Each move copies the whole row, so a field suits a flag that flips often better than a component does.
//   - Adding or removing a component of an entity that is in many scenes tests every query of those scenes.
//   - Components with slices or maps are cloned by spawns, and compared by snapshots and restores.
//   - Hooks, or any subscriber to entity.Removed, take removal off its fast path.
package ecs
