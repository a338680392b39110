package window

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"log"
	"sync/atomic"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/base/audioout"
	"github.com/diorama/diorama/internal/base/option"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/platform"
	"github.com/diorama/diorama/system/render"
)

// Errors of [Run], for use with errors.Is.
var (
	// ErrNoDisplay means that there is no desktop on which to open a window.
	ErrNoDisplay = errors.New("there is no display to open a window on")
	// ErrReopened means that the process has already opened a window.
	ErrReopened = errors.New("a process can open only one window, once")
)

// windowOpened is set by the first Run that opens a window. Ebitengine cannot run twice in a process.
var windowOpened atomic.Bool

// Available reports whether there is a display to open a window on. Call it from the main goroutine.
func Available() bool { return ebiten.Monitor() != nil }

// Run opens a window and plays the game in it in real time, with a Frame for
// each refresh of the monitor. Call it once, from the main goroutine.
//
// A browser gives a hidden page no frames. As the page is hidden, Run pauses the
// sound and runs one more tick, in which the game receives [input.FocusChanged].
//
// The game controls fullscreen, the cursor and closing through its [platform.Window].
// Before Run returns, it waits for the game's settings to be stored.
//
// It returns nil when the window is closed, or after the frame in which the
// game's Stop is called. Otherwise it returns the game's failure, the error of
// a frame that cannot be drawn, or the reason why no window can be opened.
// A missing or damaged asset is logged and replaced: see [render.Display.OnAssetError].
func Run(g *game.Game, opts ...Option) error {
	if g == nil {
		return fmt.Errorf("window: %w: the game is nil", game.ErrArgument)
	}
	c := option.Apply(config{title: "Diorama"}, opts)
	if s := c.size; s != nil && (min(s.X, s.Y) < 1 || max(s.X, s.Y) > MaxSize) {
		return fmt.Errorf("window: %w: the size is %d by %d, and each must be from 1 to %d", game.ErrArgument, s.X, s.Y, MaxSize)
	}
	if err := g.Step(0); err != nil || g.TakeStop() { // a game that has failed or been stopped opens no window
		return err
	}
	if windowOpened.Load() {
		return fmt.Errorf("window: %w", ErrReopened)
	}
	if !Available() {
		return fmt.Errorf("window: %w (on Linux it takes X11 or XWayland, and DISPLAY; the game's Start runs without one)", ErrNoDisplay)
	}
	windowOpened.Store(true)

	l := &gameLoop{game: g, display: render.DisplayOf(g.World()), audio: audioOutput{source: entity.Transient[audioout.Source](g.World())}}
	if l.display.OnAssetError == nil {
		l.display.OnAssetError = func(err error) { log.Print(err) }
		defer func() { l.display.OnAssetError = nil }()
	}
	l.modes.requested = platform.WindowOf(g.World())
	l.renderer = newGPURenderer(l.display.OnAssetError)
	touched := func([]input.Touch, bool) {}
	if !c.ignoreInput {
		l.input = newInputPoller(g, l.display)
		touched = l.input.touches.update
	}
	stopWatching := watchPage(l.visibilityChanged, touched, l.asksBeforeClosing)
	err := l.run(c)
	stopWatching()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.audio.close()
	if l.input != nil {
		err = cmp.Or(err, l.input.feed.Close())
	}
	err = cmp.Or(err, g.Step(0)) // Step(0) runs the functions still queued by the game's Do
	if gamestate.Of(g.World()).Settings.Flush() != nil {
		err = cmp.Or(err, g.Step(0)) // the report of that failure
	}
	return err
}

// MaxSize is the greatest width or height that [Size] takes.
const MaxSize = 8192

// config holds the options given to [Run].
type config struct {
	title       string
	size        *image.Point // nil for the default
	fullscreen  bool
	ignoreInput bool
}

// Option configures a window. A browser's page decides its title and size for itself.
type Option func(*config)

// Title sets the window's title. The default is "Diorama".
func Title(title string) Option { return func(c *config) { c.title = title } }

// Size sets the size at which the window opens, before the desktop scales it for a high-DPI monitor.
// The default is a whole multiple of the display's Resolution that suits the monitor, or else the display's size.
func Size(width, height int) Option {
	return func(c *config) { c.size = &image.Point{X: width, Y: height} }
}

// Fullscreen makes the game start by filling the monitor. During play, use [platform.Window].
func Fullscreen() Option { return func(c *config) { c.fullscreen = true } }

// IgnoreInput stops the keyboard and the other devices from reaching the game, so that
// someone who is watching a script play cannot disturb it. It works in a browser too.
func IgnoreInput() Option { return func(c *config) { c.ignoreInput = true } }

// initialSize returns the size at which the window opens, given the monitor's size.
func (c *config) initialSize(display *render.Display, monitor image.Point) image.Point {
	size := display.Size()
	switch r := display.Resolution; {
	case c.size != nil:
		return *c.size
	case r.X > 0 && r.Y > 0:
		available := monitor.Mul(3).Div(4)
		size = r.Mul(max(1, min(available.X/r.X, available.Y/r.Y))) // the greatest whole multiple that fits, and at least 1
	}
	for max(size.X, size.Y) > MaxSize { // a larger window could exhaust memory; the view is scaled down to fit
		size = image.Pt(max(1, size.X/2), max(1, size.Y/2))
	}
	return size
}
