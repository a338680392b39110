package window

import "syscall/js"

// pageHidden reports whether the browser has put the page in the background, where it gets no frames.
func pageHidden() bool { return js.Global().Get("document").Get("hidden").Bool() }

// watchPage listens for the browser events that Ebitengine does not, until stop is called.
// It calls visibilityChanged on a new goroutine, since an event listener must not block.
func watchPage(visibilityChanged func()) (stop func()) {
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

	// Ebitengine made the canvas as the program started, and gives no access to it.
	if canvas := document.Call("querySelector", `canvas[tabindex="1"]`); canvas.Truthy() {
		// Ebitengine reads the fingers that remain from a touchend event, and would keep a cancelled one for ever.
		listen(canvas, "touchcancel", func(cancel js.Value) {
			end := js.Global().Get("Event").New("touchend")
			end.Set("targetTouches", cancel.Get("targetTouches"))
			canvas.Call("dispatchEvent", end)
		})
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
