//go:build !unix && !windows && !js

package userdata

import "os"

// tryLock always succeeds on a system that has no file locks.
func tryLock(*os.File) bool { return true }
