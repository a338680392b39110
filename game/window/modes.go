package window

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/platform"
	"github.com/diorama/diorama/system/render"
)

// windowModes keeps a game's platform.Window and the real window in step.
type windowModes struct {
	requested *platform.Window
	actual    platform.Window     // as of the last frame; a field of requested that differs from this is a request
	posted    input.WindowChanged // the last that the game was sent
}

var cursorModes = [...]ebiten.CursorModeType{
	platform.CursorVisible:  ebiten.CursorModeVisible,
	platform.CursorHidden:   ebiten.CursorModeHidden,
	platform.CursorCaptured: ebiten.CursorModeCaptured,
}

// apply passes the game's requests to the window, and writes back the modes that the window really has.
func (m *windowModes) apply() {
	want := *m.requested
	if want.Fullscreen != m.actual.Fullscreen && canGoFullscreen() {
		ebiten.SetFullscreen(want.Fullscreen)
	}
	if int(want.Cursor) >= len(cursorModes) {
		want.Cursor = platform.CursorVisible
	}
	if want.Cursor != m.actual.Cursor && (want.Cursor != platform.CursorCaptured || canCaptureCursor()) {
		ebiten.SetCursorMode(cursorModes[want.Cursor])
	}
	if want.Unsaved != m.actual.Unsaved {
		ebiten.SetWindowClosingHandled(want.Unsaved)
	}
	cursor := platform.CursorMode(slices.Index(cursorModes[:], ebiten.CursorMode()))
	m.actual = platform.Window{Fullscreen: ebiten.IsFullscreen(), Cursor: cursor, Unsaved: want.Unsaved}
	*m.requested = m.actual
}

// post tells the game of a change of mode. If the game's queue is full, the next frame tries again.
func (m *windowModes) post(bus *eventbus.Bus) {
	now := input.WindowChanged{Fullscreen: m.actual.Fullscreen, Captured: m.actual.Cursor == platform.CursorCaptured}
	if now != m.posted && eventbus.Post(bus, now) == nil {
		m.posted = now
	}
}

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
