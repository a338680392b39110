package save

import (
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/internal/userdata"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/gamestate"
)

// Errors of this package, for use with errors.Is.
var (
	// ErrUnsavable means that the game holds something that cannot be written to a file, such as
	// a function, or that an error has stopped the game, so that [game.Game.Err] is not nil.
	ErrUnsavable = binary.ErrUnsavable
	// ErrCorrupt means that a file is damaged, or is not a Diorama save or recording.
	ErrCorrupt = binary.ErrCorrupt
	// ErrTruncated means that a file ends too soon. It wraps ErrCorrupt.
	ErrTruncated = binary.Corrupt("it is cut short")
	// ErrNewer means that a later version of Diorama, or of the game, wrote the file.
	ErrNewer = binary.ErrNewer
	// ErrMismatch means that a file has types, scenes or systems that the game does not, or the other way round.
	ErrMismatch = binary.ErrMismatch
	// ErrLimit means that a game or a file is too large: it exceeds [MaxSize], has more than 65,536
	// archetypes, scenes, types or posted events, or has types or values that nest too deep.
	ErrLimit = binary.ErrLimit
)

// MaxSize is a limit in bytes (1 GiB) on two things: the size of a save before compression,
// and the memory that a load allocates for the decoded components, resources and events.
const MaxSize = binary.MaxBytes

// Write saves a game, between ticks, with one call of w's Write.
// A game that an error has stopped (see [game.Game.Err]) may be halfway through a tick,
// so it is refused with [ErrUnsavable] unless [EvenIfFailed] is given.
func Write(w io.Writer, g *game.Game, opts ...Option) error {
	return encode(g, opts, func(file []byte) error {
		_, err := w.Write(file)
		return err
	})
}

// WriteFile is [Write] to a path in a folder that exists. Whatever happens, a
// crash and a full disk included, the path holds either the previous save or this one.
// After an error it holds the previous one.
func WriteFile(path string, g *game.Game, opts ...Option) error {
	return withPath("saving", path, encode(g, opts, func(file []byte) error { return userdata.ReplaceFile(path, file) }))
}

// saveBuffers are kept from one save to the next, so that a game which saves often does not allocate and clear them each time.
// data is for the encoded values before compression, and file is for the finished file.
type saveBuffers struct{ data, file []byte }

var bufferPool = sync.Pool{New: func() any { return new(saveBuffers) }}

// encode saves g to memory and calls use with the file, whose bytes are valid only until use returns.
func encode(g *game.Game, opts []Option, use func(file []byte) error) error {
	o, err := optionsFor(g, opts)
	if err != nil {
		return err
	}
	if failure := g.Err(); failure != nil && !o.evenIfFailed {
		return fmt.Errorf("%w: the game has failed; to save it for a bug report, give save.EvenIfFailed: %w", ErrUnsavable, failure)
	}
	b := bufferPool.Get().(*saveBuffers)
	defer bufferPool.Put(b)
	e := binary.Encoder{Data: b.data[:0]}
	state, err := gamestate.Save(gamestate.Of(g.World()), &e, o.skipLateSubscriptions)
	if err != nil {
		return err
	}
	b.data, b.file = e.Data, slices.Grow(b.file[:0], len(e.Data)/2)
	if b.file, err = appendBlock(append(b.file, header(saveFile)...), &blockManifest{Note: o.note, Game: state}, &e); err != nil {
		return err
	}
	return use(b.file)
}

// Read replaces a game's state, between ticks, with the next save in r. It reads
// nothing past the end of that save, so r can be a connection that stays open.
//
// Like [game.Game.Restore], it clears [game.Game.Err] and publishes system.Restored. It publishes no
// events for the entities and components that the load adds or removes. After an error the game
// is as it was, unless the error comes from a handler of system.Restored, which runs after the load.
func Read(r io.Reader, g *game.Game, opts ...Option) error { return read(r, g, opts, false) }

// read loads the next save in r. wholeFile says that r must end where the save does: further bytes give [ErrCorrupt].
func read(r io.Reader, g *game.Game, opts []Option, wholeFile bool) error {
	o, err := optionsFor(g, opts)
	if err != nil {
		return err
	}
	s, err := readSave(r, &o.typeChanges)
	if err == nil && wholeFile {
		err = readEnd(r)
	}
	if err != nil {
		return err
	}
	return gamestate.Import(gamestate.Of(g.World()), s.Game, s.decoder, &o.migration)
}

// readSave reads a save's file header and its one block of compressed state (block.go), without loading it into a game.
func readSave(r io.Reader, changes *binary.TypeChanges) (savedState, error) {
	if _, err := readHeader(r, saveFile); err != nil {
		return savedState{}, err
	}
	b, d, err := readBlock(r, changes)
	if err != nil {
		return savedState{}, err
	}
	if b.Game == nil || b.Steps != nil {
		return savedState{}, binary.Corrupt("it holds no game")
	}
	return savedState{b.Game, d}, nil
}

// ReadFile is [Read] from a file that holds one save. Any bytes after the save give [ErrCorrupt].
// If there is no such file, the error wraps fs.ErrNotExist.
func ReadFile(path string, g *game.Game, opts ...Option) error {
	return openAndRead("loading", path, func(r io.Reader) error { return read(r, g, opts, true) })
}

// ReadNote returns the [Note] of a save or a recording. It needs no game.
// It reads a save to its end and no further, and of a recording only the first block (up to 60 ticks).
func ReadNote(r io.Reader) (string, error) {
	if _, err := readHeader(r, anyFile); err != nil {
		return "", err
	}
	b, _, err := readBlock(r, nil)
	if err != nil {
		return "", err
	}
	return b.Note, nil
}

// openAndRead opens a file, calls use with it, and closes it. An error from use
// is prefixed with doing, a word such as "loading", and the path.
func openAndRead(doing, path string, use func(io.Reader) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return withPath(doing, path, use(f))
}

// withPath turns err, unless it is nil, into one such as "loading slot1.sav: ...".
func withPath(doing, path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %s: %w", doing, path, err)
}
