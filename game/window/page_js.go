package window

import (
	"syscall/js"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/input"
)

// pageHidden reports whether the browser has put the page in the background, where it gets no frames.
func pageHidden() bool { return js.Global().Get("document").Get("hidden").Bool() }

// canGoFullscreen is false on an iPhone, where Ebitengine would panic, and in an iframe that is not allowed to.
func canGoFullscreen() bool {
	document := js.Global().Get("document")
	return document.Get("fullscreenEnabled").Truthy() || document.Get("webkitFullscreenEnabled").Truthy()
}

// canCaptureCursor is false in a browser with no pointer lock, where Ebitengine would panic.
func canCaptureCursor() bool { return js.Global().Get("document").Get("exitPointerLock").Truthy() }

// watchPage listens for the browser events that Ebitengine ignores, until stop is called.
// It calls visibilityChanged on a new goroutine, since an event listener must not block.
// After each touch event it calls touched with the fingers that are still down.
// While unsaved returns true, the browser asks the player before it leaves the page.
func watchPage(visibilityChanged func(), touched func(down []input.Touch, cancelled bool), unsaved func() bool) (stop func()) {
	var removers []func()
	listen := func(target js.Value, name string, handle func(event js.Value)) {
		listener := js.FuncOf(func(_ js.Value, args []js.Value) any {
			handle(args[0])
			return nil
		})
		target.Call("addEventListener", name, listener)
		removers = append(removers, func() {
			target.Call("removeEventListener", name, listener)
			listener.Release()
		})
	}
	document := js.Global().Get("document")
	listen(document, "visibilitychange", func(js.Value) { go visibilityChanged() })
	listen(js.Global(), "beforeunload", func(event js.Value) {
		if unsaved() {
			event.Call("preventDefault")
		}
	})

	// Ebitengine made the canvas as the program started, and gives no access to it.
	if canvas := document.Call("querySelector", `canvas[tabindex="1"]`); canvas.Truthy() {
		for _, name := range []string{"touchstart", "touchmove", "touchend", "touchcancel"} {
			listen(canvas, name, func(event js.Value) { touched(touchesOf(event), name == "touchcancel") })
		}
		// Without the capture, the canvas misses the release of a button that is dragged out of it.
		listen(canvas, "pointerdown", func(down js.Value) {
			if down.Get("isTrusted").Bool() { // the pointer of an event that a script made does not exist
				canvas.Call("setPointerCapture", down.Get("pointerId"))
			}
		})
	}
	return func() {
		for _, remove := range removers {
			remove()
		}
	}
}

// touchesOf returns the fingers that are on the canvas after a touch event, in the screen's pixels.
func touchesOf(event js.Value) (down []input.Touch) {
	list, density := event.Get("targetTouches"), js.Global().Get("devicePixelRatio").Float()
	for i := range list.Length() {
		t := list.Call("item", i)
		at := mgl32.Vec2{float32(t.Get("clientX").Float() * density), float32(t.Get("clientY").Float() * density)}
		down = append(down, input.Touch{ID: t.Get("identifier").Int(), Position: at})
	}
	return down
}
