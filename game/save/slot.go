package save

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/internal/userdata"
	"github.com/diorama/diorama/system/input"
)

// Slot is a save slot: it stores one save. [UserSlot] and [MemorySlot] make one.
type Slot struct{ storage userdata.File }

// UserSlot returns a slot that outlasts the process: the file NAME.save in the game's own folder of
// os.UserConfigDir, or in a browser an item of the site's localStorage. It does no I/O until Save or Load.
//
// Both names take lower-case ASCII letters, digits, "-" and "_", and up to 64 of them, so that two slots
// never share a file on any system. With another name, or nowhere to keep saves, the slot's methods return an error.
// That includes the names of Windows devices: con, prn, aux, nul, com1 to com9 and lpt1 to lpt9.
// Load still opens a save that is already stored under such a name on another system.
func UserSlot(gameName, name string) Slot { return Slot{userdata.Binary(gameName, name, ".save")} }

// MemorySlot returns an empty slot that touches no file, for tests and scripts.
func MemorySlot() Slot { return Slot{new(memoryStorage)} }

// Save is [Write] to the slot. If it fails, the slot keeps the save that it had.
func (s Slot) Save(g *game.Game, opts ...Option) error {
	return withPath("saving", s.String(), encode(g, opts, s.storageOrError().Write))
}

// Load is [Read] from the slot, except that the keys and buttons that players are holding stay held, as with [input.Keep].
// If the slot is empty, the error wraps fs.ErrNotExist.
func (s Slot) Load(g *game.Game, opts ...Option) error {
	if _, err := optionsFor(g, opts); err != nil {
		return err
	}
	file, err := s.storageOrError().Open()
	if err == nil {
		defer file.Close()
		err = input.Keep(g.World(), func() error { return read(file, g, opts, true) })
	}
	return withPath("loading", s.String(), err)
}

// String says where the slot is: for a file, its path.
func (s Slot) String() string { return s.storageOrError().String() }

// storageOrError returns the slot's storage, or for the zero Slot one whose methods fail.
func (s Slot) storageOrError() userdata.File {
	if s.storage == nil {
		return userdata.Unavailable{Err: fmt.Errorf("%w: make a slot with UserSlot or MemorySlot", game.ErrArgument)}
	}
	return s.storage
}

// memoryStorage is the storage of a [MemorySlot]. Its file is nil until the first save.
type memoryStorage struct{ file []byte }

func (*memoryStorage) String() string { return "memory" }

func (m *memoryStorage) Open() (io.ReadCloser, error) {
	if m.file == nil {
		return nil, fs.ErrNotExist
	}
	return io.NopCloser(bytes.NewReader(m.file)), nil
}

func (m *memoryStorage) Write(file []byte) error {
	m.file = bytes.Clone(file)
	return nil
}
