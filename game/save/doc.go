// Package save writes a whole game to a file and reads it back, records and
// replays play, and says where two games differ. It needs no code for your types.
//
//	err := save.WriteFile("slot1.sav", g)
//	...
//	g = newGame() // the same scenes and systems, in this process or another
//	err = save.ReadFile("slot1.sav", g)
//
// A loaded game has the same future as the one that was saved. Both calls are
// made between ticks; a handler asks for them through [game.Game.Do].
//
// # What a save does not hold
//
// Scenes, systems and their subscriptions are code, so the loading game must
// have been set up like the saved one. Types are matched by import path and
// name with those that the game has used so far, or was given through [game.Types]
// or [game.Game.AddTypes].
// A file that does not fit is refused, and the game stays as it was.
//
// # Games that change
//
// Fields may be added and reordered. For other changes to types there are [Rename],
// [Move], [Migrate], [Drop] and the tag `save:"OldName"`; for changes to scenes and systems,
// [Updated], [RenameScene], [RenameSystem], [DropScene] and [DropSystem]. Without them, a load
// that would lose data fails. [game.Game.AddUpgrade] gives old saves what a new version has added.
//
// # Recordings
//
// [Record] notes the posted events and the hash of every tick, and [Replay]
// runs them again and stops at the first tick that differs. [Diff] and [Diverge]
// name the entity, component and field.
//
// # Cost
//
// Time and memory grow linearly with the state. A recording hashes the state twice a tick.
package save
