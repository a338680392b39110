package gametest

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/input"
)

// Press holds down one of player 1's actions, or a control such as "Space", from the next tick on.
func Press(t testing.TB, g *game.Game, name string) {
	t.Helper()
	Inject(t, g, input.Injected{Name: name, Value: 1})
}

// Release undoes [Press], from the next tick on.
func Release(t testing.TB, g *game.Game, name string) {
	t.Helper()
	Inject(t, g, input.Injected{Name: name})
}

// Hold presses, runs a number of ticks, and releases. With 0 ticks, the next tick sees both the press and the release.
func Hold(t testing.TB, g *game.Game, name string, ticks int) {
	t.Helper()
	Press(t, g, name)
	Step(t, g, ticks)
	Release(t, g, name)
}

// Inject is [Press] for any player and strength. An unknown name ends the test.
func Inject(t testing.TB, g *game.Game, e input.Injected) {
	t.Helper()
	require(t, g, "", input.Of(g.World()).Inject(g.EventBus(), e))
}

// MoveCursor puts the cursor at a pixel of the logical screen, from the next tick on.
func MoveCursor(t testing.TB, g *game.Game, x, y float32) {
	t.Helper()
	require(t, g, "", eventbus.Post(g.EventBus(), input.CursorMoved{Position: mgl32.Vec2{x, y}}))
}

// Touch puts a finger at a pixel of the logical screen, or moves it there, from the next tick on. Any number names a finger.
func Touch(t testing.TB, g *game.Game, finger int, x, y float32) {
	t.Helper()
	require(t, g, "", eventbus.Post(g.EventBus(), input.InjectedTouch{ID: finger, Position: mgl32.Vec2{x, y}}))
}

// Lift undoes [Touch], from the next tick on.
func Lift(t testing.TB, g *game.Game, finger int) {
	t.Helper()
	require(t, g, "", eventbus.Post(g.EventBus(), input.InjectedTouch{ID: finger, Phase: input.PointerUp}))
}

// Type types text, which arrives with the next tick. It presses no key.
func Type(t testing.TB, g *game.Game, text string) {
	t.Helper()
	require(t, g, "", eventbus.Post(g.EventBus(), input.Typed{Text: text}))
}
