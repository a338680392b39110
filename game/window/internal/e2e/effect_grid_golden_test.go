package main

import (
	"testing"

	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
)

// This test needs no display, and so no tag.
func TestEveryEffectMatchesTheGoldenPicture(t *testing.T) {
	gametest.Golden(t, must.Get(effectGrid(false)), "testdata/effects.png")
}
