//go:build unix

package rollbacktest

import (
	"syscall"
	"time"
)

// cpuTime returns the processor time that the process has used, which other processes do not add to.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
