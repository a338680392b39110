// Package platform lets a game's rules control the window or page that shows them: fullscreen, the cursor, and closing.
//
//	platform.WindowOf(c.World()).Fullscreen = true
//
// It does not link Ebitengine. Package game/window applies the [Window] after each frame. With no
// window, as in a test or on a server, the fields simply keep what they are given.
package platform

import "github.com/diorama/diorama/entity"

// Window is what a game asks of its window. Use it only on the game's goroutine.
//
// It is not game state: snapshots, saves, recordings and the hash leave it out, and no load changes it.
// So the simulation must not depend on its fields. Rules that need to know listen for input.WindowChanged.
//
// After each frame, Fullscreen and Cursor are set to what is really the case. The player can change
// both, as with Escape in a browser, and a browser grants either only just after a key, click or tap.
type Window struct {
	// Fullscreen makes the game fill the monitor.
	Fullscreen bool
	// Cursor says whether the mouse's cursor is shown, hidden or captured.
	Cursor CursorMode
	// Unsaved says that closing would lose progress. A browser then asks the player its own question before
	// it leaves the page. A desktop window stays open, and the game gets input.CloseRequested.
	//
	// So that a game which does not answer can still be closed, the window closes at the third request within
	// five seconds, or at the second if no tick has run since the first. A game that has failed closes by itself.
	Unsaved bool
}

// CursorMode is how the mouse's cursor behaves over the game. An unknown mode counts as CursorVisible.
type CursorMode uint8

const (
	// CursorVisible shows the system's cursor.
	CursorVisible CursorMode = iota
	// CursorHidden hides it over the game, for a game that draws its own.
	CursorHidden
	// CursorCaptured hides it and keeps it in the window. The input's cursor stays
	// where it was, and the game gets input.MouseMotion, which no edge of the screen stops.
	CursorCaptured
)

// WindowOf returns a game's window, which its local game shares. The pointer is good for as long as the game.
func WindowOf(w *entity.World) *Window { return entity.Transient[Window](w.Simulation()) }
