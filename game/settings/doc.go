// Package settings keeps plain values that outlive saves and updates, such as high scores, volumes and key bindings.
//
//	var best = settings.NewKey("best", 0)
//
//	g := game.New(settings.Open("starfall"))
//	err := best.Set(g.World(), max(score, best.Get(g.World())))
//
// A game without [Open] keeps its settings in memory, which suits tests.
// [KeepBindings] and [KeepVolumes] store what the player changes with no further code.
//
// # Settings are not game state
//
// Snapshots, saves and the hash leave them out, and no load or rewind changes them. Handlers may still read and
// write them: a recording holds all the settings, and a replay uses those in place of the player's and stores nothing.
//
// # The file
//
// It is a JSON object with a member for each key, in UTF-8, or in UTF-16 with a byte order mark. It is read once,
// by Open. A write takes a lock, reads the file again and replaces only the keys that this game has set,
// so two running copies keep each other's keys. A crash leaves the old file or the new one.
//
// A file that is not JSON, or has a value of the wrong type, is copied to settings-damaged-CHECKSUM.json before
// anything replaces it. A file that cannot be read, or is larger than [MaxBytes], is never replaced.
// In each case the fault is reported (see [OnError]), and the game goes on with defaults.
//
// # Cost
//
// [Key.Get] allocates only to copy a value's slices and maps, but decodes it anew if its type has pointers.
// [Key.Set] encodes the value, and never waits for the disk. Another goroutine writes it at once, and then at most four times a second.
package settings
