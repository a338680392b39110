package window

import (
	"fmt"
	"image"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/render"
)

// MaxSize is the greatest width or height that [Size] takes.
const MaxSize = 8192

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

// Size sets the size at which the window opens, before the desktop scales it for a dense monitor.
// The default is a whole multiple of the display's Resolution that suits the monitor, or else the display's size.
func Size(width, height int) Option {
	return func(c *config) { c.size = &image.Point{X: width, Y: height} }
}

// Fullscreen makes the game fill the monitor.
func Fullscreen() Option { return func(c *config) { c.fullscreen = true } }

// IgnoreInput keeps the keyboard and the other devices from the game, so that a viewer cannot derail a script. It works in a browser too.
func IgnoreInput() Option { return func(c *config) { c.ignoreInput = true } }

func (c *config) check() error {
	if s := c.size; s != nil && (min(s.X, s.Y) < 1 || max(s.X, s.Y) > MaxSize) {
		return fmt.Errorf("window: %w: the size is %d by %d, and each must be from 1 to %d", game.ErrArgument, s.X, s.Y, MaxSize)
	}
	return nil
}

// firstSize returns the size at which a window opens, on a monitor of some size.
func (c *config) firstSize(display *render.Display, monitor image.Point) image.Point {
	size := display.Size()
	switch r := display.Resolution; {
	case c.size != nil:
		return *c.size
	case r.X > 0 && r.Y > 0:
		size = enlarge(r, monitor)
	}
	for max(size.X, size.Y) > MaxSize { // the view is scaled to fit, and a screen of its own size would exhaust memory
		size = image.Pt(max(1, size.X/2), max(1, size.Y/2))
	}
	return size
}

// enlarge returns the greatest multiple of a resolution within three quarters of a monitor, or the resolution itself.
func enlarge(resolution, monitor image.Point) image.Point {
	room := monitor.Mul(3).Div(4)
	return resolution.Mul(max(1, min(room.X/resolution.X, room.Y/resolution.Y)))
}
