package window

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
)

// motionTracker turns the position of a captured cursor, which Ebitengine lets run past the window's edges, into relative motion.
type motionTracker struct {
	tracking bool
	x, y     float64 // in screen pixels, at the last frame

	tick   uint64 // the game's tick when the last motion was posted
	queued int    // how many have been posted at that tick
}

// post sends the motion since the last frame. While no tick runs, as in a pause, all but the first few are dropped.
func (t *motionTracker) post(g *game.Game, display *render.Display, captured bool) {
	x, y := ebiten.CursorPositionF()
	moved := mgl32.Vec2{float32(x - t.x), float32(y - t.y)}
	wasTracking := t.tracking
	t.tracking, t.x, t.y = captured && !math.IsNaN(x+y) && !math.IsInf(x+y, 0), x, y
	if !wasTracking || !t.tracking || moved == (mgl32.Vec2{}) {
		return
	}
	if tick := g.Engine().Tick(); tick != t.tick {
		t.tick, t.queued = tick, 0
	}
	if t.queued++; t.queued <= input.MaxMoves {
		_ = eventbus.Post(g.EventBus(), input.MouseMotion{Delta: display.Logical(moved).Sub(display.Logical(mgl32.Vec2{}))}) // or dropped, if the queue is full
	}
}
