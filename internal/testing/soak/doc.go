// Package soak holds the tests that need a long run or many games. They play one small game that uses
// every built-in system through the public API. It keeps switching, pushing, restarting, adding and
// removing scenes, replaces entities under new names, subscribes and cancels, draws changing text and menus,
// rewinds and reloads. A new feature that holds memory belongs in it.
//
// The tests check that:
//
//   - over a million ticks, and over a shorter run with no restores or loads, the live heap grows by at
//     most 128 KiB after the first fifth, and no goroutine is left. -short cuts both runs;
//   - a leak of two bytes a tick fails that check;
//   - a game that is dropped while its workers and subscribers by name are busy is collected;
//   - each of 1,000 games on goroutines of their own has the hash that its seed gives alone.
//
// BenchmarkGame gives the time and memory that one game takes.
package soak
