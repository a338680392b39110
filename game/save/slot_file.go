//go:build !js

package save

import (
	"io"
	"os"
	"path/filepath"
)

// fileStorage keeps a slot's save in the file at this path.
type fileStorage string

// userStorage returns the storage behind [UserSlot] on every platform but the browser.
func userStorage(gameName, name string) slotStorage {
	dir, err := os.UserConfigDir()
	if err != nil {
		return unavailableStorage{err}
	}
	return fileStorage(filepath.Join(dir, gameName, name+".save"))
}

func (p fileStorage) String() string { return string(p) }

func (p fileStorage) open() (io.ReadCloser, error) { return os.Open(string(p)) }

func (p fileStorage) write(file []byte) error {
	if err := os.MkdirAll(filepath.Dir(string(p)), 0o700); err != nil {
		return err
	}
	return replaceFile(string(p), file)
}
