package window

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/platform"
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
