// Package game ties a world, a bus, an engine and scenes together.
//
//	g := game.New(game.Scenes(scene.New("desert", scene.Systems(motion.System()))))
//	err := g.Start(ctx) // an error in the set-up is returned here
//
// # Time
//
// [Game.Start] runs by the clock, [Game.Frame] by a clock of the caller's, and
// [Game.Step] by none. Each tick publishes Began, posted events and Computation,
// and applies the scene changes that were asked for. The functions given to [Game.Do] run between ticks.
//
// # Local state
//
// [Game.Local] is a second game for what is one player's own, such as cameras and menus. It is outside snapshots, saves and the hash.
//
// # Failure
//
// A handler's panic, or a system's call to Fail, ends the tick. The game then
// returns that [Failure] until it is restored, and can still be inspected.
//
// # Goroutines
//
// A game belongs to one goroutine at a time. [Game.Stop], [Game.Do], and the
// bus's posted and named events are safe from any. Games share nothing.
package game
