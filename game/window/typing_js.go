package window

import "syscall/js"

// In a browser, Ebitengine's input method is a hidden text area. Ebitengine gives that the focus only at the next release of
// a key, a button or a finger, because iOS shows its keyboard only then. These functions deal with the time in between.

// canvasHasFocus reports whether keys go to the game's canvas, and not to the text area or another part of the page.
func canvasHasFocus() bool {
	focused := js.Global().Get("document").Get("activeElement")
	return focused.Truthy() && focused.Get("tagName").String() == "CANVAS"
}

// pageMissesText reports whether typed characters do not reach the input method yet.
func pageMissesText() bool { return canvasHasFocus() }

// beginPageTyping gives the text area the focus at once, since the release that Ebitengine waits for may have passed.
// Do not call it while a pointer is down: the canvas would lose the focus, and Ebitengine would release the mouse button.
func beginPageTyping() {
	if area := js.Global().Get("document").Call("getElementById", "ebitengine-textinput"); area.Truthy() && canvasHasFocus() {
		cancelPageTyping()
		area.Call("focus")
	}
}

// cancelPageTyping ends Ebitengine's wait for a release. That would otherwise show a phone's keyboard after the typing is over.
func cancelPageTyping() {
	for _, name := range [...]string{"_ebitengine_textinput_x", "_ebitengine_textinput_y", "_ebitengine_textinput_ready"} {
		js.Global().Set(name, js.Undefined())
	}
}
