// Package manifest is the manifest of a saved game: what a file says, in terms that
// owe nothing to how a running game stores it. docs/format.md describes each field.
//
// Every released format must stay readable, so a tag here never changes its meaning.
package manifest

import "github.com/diorama/diorama/internal/codec/binary"

// MaxList limits each list of a manifest: groups, scenes, systems, types and posted events.
const MaxList = 1 << 16

// Game is the state of a game between ticks.
type Game struct {
	Tick     uint64          `cbor:"tick"`
	TickRate int             `cbor:"rate"`
	World    World           `cbor:"world"`
	Stage    Stage           `cbor:"stage"`
	Posted   []binary.Values `cbor:"posted,omitempty"`
	// Version is the game's own. Format 1 lacks it, which counts as 0.
	Version *int `cbor:"version,omitempty"`
}

// ListsZeros reports whether the file lists the resources and states that are zero, as format 1 does not.
func (g *Game) ListsZeros() bool { return g.Version != nil }

// World is the entities and resources.
type World struct {
	Seed       uint64  `cbor:"seed"`
	LastSerial uint64  `cbor:"serial"`
	Groups     []Group `cbor:"groups,omitempty"`
	// Vacant holds each unused index with its even generation, in the order of reuse.
	Vacant binary.Series `cbor:"vacant"`
	// Children and Parents are pairs of IDs. Siblings are in their order.
	Children      binary.Series   `cbor:"children"`
	Parents       binary.Series   `cbor:"parents"`
	Labels        binary.Values   `cbor:"labels"`
	Salts         binary.Values   `cbor:"salts"`
	Resources     []binary.Values `cbor:"resources,omitempty"`
	ZeroResources []binary.Values `cbor:"zeros,omitempty"`
}

// Group is the entities that have the same components and membership, in the order of iteration.
type Group struct {
	IDs        binary.Series   `cbor:"ids"`
	Serials    binary.Series   `cbor:"serials"` // empty unless they have a transform
	Components []binary.Values `cbor:"components,omitempty"`
	Membership
}

// Membership is where a group's entities belong.
type Membership struct {
	Owner      string   `cbor:"owner,omitempty"`
	Entered    []string `cbor:"entered,omitempty"`
	Registered []Role   `cbor:"registered,omitempty"`
	Excluded   []Role   `cbor:"excluded,omitempty"`
	Linked     bool     `cbor:"linked,omitempty"` // they are or were in a hierarchy
}

// Role names a system of a scene.
type Role struct {
	_             struct{} `cbor:",toarray"`
	Scene, System string
}

// Label is the name and UUID that an entity was given. Those of one name are listed oldest first.
type Label struct {
	ID   uint64
	Name string
	UUID [16]byte
}

// Salt moves on the UUID derived for an ID, because another entity was given it.
type Salt struct{ ID, Salt uint64 }

// Stage is the scenes and the random generator.
type Stage struct {
	Random    [2]uint64 `cbor:"random"`
	Scenes    []Scene   `cbor:"scenes,omitempty"`
	Removed   []string  `cbor:"removed,omitempty"`   // scenes that the game once had
	Installed []string  `cbor:"installed,omitempty"` // systems of the whole game
}

// Scene is the state of one scene.
type Scene struct {
	Name      string          `cbor:"name"`
	Ticks     uint64          `cbor:"ticks,omitempty"`
	Active    bool            `cbor:"active,omitempty"`
	Level     int             `cbor:"level,omitempty"`  // the number of pushes below it
	Pushed    bool            `cbor:"pushed,omitempty"` // its push made the level
	Populated bool            `cbor:"populated,omitempty"`
	Origin    *Origin         `cbor:"origin,omitempty"` // only if it has a Populate, and that ran
	Systems   []System        `cbor:"systems,omitempty"`
	State     []binary.Values `cbor:"state,omitempty"`
	ZeroState []binary.Values `cbor:"zeros,omitempty"`
}

// Origin is what a Populate was given.
type Origin struct {
	Tick   uint64    `cbor:"tick"`
	Random [2]uint64 `cbor:"random"`
	// Only format 1 has the IDs that it made, and says whether it was quiet: made no subscription and no cache.
	IDs   *binary.Series `cbor:"ids,omitempty"`
	Quiet bool           `cbor:"quiet,omitempty"`
}

// Subscribed reports whether the Populate made a subscription or a cache, which only format 1 allows.
func (o *Origin) Subscribed() bool { return o != nil && o.IDs != nil && !o.Quiet }

// System is a system of a scene.
type System struct {
	_        struct{} `cbor:",toarray"`
	Name     string
	Disabled bool
}
