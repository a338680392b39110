//go:build !unix && !windows && !js

package userdata

import "os"

func tryLock(*os.File) (busy bool) { return false }
