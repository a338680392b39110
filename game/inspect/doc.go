// Package inspect serves a web page that shows a running game, and lets you change it.
//
//	inspector, err := inspect.Serve(g)
//	if err != nil {
//		log.Fatal(err)
//	}
//	defer inspector.Close()
//	log.Print(inspector.URL())
//
// The page has the scenes and systems with their times, the entities with their
// components, the events, the current frame, and controls to pause, step and
// change speed. The game may run in a window, under Start, or in a loop around Frame.
//
// # Who can reach it
//
// It listens on 127.0.0.1 alone, and refuses what other web pages send. It has
// no password, so any program on the same machine can use it.
//
// # Cost
//
// Everything that touches the game runs between ticks, through its Do, and the game
// never waits for the network. Systems are timed and events logged only while a
// page is open. The more a response costs the game, the less often a page polls for it.
//
// # Implementation
//
// server.go maps each endpoint to the monitor (the game as a whole), the entity list, the
// entity editor or the frame capturer. They reach the game only through a request (request.go).
package inspect
