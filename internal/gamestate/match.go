package gamestate

// Clock is what a [Driver] and the game's engine tell each other about the passing of time.
type Clock struct {
	// Speed, unless it is 0, takes the place of the engine's own speed and pause.
	Speed float64
	// Frame numbers, from 1, the frame whose ticks are running. It is 0 under Game.Step, which has no clock.
	Frame uint64
}

// Predictor is a [Driver] whose latest ticks ran on predicted input, and may run again with another result.
type Predictor interface {
	Driver
	// AtConfirmed calls f, between ticks, while the game has the state of the last tick that will not run again.
	// The later ticks then run again before any of them is confirmed. If there is no such state yet, f is not called.
	AtConfirmed(f func())
}

// MatchRecorder is a [Watcher] that keeps only the ticks that a [Predictor] confirms.
type MatchRecorder interface {
	Watcher
	// Restart says that the game's present state is confirmed, and need not follow from the ticks before it.
	Restart()
	// Confirm says that the latest run of each tick up to this one is final.
	Confirm(tick uint64)
}
