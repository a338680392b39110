package window

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/base/option"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
)

// Errors of [Run], for use with errors.Is.
var (
	// ErrNoDisplay means that there is no desktop on which to open a window.
	ErrNoDisplay = errors.New("there is no display to open a window on")
	// ErrReopened means that the process has had its window.
	ErrReopened = errors.New("a process can open only one window, once")
)

var opened atomic.Bool

// Available reports whether there is a display to open a window on. Call it from the main goroutine.
func Available() bool { return ebiten.Monitor() != nil }

// Run opens a window and plays the game in it by the clock, with a Frame for
// each refresh of the monitor. Call it once, from the main goroutine.
//
// A browser gives a hidden page no frames. As the page is hidden, Run pauses the
// sound and runs one more tick, in which the game hears [input.FocusChanged].
//
// It returns nil when the window is closed, or after the frame in which the
// game's Stop is called. Otherwise it returns the game's failure, the error of
// a picture that cannot be loaded, or the reason why no window can be opened.
func Run(g *game.Game, opts ...Option) error {
	if g == nil {
		return fmt.Errorf("window: %w: the game is nil", game.ErrArgument)
	}
	c := option.Apply(config{title: "Diorama"}, opts)
	if err := c.check(); err != nil {
		return err
	}
	if err := g.Step(0); err != nil || g.TakeStop() {
		return err
	}
	if opened.Load() {
		return fmt.Errorf("window: %w", ErrReopened)
	}
	if !Available() {
		return fmt.Errorf("window: %w (on Linux it takes X11 or XWayland, and DISPLAY; the game's Start runs without one)", ErrNoDisplay)
	}
	opened.Store(true)

	l := &loop{game: g, display: render.DisplayOf(g.World()), painter: newPainter(), speaker: speaker{mixer: sound.MixerOf(g.World())}}
	touched := func([]input.Touch) {}
	if !c.ignoreInput {
		l.devices = &devices{bus: g.EventBus(), feed: input.NewFeed(g.EventBus()), display: l.display}
		touched = l.devices.touches.update
	}
	stopWatching := watchPage(l.visibilityChanged, touched)
	err := l.run(c)
	stopWatching()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.speaker.close()
	if l.devices != nil {
		err = cmp.Or(err, l.devices.feed.Close())
	}
	return cmp.Or(err, g.Step(0)) // which runs what was given to Do before the end
}

// loop is a game as Ebitengine sees it. Its methods run one at a time, while Run waits.
type loop struct {
	// mu keeps visibilityChanged out of a frame. A browser delivers events whenever a goroutine waits, as one may in a handler.
	mu      sync.Mutex
	game    *game.Game
	display *render.Display
	devices *devices // nil if input is ignored
	speaker speaker
	painter *painter

	last    time.Time // of the frame before
	list    *render.List
	stopped bool
}

// stopping reports whether the game's Stop has been called.
func (l *loop) stopping() bool {
	l.stopped = l.stopped || l.game.TakeStop()
	return l.stopped
}

func (l *loop) run(c config) error {
	size := c.firstSize(l.display, image.Pt(ebiten.Monitor().Size()))
	ebiten.SetWindowSize(size.X, size.Y)
	ebiten.SetWindowTitle(c.title)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetFullscreen(c.fullscreen)
	ebiten.SetTPS(ebiten.SyncWithFPS) // the game's engine counts the ticks
	ebiten.SetScreenClearedEveryFrame(false)
	return ebiten.RunGameWithOptions(l, &ebiten.RunGameOptions{ColorSpace: ebiten.ColorSpaceSRGB})
}

// Update runs a frame of the game.
func (l *loop) Update() (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.stopping() {
		return ebiten.Termination
	}
	if l.devices != nil {
		if err := l.devices.send(); err != nil {
			return err
		}
	}
	now := time.Now()
	if l.list, err = l.display.Draw(l.game, now.Sub(cmp.Or(l.last, now))); err != nil {
		return err
	}
	l.last = now
	if !pageHidden() { // a resize can cause a frame even then
		l.speaker.update()
	}
	return checkTextures(l.list, ebiten.MaxImageSize())
}

// visibilityChanged pauses the sound while a page is hidden. No frame will come until the page is shown again,
// which may be never, so it runs one tick at once: the game hears that it is hidden, and can pause or save.
func (l *loop) visibilityChanged() {
	l.mu.Lock()
	defer l.mu.Unlock()
	hidden := pageHidden()
	l.speaker.setPaused(hidden)
	l.last = time.Time{} // the time away is not caught up with
	if !hidden || l.devices == nil || l.stopping() {
		return
	}
	ticks := 1
	if engine := l.game.Engine(); engine.Paused() || engine.Speed() == 0 {
		ticks = 0
	}
	if l.devices.sendHidden() == nil {
		_ = l.game.Step(ticks) // a failure stays with the game, and ends the next frame
	}
}

// Draw submits the frame.
func (l *loop) Draw(screen *ebiten.Image) {
	if l.list != nil {
		l.painter.paint(screen, l.list)
	}
}

// DrawFinalScreen copies pixel for pixel. The default would blur a screen whose size was rounded the other way.
func (l *loop) DrawFinalScreen(screen ebiten.FinalScreen, offscreen *ebiten.Image, _ ebiten.GeoM) {
	screen.DrawImage(offscreen, nil)
}

// LayoutF gives the game every pixel of the window. The draw list does its own scaling and letterboxing.
func (l *loop) LayoutF(outsideWidth, outsideHeight float64) (width, height float64) {
	density := 1.0
	if monitor := ebiten.Monitor(); monitor != nil { // there is none if asking for it fails, and Ebitengine then returns why
		density = monitor.DeviceScaleFactor()
	}
	width, height = max(1, math.Round(outsideWidth*density)), max(1, math.Round(outsideHeight*density))
	l.display.Resize(int(width), int(height))
	l.display.Density = float32(density)
	return width, height
}

// Layout completes ebiten.Game, which calls LayoutF in its place.
func (l *loop) Layout(width, height int) (int, int) { return width, height }
