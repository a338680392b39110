// Package rollback puts a game online for two to eight players. Every peer runs the whole simulation, and only
// the players' input crosses the network, so the game registers no types and writes no serialisation.
//
//	m, err := rollback.Host(g, rollback.Players(2)) // and give m.URL() to the other player
//	m, err := rollback.Join(g, url)
//
// Then run the game as usual, with window.Run, Start or Step. Neither call waits for the network, so a menu
// can make them through Game.Do. [HostOnRelay] is Host for a browser, or for a player whom others cannot reach.
//
// # Prediction and rollback
//
// A tick does not wait for the other players' input. It predicts that nothing has changed. When that proves wrong, the
// match restores a snapshot and runs the ticks again, before the next frame. A tick is confirmed once it has run
// with every player's real input. A peer that is [MaxPrediction] ticks past its confirmed tick stalls.
//
// A player who joins or rejoins gets a save of a confirmed tick from another peer, and catches up from there.
//
// # What a match forbids
//
// Only input may change the simulation. While a match lasts:
//
//   - Between ticks, and so in a function given to Game.Do, these return [ErrInMatch]: restores, loads, spawns and
//     other structural changes, scene changes, and posting an event to the simulation's bus. Send a command
//     with input.Send instead. Device events can still be posted, since they go to the local game.
//   - A value that is written between ticks is either put back by the next rollback, or reported as a [Desync].
//   - The engine's Pause, Nudge and SetSpeed have no effect until the match ends. To pause for everybody,
//     have a player's input push a scene.
//
// A system that fails or panics on predicted input does not fail the game. Its tick is undone and waits for the
// real input, and the failure counts only if it happens again.
//
// # The end of a match
//
// A refusal, a lost connection or a desync fails the game, so that window.Run or Start returns the error.
// With [KeepRunning], and after [Match.Close], the game plays on alone from the state that it has reached.
//
// # Cost
//
// Each tick costs a snapshot, and a rollback costs a restore and the ticks that it runs again. A match holds one
// snapshot for each unconfirmed tick, and one for each hash of the last four seconds; see [CheckEvery].
package rollback
