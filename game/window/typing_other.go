//go:build !js

package window

// A desktop's input method needs none of the help that typing_js.go gives a browser's.

func pageMissesText() bool { return false }
func beginPageTyping()     {}
func cancelPageTyping()    {}
