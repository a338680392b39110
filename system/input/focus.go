package input

// FocusChanged is the event that a back end posts when the game's window or page gains or loses the
// keyboard focus, and when it is hidden or shown. A game that pauses when the player leaves waits for !Focused.
//
// Like all input it arrives at the start of a tick, and recordings replay it. A game starts visible
// and not yet focused, and the runtime keeps no record of either, so a restore or a load changes neither.
type FocusChanged struct {
	// Focused is true while keys and gamepads reach the game.
	Focused bool
	// Hidden is true while the window is minimised or the page's tab is in the background. Focused is then false.
	Hidden bool
}
