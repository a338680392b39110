package main

import "syscall/js"

// gameInURL returns the game that the page's address names, as in "?game=swarm", or an empty string.
func gameInURL() string {
	location := js.Global().Get("location")
	if location.IsUndefined() { // Node.js has no page
		return ""
	}
	if name := js.Global().Get("URLSearchParams").New(location.Get("search")).Call("get", "game"); !name.IsNull() {
		return name.String()
	}
	return ""
}
