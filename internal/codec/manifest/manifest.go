// Package manifest declares the table of contents of a saved game: structs with exported fields, which
// game/save writes as CBOR. docs/format.md specifies each key.
//
// A manifest holds the small facts itself, such as the tick and the names of scenes. The bulk of a save lies in the file's
// data, and the manifest only locates it. A [binary.ColumnRef] locates a column: a list of values of one type, such
// as a component. A [binary.SeriesRef] locates a series: a delta-encoded list of integers, such as entity IDs.
// The root is [Game]. The entity store fills in and reads its [World], and the scheduler its [Stage].
//
// # Invariants
//
// A manifest does not depend on how a running game stores its entities. Every released format must stay readable,
// so a CBOR key never changes its meaning. [Label] and [Salt] are saved as columns, so the names of those two
// types and of their fields are in files too. A manifest that was read from a file is unchecked input.
package manifest

import "github.com/diorama/diorama/internal/codec/binary"

// MaxList limits the length of each list of a manifest: groups, scenes, systems, types and posted events.
const MaxList = 1 << 16

// Game is the state of a game between ticks.
type Game struct {
	Tick     uint64             `cbor:"tick"`
	TickRate int                `cbor:"rate"`
	World    World              `cbor:"world"`
	Stage    Stage              `cbor:"stage"`
	Posted   []binary.ColumnRef `cbor:"posted,omitempty"` // the events that wait for the next tick, one column for each
	// Version is the version of the game, not of the format. Only format 1 lacks it, which counts as version 0.
	Version *int `cbor:"version,omitempty"`
}

// ListsZeros reports whether the file has [World.ZeroResources] and [Scene.ZeroState]. Format 1 does not.
func (g *Game) ListsZeros() bool { return g.Version != nil }

// World holds the entities and the resources.
type World struct {
	Seed       uint64  `cbor:"seed"`
	LastSerial uint64  `cbor:"serial"` // the last spawn-order number that was given to an entity
	Groups     []Group `cbor:"groups,omitempty"`
	// Vacant is the free list: an ID for each unused entity index, in the order of reuse. An even generation marks them as dead.
	Vacant binary.SeriesRef `cbor:"vacant"`
	// Children and Parents are parallel lists: the parent of Children[i] is Parents[i]. Siblings are in their order.
	Children binary.SeriesRef `cbor:"children"`
	Parents  binary.SeriesRef `cbor:"parents"`
	Labels   binary.ColumnRef `cbor:"labels"` // a column of [Label]
	Salts    binary.ColumnRef `cbor:"salts"`  // a column of [Salt]
	// Resources has a column of one value for each resource that is not zero. ZeroResources has the others,
	// so that a load can tell a resource that play has set to zero from one that the saved game never had.
	Resources     []binary.ColumnRef `cbor:"resources,omitempty"`
	ZeroResources []binary.ColumnRef `cbor:"zeros,omitempty"`
}

// Group is one archetype: the entities that have the same component types and the same [Membership].
// Its series and columns have one row for each entity, in the order of iteration.
type Group struct {
	IDs        binary.SeriesRef   `cbor:"ids"`
	Serials    binary.SeriesRef   `cbor:"serials"` // spawn-order numbers; empty unless the entities have a transform
	Components []binary.ColumnRef `cbor:"components,omitempty"`
	Membership
}

// Membership says which scenes and systems the entities of a [Group] belong to.
type Membership struct {
	Owner      string        `cbor:"owner,omitempty"`      // the scene that owns them, or empty if the game does
	Entered    []string      `cbor:"entered,omitempty"`    // the scenes that they have been entered in
	Registered []SceneSystem `cbor:"registered,omitempty"` // the systems that they are registered with
	Excluded   []SceneSystem `cbor:"excluded,omitempty"`   // the systems that they are excluded from
	Linked     bool          `cbor:"linked,omitempty"`     // they are, or once were, in a hierarchy
}

// SceneSystem identifies one system of one scene, by their names.
type SceneSystem struct {
	_             struct{} `cbor:",toarray"`
	Scene, System string
}

// Label holds the name and the UUID that were given to an entity. Entities that share a name are listed oldest first.
type Label struct {
	ID   uint64
	Name string
	UUID [16]byte
}

// Salt changes the UUID that is derived from an entity's ID. An entity needs
// one if its derived UUID would otherwise be one that was given to another entity.
type Salt struct{ ID, Salt uint64 }

// Stage holds the scheduler's state: the scenes, and the game's random generator.
type Stage struct {
	Random    [2]uint64 `cbor:"random"`              // the state of a PCG generator
	Scenes    []Scene   `cbor:"scenes,omitempty"`    // in the order in which they were added
	Removed   []string  `cbor:"removed,omitempty"`   // the names of scenes that the game has removed
	Installed []string  `cbor:"installed,omitempty"` // the names of the systems that belong to the whole game
}

// Scene is the state of one scene.
type Scene struct {
	Name      string   `cbor:"name"`
	Ticks     uint64   `cbor:"ticks,omitempty"`
	Active    bool     `cbor:"active,omitempty"`
	Level     int      `cbor:"level,omitempty"`     // its level in the scene stack: the number of pushes below it
	Pushed    bool     `cbor:"pushed,omitempty"`    // it is the scene whose push began that level
	Populated bool     `cbor:"populated,omitempty"` // its Populate function, if it has one, has run
	Origin    *Origin  `cbor:"origin,omitempty"`    // nil unless it has a Populate function that has run
	Systems   []System `cbor:"systems,omitempty"`
	// State has a column of one value for each of the scene's State values that is not zero, and ZeroState
	// has the zero ones. [World.Resources] says why both are stored.
	State     []binary.ColumnRef `cbor:"state,omitempty"`
	ZeroState []binary.ColumnRef `cbor:"zeros,omitempty"`
}

// Origin holds the tick and the random state with which a scene's Populate began, so that a load can repeat that call.
type Origin struct {
	Tick   uint64    `cbor:"tick"`
	Random [2]uint64 `cbor:"random"`
	// IDs and Quiet are only in format 1. IDs lists the entities that Populate
	// spawned, and Quiet says that it made no subscription and no cache.
	IDs   *binary.SeriesRef `cbor:"ids,omitempty"`
	Quiet bool              `cbor:"quiet,omitempty"`
}

// Subscribed reports whether the scene's Populate function made a subscription or a cache, which only format 1 allows.
func (o *Origin) Subscribed() bool { return o != nil && o.IDs != nil && !o.Quiet }

// System is the state of one system of a scene.
type System struct {
	_        struct{} `cbor:",toarray"`
	Name     string
	Disabled bool
}
