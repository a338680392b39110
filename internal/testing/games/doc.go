// Package games holds whole games as benchmarks. Each is written as the manual teaches, with no tuning and none
// of the specialist calls, so its frame time is what a user's first version of such a game would get.
//
//	go test ./internal/testing/games -run '^$' -bench 'Games/horde/usual'
//
// Each game plays itself from a fixed seed, in a steady state, at three sizes: tenth, usual and tenfold.
// With -v the benchmark also prints each system's share of the frame.
//
// The test pins each game's hash and picture, so an optimisation of the runtime must keep their bits.
// The hash covers the names of a game's types, scenes and systems, so renaming one changes it.
package games
