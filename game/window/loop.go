package window

import (
	"cmp"
	"image"
	"math"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
)

// gameLoop adapts a game to ebiten.Game. While [Run] waits, Ebitengine calls LayoutF, Update and
// Draw once for each refresh of the monitor, one at a time.
type gameLoop struct {
	// mu stops visibilityChanged from running in the middle of a frame. A browser delivers
	// its events whenever a goroutine blocks, which one of the game's handlers may do.
	mu       sync.Mutex
	game     *game.Game
	display  *render.Display
	input    *inputPoller // nil if input is ignored
	audio    audioOutput
	renderer *gpuRenderer
	modes    windowModes
	motion   motionTracker
	closing  closeRequests

	lastFrame time.Time    // when Update last ran; zero if the next frame should count no elapsed time
	list      *render.List // built by Update, for Draw
	stopped   bool         // remembers the game's TakeStop, which reports a Stop only once
}

// run opens the window, and returns when it closes or the game stops or fails.
func (l *gameLoop) run(c config) error {
	size := c.initialSize(l.display, image.Pt(ebiten.Monitor().Size()))
	ebiten.SetWindowSize(size.X, size.Y)
	ebiten.SetWindowTitle(c.title)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	if (c.fullscreen || l.modes.requested.Fullscreen) && canGoFullscreen() { // now, so that no window flashes up first
		ebiten.SetFullscreen(true)
		l.modes.requested.Fullscreen, l.modes.actual.Fullscreen = true, true
	}
	ebiten.SetTPS(ebiten.SyncWithFPS) // the game's engine counts the ticks
	ebiten.SetScreenClearedEveryFrame(false)
	return ebiten.RunGameWithOptions(l, &ebiten.RunGameOptions{ColorSpace: ebiten.ColorSpaceSRGB})
}

// stopping reports whether the game's Stop has been called. It takes the request from the game, and remembers it for later calls.
func (l *gameLoop) stopping() bool {
	l.stopped = l.stopped || l.game.TakeStop()
	return l.stopped
}

// asksBeforeClosing reports whether closing needs the player's consent. A game that gets no input could not ask for it.
func (l *gameLoop) asksBeforeClosing() bool { return l.modes.requested.Unsaved && l.input != nil }

// askGameToClose passes the player's request to close to the game. If it returns false, the window must close now.
func (l *gameLoop) askGameToClose() bool {
	return l.asksBeforeClosing() && !l.closing.insists(time.Now(), l.game.Engine().Tick()) &&
		eventbus.Post(l.game.EventBus(), input.CloseRequested{}) == nil
}

// Update sends the input, runs the ticks that are due, and builds the frame's draw list.
func (l *gameLoop) Update() (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.stopping() || ebiten.IsWindowBeingClosed() && !l.askGameToClose() {
		return ebiten.Termination
	}
	if l.input != nil {
		if err := l.input.poll(); err != nil {
			return err
		}
		l.modes.post(l.game.EventBus())
		l.motion.post(l.game, l.display, l.modes.posted.Captured)
	}
	now := time.Now()
	if l.list, err = l.display.Draw(l.game, now.Sub(cmp.Or(l.lastFrame, now))); err != nil {
		return err
	}
	l.lastFrame = now
	l.modes.apply()
	if !pageHidden() { // a resize can cause a frame even on a hidden page
		l.audio.update()
	}
	return checkTextureSizes(l.list, ebiten.MaxImageSize())
}

// visibilityChanged is called when a browser hides or shows the page, and pauses or resumes the sound. A hidden page gets no
// frames and may never be shown again, so one tick runs at once, in which the game learns that it is hidden and can pause or save.
func (l *gameLoop) visibilityChanged() {
	l.mu.Lock()
	defer l.mu.Unlock()
	hidden := pageHidden()
	l.audio.setPaused(hidden)
	l.lastFrame = time.Time{} // so that the game does not catch up on the time spent hidden
	if !hidden || l.input == nil || l.stopping() {
		return
	}
	ticks := 1
	if engine := l.game.Engine(); engine.Paused() || engine.Speed() == 0 {
		ticks = 0
	}
	if l.input.sendHidden() == nil {
		_ = l.game.Step(ticks) // a failure stays with the game, and ends the next frame
	}
}

// Draw submits the draw list that Update built.
func (l *gameLoop) Draw(screen *ebiten.Image) {
	if l.list != nil {
		l.renderer.drawList(screen, l.list)
	}
}

// DrawFinalScreen copies the frame to the window pixel for pixel. The default scales it, which
// blurs the picture when LayoutF and Ebitengine round the window's size differently.
func (l *gameLoop) DrawFinalScreen(screen ebiten.FinalScreen, offscreen *ebiten.Image, _ ebiten.GeoM) {
	screen.DrawImage(offscreen, nil)
}

// LayoutF gives the game every pixel of the window. The draw list does its own scaling and letterboxing.
func (l *gameLoop) LayoutF(outsideWidth, outsideHeight float64) (width, height float64) {
	density := 1.0
	if monitor := ebiten.Monitor(); monitor != nil { // nil if the query fails; Ebitengine then ends the run with that error
		density = monitor.DeviceScaleFactor()
	}
	width, height = max(1, math.Round(outsideWidth*density)), max(1, math.Round(outsideHeight*density))
	l.display.Resize(int(width), int(height))
	l.display.Density = float32(density)
	return width, height
}

// Layout is required by ebiten.Game but never called, since LayoutF takes its place.
func (l *gameLoop) Layout(width, height int) (int, int) { return width, height }
