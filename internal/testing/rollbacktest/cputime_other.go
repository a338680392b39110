//go:build !unix

package rollbacktest

import "time"

var started = time.Now()

// cpuTime returns the time on the clock, since the platform does not report processor time.
func cpuTime() time.Duration { return time.Since(started) }
