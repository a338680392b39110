package window

import (
	"fmt"
	"image"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/render"
)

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

// Fullscreen makes the game fill the monitor.
func Fullscreen() Option { return func(c *config) { c.fullscreen = true } }

// IgnoreInput stops the keyboard and the other devices from reaching the game, so that
// someone who is watching a script play cannot disturb it. It works in a browser too.
func IgnoreInput() Option { return func(c *config) { c.ignoreInput = true } }

func (c *config) validate() error {
	if s := c.size; s != nil && (min(s.X, s.Y) < 1 || max(s.X, s.Y) > MaxSize) {
		return fmt.Errorf("window: %w: the size is %d by %d, and each must be from 1 to %d", game.ErrArgument, s.X, s.Y, MaxSize)
	}
	return nil
}

// initialSize returns the size at which the window opens, given the monitor's size.
func (c *config) initialSize(display *render.Display, monitor image.Point) image.Point {
	size := display.Size()
	switch r := display.Resolution; {
	case c.size != nil:
		return *c.size
	case r.X > 0 && r.Y > 0:
		size = largestMultiple(r, monitor)
	}
	for max(size.X, size.Y) > MaxSize { // a larger window could exhaust memory; the view is scaled down to fit
		size = image.Pt(max(1, size.X/2), max(1, size.Y/2))
	}
	return size
}

// largestMultiple returns the greatest whole multiple of a resolution that fits in three quarters
// of the monitor, or the resolution itself if none does.
func largestMultiple(resolution, monitor image.Point) image.Point {
	available := monitor.Mul(3).Div(4)
	return resolution.Mul(max(1, min(available.X/resolution.X, available.Y/resolution.Y)))
}
