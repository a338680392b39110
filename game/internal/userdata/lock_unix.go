//go:build unix

package userdata

import (
	"errors"
	"os"
	"syscall"
)

// tryLock locks a file until it is closed, unless another holds the lock.
func tryLock(f *os.File) (busy bool) {
	return errors.Is(syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
