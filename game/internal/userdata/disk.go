//go:build !js

package userdata

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

// diskFile is the file at this path.
type diskFile string

func locate(gameName, fileName string, _ bool) File {
	dir, err := os.UserConfigDir()
	if err != nil {
		return Unavailable{err}
	}
	return diskFile(filepath.Join(dir, gameName, fileName))
}

func (p diskFile) String() string { return string(p) }

func (p diskFile) Open() (io.ReadCloser, error) { return os.Open(string(p)) }

func (p diskFile) Write(content []byte) error {
	if err := p.makeFolder(); err != nil {
		return err
	}
	return ReplaceFile(string(p), content)
}

func (p diskFile) makeFolder() error { return os.MkdirAll(filepath.Dir(string(p)), 0o700) }

// lockTimeout is how long Lock waits, so that a suspended process cannot stop another from exiting.
const lockTimeout = 5 * time.Second

// Lock keeps other callers, in any process, waiting until unlock is called or this process dies.
// It locks an empty file beside f, because a write replaces f itself. On a file system with no locks it does nothing.
func Lock(f File) (unlock func(), err error) {
	path, onDisk := f.(diskFile)
	if !onDisk {
		return func() {}, nil
	}
	if err := path.makeFolder(); err != nil {
		return nil, err
	}
	dir, name := filepath.Split(string(path))
	lock, err := os.OpenFile(filepath.Join(dir, "."+name+".lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(lockTimeout); !tryLock(lock); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			_ = lock.Close()
			return nil, fmt.Errorf("another process has held %s for %v", lock.Name(), lockTimeout)
		}
	}
	return func() { _ = lock.Close() }, nil
}
