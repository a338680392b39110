//go:build !js

package window

// A desktop has no page, and its window gets frames even while it is minimised.

func pageHidden() bool { return false }

func watchPage(func()) (stop func()) { return func() {} }
