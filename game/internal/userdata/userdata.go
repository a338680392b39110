// Package userdata keeps a player's files, for save slots and settings: in the game's folder of
// os.UserConfigDir, or in a browser in the site's localStorage.
package userdata

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"strings"

	"github.com/diorama/diorama/game"
)

// File is one file, which need not exist. String says where it is.
type File interface {
	// Open fails with fs.ErrNotExist if nothing has been written.
	Open() (io.ReadCloser, error)
	// Write replaces the whole file. If it fails or the process dies, the previous content stays.
	Write(content []byte) error
	fmt.Stringer
}

// Binary returns a game's file. It does no I/O. With a bad name, or nowhere to keep files, the file's methods fail.
func Binary(gameName, name, extension string) File { return named(gameName, name, extension, true) }

// Text is [Binary] for UTF-8 content, which a browser keeps readable.
func Text(gameName, name, extension string) File { return named(gameName, name, extension, false) }

func named(gameName, name, extension string, binary bool) File {
	if err := cmp.Or(checkCharacters(gameName), checkCharacters(name)); err != nil {
		return Unavailable{err}
	}
	file := locate(gameName, name+extension, binary)
	if err := cmp.Or(CheckName(gameName), CheckName(name)); err != nil {
		return deviceNameFile{file, err}
	}
	return file
}

// CheckName returns an error unless a name is safe as a file name on every system: it has no
// upper case, which some systems ignore, no dots or separators, and is not a Windows device.
func CheckName(name string) error {
	if isWindowsDevice(name) {
		return fmt.Errorf("%w: %q is the name of a device on Windows", game.ErrArgument, name)
	}
	return checkCharacters(name)
}

func checkCharacters(name string) error {
	if name == "" || len(name) > 64 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return fmt.Errorf(`%w: the name %.80q must be 1 to 64 of a-z, 0-9, "-" and "_"`, game.ErrArgument, name)
	}
	return nil
}

// isWindowsDevice reports whether Windows takes a lower-case name for a device, whatever extension follows it.
func isWindowsDevice(name string) bool {
	if len(name) == 4 && name[3] >= '1' && name[3] <= '9' {
		return name[:3] == "com" || name[:3] == "lpt"
	}
	return name == "con" || name == "prn" || name == "aux" || name == "nul"
}

// deviceNameFile is a file whose path has the name of a Windows device. It refuses to write,
// but opens a save that a released game has already stored there on another system.
type deviceNameFile struct {
	File
	refusal error
}

func (d deviceNameFile) Write([]byte) error { return d.refusal }

func (d deviceNameFile) Open() (io.ReadCloser, error) {
	if runtime.GOOS == "windows" {
		return nil, d.refusal
	}
	file, err := d.File.Open()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, d.refusal
	}
	return file, err
}

// Unavailable is a [File] that fails every operation with Err.
type Unavailable struct{ Err error }

// String stands in for a path.
func (Unavailable) String() string { return "a slot" }

// Open returns Err.
func (u Unavailable) Open() (io.ReadCloser, error) { return nil, u.Err }

// Write returns Err.
func (u Unavailable) Write([]byte) error { return u.Err }
