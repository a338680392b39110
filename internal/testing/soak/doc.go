// Package soak holds the tests that need a long run or a crowd: one game for a
// million ticks, whose memory must stay flat, and a thousand games side by side.
// They play one game, which keeps changing all that a game can, through the public API.
package soak
