// Package bridge gives packages save, script and inspect what they need of a game and no program should use.
package bridge

import (
	"reflect"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/internal/schedule"
)

// Link belongs to one game.
type Link struct {
	Game
	Bus     *named.Bus
	Host    *schedule.Host
	Watcher Watcher // nil unless the game is being recorded or replayed
}

// Of returns the link of a game's world.
func Of(w *entity.World) *Link { return entity.Transient[Link](w) }

// Game is the state of a game, as a file sees it.
type Game interface {
	// Idle returns an error unless the game is between ticks.
	Idle(doing string) error
	// Export writes the state, for a comparison.
	Export(e *binary.Encoder) (*manifest.Game, error)
	// Save is Export for a state that will be loaded. It refuses subscriptions that
	// a load would not make again, except that skipLate lets it leave out those of handlers.
	Save(e *binary.Encoder, skipLate bool) (*manifest.Game, error)
	// Import replaces the game's state, or leaves it as it was. It may rewrite the names in the manifest.
	Import(in *manifest.Game, file *binary.Decoder, changes *schedule.Changes) error
	// Decoder returns one that reads the file as the types that the game knows now. A lenient one drops all others.
	Decoder(file *binary.Decoder, lenient bool) *binary.Decoder
	// GivenTypes lists those of game.Types and AddTypes.
	GivenTypes() []reflect.Type
	// Digest is the game's hash without the posted events.
	Digest() uint64
	// DropCalls forgets the functions given to Do.
	DropCalls()
}

// Watcher is called on each side of every tick. Functions given to Do run after both.
type Watcher interface {
	Before()
	// Delivering is called just before the posted events are delivered.
	Delivering()
	After()
}
