//go:build unix

package userdata

import (
	"errors"
	"os"
	"syscall"
)

// tryLock locks a file until it is closed, and reports false if another caller holds the lock.
// Any other error means a file system with no locks, and counts as success.
func tryLock(f *os.File) bool {
	return !errors.Is(syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
