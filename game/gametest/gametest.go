// Package gametest tests scenes and systems from tables, with no window or clock.
//
//	func TestShip(t *testing.T) {
//		gametest.Run(t, []gametest.Case{{
//			Name: "drifts for a second",
//			Setup: gametest.Scene("space",
//				gametest.System(motion.System()),
//				gametest.Entity("ship", transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{3, 0}})),
//			Ticks: 60,
//			Check: func(t *testing.T, g *game.Game) { gametest.Position2d(t, g, "ship", 3, 0) },
//		}})
//	}
//
// [RunScripts] does the same for a folder of YAML scripts, and [RunSaves] for a folder of old saves.
// [Sync] checks that a game survives rollbacks and loads.
//
// A failure also names any built-in component whose entity is not in the system that acts on it,
// such as a Velocity in a scene with no motion system. That alone never fails a test.
//
// # What every case checks
//
// The seed is fixed, and one frame is drawn after each tick. A case fails if any
// Render handler changes the simulation, or if a component is written through:
//
//   - a pointer from entity.Get, or a batch's slice, that is no longer valid
//   - a cache field tagged read
//   - a slice or map of a copy from entity.Value
//
// Such a write goes unseen only if the same handler has already obtained, for
// writing, the component that is overwritten. These checks hash the state, so a tick takes time in
// proportion to the size of the world: measure speed on a plain game.
package gametest

import (
	"fmt"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/internal/audit"
	"github.com/diorama/diorama/internal/codec/catalog"
)

// Case is a game, a time for which it runs, and what must hold afterwards.
type Case struct {
	Name  string
	Setup func(*game.Game) error       // builds the game; [Scene] makes one
	Ticks int                          // at 60 a second
	Check func(*testing.T, *game.Game) // nil if running without an error is enough
	// Sync runs the case under the sync test, which calls Setup again for each tick. See [Sync].
	Sync bool
}

// Run runs each case as a subtest, on a game from [New].
func Run(t *testing.T, cases []Case) {
	t.Helper()
	if len(cases) == 0 {
		t.Fatal("gametest: no cases")
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Helper()
			g := c.newGame(t)
			c.startSync(t, g)
			Step(t, g, c.Ticks)
			if c.Check != nil {
				c.check(t, g)
				require(t, g, "", audit.Writes(g))
			}
		})
	}
}

func (c *Case) newGame(t *testing.T) *game.Game {
	t.Helper()
	g := New()
	if c.Setup != nil {
		if err := c.Setup(g); err != nil {
			t.Fatalf("setup: %v", err)
		}
	}
	return g
}

func (c *Case) startSync(t *testing.T, g *game.Game) {
	t.Helper()
	switch {
	case c.Sync && c.Setup != nil:
		Sync(t, g, game.Setup(c.Setup))
	case c.Sync:
		Sync(t, g)
	}
}

// New returns a game with the seed 1, unless opts give another, for [Step] to run.
func New(opts ...game.Option) *game.Game {
	g := game.New(append([]game.Option{game.Seed(1)}, opts...)...)
	audit.Enable(g)
	return g
}

// Step runs ticks with a frame after each, and ends the test if the game fails.
// A Check may call it to run the game further.
func Step(t testing.TB, g *game.Game, ticks int) {
	t.Helper()
	require(t, g, "", audit.Step(g, ticks, audit.Render))
}

// require ends the test if err is not nil. The prefix, which may be empty, says what was being done.
func require(t testing.TB, g *game.Game, prefix string, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("tick %d: %s%v", g.Engine().Tick(), prefix, err)
	}
}

// report fails the test with a message, the current tick and any missing systems, and lets the test go on.
func report(t testing.TB, g *game.Game, format string, args ...any) {
	t.Helper()
	message := fmt.Sprintf(format, args...)
	t.Error(fmt.Sprintf("tick %d: ", g.Engine().Tick()) + message + catalog.MissingSystemsOf(g.Stage).ForFailure(message))
}

// check runs the case's Check. If that fails through t alone, and not through a check of this package, it still logs any missing systems.
func (c *Case) check(t *testing.T, g *game.Game) {
	t.Helper()
	t.Cleanup(func() {
		t.Helper()
		if missing := catalog.MissingSystemsOf(g.Stage); t.Failed() && !missing.HasReported() {
			if lines := missing.ForFailure(""); lines != "" {
				t.Log(lines[1:])
			}
		}
	})
	c.Check(t, g)
}
