package render

import (
	"cmp"
	"fmt"
	"github.com/diorama/diorama/system/internal/half"
	"image/color"
	"math"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/transform/fmath"
)

// Fade is the resource that holds a fade between scenes. It is zero while there is none.
type Fade struct {
	From, To string
	Seconds  float32
	Color    Color
	// The fade starts after tick Start, switches scenes Half ticks later, and has reached tick Now.
	Start, Half, Now uint64
}

// Faded is published in the tick in which a fade hides the screen, just before
// it asks for the switch. That is the moment to transfer or move entities.
type Faded struct{ From, To string }

// FadeTo fades the screen to a colour, switches the system's scene for another,
// and fades back, all in the given seconds of game time. An unset colour is black.
// The scene needs the render [System] or [Animate], and the other must be inactive by then, or the game fails.
// Until the switch, the fade waits unseen while the scene is paused, and is dropped if the scene stops.
//
// Asking again for the fade that is under way does nothing. Asking for another before its switch is an error.
func FadeTo(c *system.Context, to string, seconds float32, through Color) error {
	f := entity.Resource[Fade](c.World())
	switch {
	case half.Is(c):
		return fmt.Errorf("%w: the local half of %q cannot fade to another scene; send the simulation a command with input.Send", ErrInvalid, c.Scene())
	case to == "" || to == c.Scene() || seconds < 0 || !renderdata.IsFinite(seconds):
		return fmt.Errorf("%w: cannot fade from %q to %q in %v seconds", ErrInvalid, c.Scene(), to, seconds)
	case !isAnimated(c):
		return fmt.Errorf("%w: FadeTo needs the system %q in the scene %q", ErrInvalid, Name, c.Scene())
	case f.From == c.Scene() && f.To == to && f.Now <= f.Start+f.Half:
		return nil
	case f.leaving():
		return fmt.Errorf("fading to %q: %w: a fade to %q is under way", to, scene.ErrState, f.To)
	}
	*f = Fade{From: c.Scene(), To: to, Seconds: seconds, Color: cmp.Or(through, RGB(0, 0, 0))}
	return nil
}

func (f *Fade) renameScene(e scene.Renamed) {
	if f.From == e.From {
		f.From = e.To
	}
	if f.To == e.From {
		f.To = e.To
	}
}

// leaving reports whether there is a fade that has yet to switch.
func (f *Fade) leaving() bool { return f.To != "" && (f.Half == 0 || f.Now < f.Start+f.Half) }

// waiting reports whether the scene to be left is paused, and so would not hear Faded.
func (f *Fade) waiting(c *system.Context) bool {
	if !f.leaving() {
		return false
	}
	paused, _ := scene.StageOf(c).IsPaused(f.From) // a scene that is gone is not paused
	return paused
}

// advance moves the fade on, and switches the scenes at its midpoint. Each running scene's render system calls it,
// and only the first call in a tick acts. Half is 0 until the first such call, which sets Start and Half.
func (f *Fade) advance(c *system.Context, e system.Computation) {
	if f.To == "" || f.Now == e.Tick || f.waiting(c) {
		return
	}
	if f.leaving() && !slices.Contains(scene.StageOf(c).ActiveScenes(), f.From) {
		*f = Fade{}
		return
	}
	if f.Half == 0 {
		f.Start, f.Half = e.Tick-1, min(max(1, fmath.ToInt[uint64](math.Round(float64(f.Seconds)*ticksPerSecond(e.Delta)/2))), 1<<60)
	} else if f.leaving() {
		f.Start += e.Tick - f.Now - 1 // the ticks for which it waited
	}
	switchTick := f.Start + f.Half
	f.Now = e.Tick
	switch from, to := f.From, f.To; {
	case f.Now == switchTick:
		eventbus.Publish(c.Bus(), Faded{from, to})
		c.Fail(scene.StageOf(c).SwitchScene(from, to))
	case f.Now > switchTick+f.Half:
		*f = Fade{}
	}
}

// color returns what covers the screen in a frame that lags the latest tick by a fraction of a tick.
// It is opaque for the whole tick of the switch, in whose frames the new scene already shows.
func (f *Fade) color(lag float32) color.RGBA {
	if f.Half == 0 {
		return color.RGBA{}
	}
	if f.Now == f.Start+f.Half {
		lag = 0
	}
	return geom.Premultiply(f.Color.NRGBA(), 1-geom.Abs((float32(f.Now-f.Start)-lag)/float32(f.Half)-1))
}
