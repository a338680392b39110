//go:build !js

package window

import "github.com/diorama/diorama/system/input"

// A desktop has no page, and its window gets frames even while it is minimised.

func pageHidden() bool { return false }

func watchPage(func(), func([]input.Touch)) (stop func()) { return func() {} }
