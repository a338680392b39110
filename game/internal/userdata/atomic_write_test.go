package userdata

import (
	"errors"
	"os"
	"syscall"
	"testing"
	"time"
)

func TestARenameIsRetriedWhileWindowsHoldsTheFile(t *testing.T) {
	const accessDenied, sharingViolation, diskFull = syscall.Errno(5), syscall.Errno(32), syscall.Errno(112)
	for name, c := range map[string]struct {
		goos            string
		code            syscall.Errno
		failures, tries int
	}{
		"until a scanner lets go": {"windows", sharingViolation, 3, 4},
		"but not for ever":        {"windows", accessDenied, 1000, 12},
		"not for a lasting error": {"windows", diskFull, 3, 1},
		"not on another system":   {"linux", accessDenied, 3, 1},
	} {
		tries, slept := 0, time.Duration(0)
		err := retryWhileLocked(c.goos, func(d time.Duration) { slept += d }, func() error {
			if tries++; tries > c.failures {
				return nil
			}
			return &os.LinkError{Op: "rename", Err: c.code}
		})
		if tries != c.tries || errors.Is(err, c.code) != (c.tries <= c.failures) || slept > 2100*time.Millisecond {
			t.Errorf("%s: %d tries in %v, and then %v", name, tries, slept, err)
		}
	}
}
