package save

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"strings"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/input"
)

// Slot is a save slot: it stores one save. [UserSlot] and [MemorySlot] make one.
type Slot struct{ storage slotStorage }

// slotStorage is where a Slot keeps its one file: on disk, in a browser, or in memory. A write that fails leaves the previous file.
type slotStorage interface {
	open() (io.ReadCloser, error)
	write(file []byte) error
	fmt.Stringer
}

// UserSlot returns a slot that outlasts the process: the file NAME.save in the game's own folder of
// os.UserConfigDir, or in a browser an item of the site's localStorage. It does no I/O until Save or Load.
//
// Both names take lower-case ASCII letters, digits, "-" and "_", and up to 64 of them, so that two slots
// never share a file on any system. With another name, or nowhere to keep saves, the slot's methods return an error.
// That includes the names of Windows devices: con, prn, aux, nul, com1 to com9 and lpt1 to lpt9.
// Load still opens a save that is already stored under such a name on another system.
func UserSlot(gameName, name string) Slot {
	storage := userStorage(gameName, name)
	for _, element := range []string{gameName, name} {
		if element == "" || len(element) > 64 || strings.Trim(element, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
			return Slot{unavailableStorage{fmt.Errorf(`%w: the name %.80q must be 1 to 64 of a-z, 0-9, "-" and "_"`, game.ErrArgument, element)}}
		}
		if isWindowsDevice(element) {
			storage = deviceNameStorage{storage, fmt.Errorf("%w: %q is the name of a device on Windows", game.ErrArgument, element)}
		}
	}
	return Slot{storage}
}

// isWindowsDevice reports whether Windows takes a lower-case name for a device, whatever extension follows it.
func isWindowsDevice(name string) bool {
	if len(name) == 4 && name[3] >= '1' && name[3] <= '9' {
		return name[:3] == "com" || name[:3] == "lpt"
	}
	return name == "con" || name == "prn" || name == "aux" || name == "nul"
}

// MemorySlot returns an empty slot that touches no file, for tests and scripts.
func MemorySlot() Slot { return Slot{new(memoryStorage)} }

// Save is [Write] to the slot. If it fails, the slot keeps the save that it had.
func (s Slot) Save(g *game.Game, opts ...Option) error {
	return withPath("saving", s.String(), encode(g, opts, s.storageOrError().write))
}

// Load is [Read] from the slot, except that the keys and buttons that players are holding stay held, as with [input.Keep].
// If the slot is empty, the error wraps fs.ErrNotExist.
func (s Slot) Load(g *game.Game, opts ...Option) error {
	if _, err := optionsFor(g, opts); err != nil {
		return err
	}
	file, err := s.storageOrError().open()
	if err == nil {
		defer file.Close()
		err = input.Keep(g.World(), func() error { return read(file, g, opts, true) })
	}
	return withPath("loading", s.String(), err)
}

// String says where the slot is: for a file, its path.
func (s Slot) String() string { return s.storageOrError().String() }

// storageOrError returns the slot's storage, or for the zero Slot one whose methods fail.
func (s Slot) storageOrError() slotStorage {
	if s.storage == nil {
		return unavailableStorage{fmt.Errorf("%w: make a slot with UserSlot or MemorySlot", game.ErrArgument)}
	}
	return s.storage
}

// memoryStorage is the storage of a [MemorySlot]. Its file is nil until the first save.
type memoryStorage struct{ file []byte }

func (*memoryStorage) String() string { return "memory" }

func (m *memoryStorage) open() (io.ReadCloser, error) {
	if m.file == nil {
		return nil, fs.ErrNotExist
	}
	return io.NopCloser(bytes.NewReader(m.file)), nil
}

func (m *memoryStorage) write(file []byte) error {
	m.file = bytes.Clone(file)
	return nil
}

// deviceNameStorage wraps the storage of a slot whose path has the name of a Windows device. It refuses to write,
// but opens a save that a released game has already stored there on another system.
type deviceNameStorage struct {
	slotStorage
	refusal error
}

func (d deviceNameStorage) write([]byte) error { return d.refusal }

func (d deviceNameStorage) open() (io.ReadCloser, error) {
	if runtime.GOOS == "windows" {
		return nil, d.refusal
	}
	file, err := d.slotStorage.open()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, d.refusal
	}
	return file, err
}

// unavailableStorage fails every operation. UserSlot returns no error, so a bad slot reports its fault when it is used.
type unavailableStorage struct{ err error }

func (unavailableStorage) String() string                 { return "a slot" }
func (n unavailableStorage) open() (io.ReadCloser, error) { return nil, n.err }
func (n unavailableStorage) write([]byte) error           { return n.err }
