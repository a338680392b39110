package save

import (
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/gamestate"
)

// Errors of this package, for use with errors.Is.
var (
	// ErrUnsavable means that the game has failed, or holds something that a file cannot.
	ErrUnsavable = binary.ErrUnsavable
	// ErrCorrupt means that a file is damaged, or is not ours.
	ErrCorrupt = binary.ErrCorrupt
	// ErrTruncated means that a file ends too soon. It wraps ErrCorrupt.
	ErrTruncated = binary.Corrupt("it is cut short")
	// ErrNewer means that a later version of Diorama, or of the game, wrote the file.
	ErrNewer = binary.ErrNewer
	// ErrMismatch means that a file has types, scenes or systems that the game does not, or the other way round.
	ErrMismatch = binary.ErrMismatch
	// ErrLimit means that a game or a file is past a limit.
	ErrLimit = binary.ErrLimit
)

// MaxSize limits a save before compression, and also the memory that its values take.
const MaxSize = binary.MaxBytes

// Write saves a game, between ticks, with one call of w's Write.
// A game that has failed may be halfway through a tick, so it is refused with
// [ErrUnsavable] unless [EvenIfFailed] is given.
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
	return withPath("saving", path, encode(g, opts, func(file []byte) error { return replaceFile(path, file) }))
}

// saveBuffers are kept from one save to the next, so that a game which saves often does not allocate and clear them each time.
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
	state, err := gamestate.Of(g.World()).Save(&e, o.skipLate)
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
// Like [game.Game.Restore], it clears any failure and publishes system.Restored
// and nothing else. After an error the game is as it was, unless the error is
// the failure of a handler of that event.
func Read(r io.Reader, g *game.Game, opts ...Option) error { return read(r, g, opts, false) }

// read loads a save. If r is a whole file, anything that follows the save is damage.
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
	return gamestate.Of(g.World()).Import(s.Game, s.decoder, &o.migration)
}

// readSave reads the header and the one block of a save, without loading it into a game.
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

// ReadFile is [Read] from a file that holds one save and nothing else.
// If there is no such file, the error wraps fs.ErrNotExist.
func ReadFile(path string, g *game.Game, opts ...Option) error {
	return openAndRead("loading", path, func(r io.Reader) error { return read(r, g, opts, true) })
}

// ReadNote returns the [Note] of a save or a recording. It needs no game.
// It reads a save to its end and no further, and of a recording only the first block.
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

// openAndRead calls use with the open file, and names the file in its error.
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
