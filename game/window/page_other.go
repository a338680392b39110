//go:build !js

package window

import "github.com/diorama/diorama/system/input"

// These stand in for page_js.go outside a browser. A desktop window gets frames even while it is minimised.

func pageHidden() bool { return false }

func canGoFullscreen() bool { return true }

func canCaptureCursor() bool { return true }

func watchPage(func(), func([]input.Touch, bool), func() bool) (stop func()) { return func() {} }
