package main

import "syscall/js"

// inURL returns a parameter of the page's address, as in "?game=swarm" or "#join=URL", or an empty string.
// A match's URL belongs in the fragment, which the browser does not send to the page's server.
func inURL(name string) string {
	location := js.Global().Get("location")
	if location.IsUndefined() { // Node.js has no page
		return ""
	}
	for _, part := range []string{"hash", "search"} {
		if text := location.Get(part).String(); text != "" {
			if value := js.Global().Get("URLSearchParams").New(text[1:]).Call("get", name); !value.IsNull() {
				return value.String()
			}
		}
	}
	return ""
}
