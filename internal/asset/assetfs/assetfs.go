// Package assetfs finds the file system of a game's assets, and reads files from it within limits.
// It holds no image or font code, so that a headless server can load sounds and prefabs through it.
package assetfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
)

// Source says where a game's assets are, and what happens when one cannot be loaded. Each world has one as a
// transient value, which render.DisplayOf points at the fields Assets and OnAssetError of the display.
// A system that must not import render, such as sound, finds the assets through it.
type Source struct {
	Files   *fs.FS
	OnError *func(error)

	reported map[string]bool // by the error's text

	// What Files pointed at when Generation was last called.
	known        fs.FS
	uncomparable bool // == would panic; finding that out allocates, so it is done once
	generation   int
}

// FS returns the file system that holds the assets, which is the working directory if none is set.
func (s *Source) FS() fs.FS {
	if s.Files == nil || *s.Files == nil {
		return os.DirFS(".")
	}
	return *s.Files
}

// Generation returns a number that changes whenever the game has been given other assets. Whatever keeps loaded files must then forget them.
func (s *Source) Generation() int {
	if s.Files != nil && !s.isKnown(*s.Files) {
		s.known, s.generation = *s.Files, s.generation+1
		s.uncomparable = s.known != nil && !reflect.ValueOf(s.known).Comparable()
	}
	return s.generation
}

// isKnown is ==, and compares a map, such as an fstest.MapFS, by its address. Other values that cannot be compared count as the same.
func (s *Source) isKnown(files fs.FS) bool {
	if !s.uncomparable {
		return s.known == files
	}
	known := reflect.ValueOf(s.known)
	return reflect.TypeOf(files) == known.Type() && (known.Kind() != reflect.Map || known.Pointer() == reflect.ValueOf(files).Pointer())
}

// Tolerate takes the error of a file that could not be loaded, which must name the file. If the game has a function for such
// errors, Tolerate passes each distinct one to it once, and reports true: the caller is to go on with a placeholder.
func (s *Source) Tolerate(err error) bool {
	if s.OnError == nil || *s.OnError == nil {
		return false
	}
	if message := err.Error(); !s.reported[message] {
		if s.reported == nil {
			s.reported = map[string]bool{}
		}
		s.reported[message] = true
		(*s.OnError)(err)
	}
	return true
}

// MaxFileBytes is the limit on the size of a file.
const MaxFileBytes = 256 << 20

// ErrTooLarge is wrapped by the error for a file or an image past a limit.
var ErrTooLarge = errors.New("too large")

// ReadFile returns the bytes of a regular file within [MaxFileBytes]. Its errors leave naming the file to the caller.
func ReadFile(files fs.FS, name string) (data []byte, err error) {
	err = Stream(files, name, func(f io.Reader, size int64) error {
		data = make([]byte, size)
		_, err := io.ReadFull(f, data)
		return err
	})
	return data, err
}

// Stream makes the checks of [ReadFile], opens the file, and passes it to read.
func Stream(files fs.FS, name string, read func(f io.Reader, size int64) error) (err error) {
	defer func() {
		if e, ok := errors.AsType[*fs.PathError](err); ok {
			err = e.Err
		}
	}()
	if !fs.ValidPath(name) {
		return fmt.Errorf("%w: want a relative path with forward slashes that stays inside its folder", fs.ErrInvalid)
	}
	info, err := fs.Stat(files, name)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("not a regular file")
	case info.Size() > MaxFileBytes:
		return fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, MaxFileBytes>>20)
	}
	f, err := files.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	return read(f, info.Size())
}
