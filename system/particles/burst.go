package particles

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// Burst is particles that are born at once, with no entity. See [Play].
type Burst struct {
	// Emitter says how many there are, in its Burst, and how they move and look. Its Rate and Local are ignored.
	Emitter Emitter
	// At is the place in the world.
	At mgl32.Vec2
	// Layer is the draw layer, over whose entities the particles are drawn.
	Layer transform.DrawLayer
	// Blend and Unlit stand for the components of those names.
	Blend render.Blend
	Unlit bool
}

// MaxBursts is the most bursts that one scene shows at once. Beyond it, the older half end early.
const MaxBursts = 1 << 14

// Play shows a burst in the system's scene. It changes no game state, and must not be called inside Parallel.
// The game fails if the burst's Emitter is invalid, or if the scene lacks the particle [System].
func Play(c *system.Context, b Burst) {
	list, err := *system.Transient[*bursts](c), b.Emitter.Validate()
	if list == nil || !scene.StageOf(c).HasSystem(c.Scene(), Name) {
		err = fmt.Errorf("%w: particles.Play needs the system %q in the scene %q", render.ErrInvalid, Name, c.Scene())
	}
	if err != nil {
		c.Fail(err)
		return
	}
	if tick := c.Ticks(); tick != list.tick {
		list.tick, list.played = tick, 0
	}
	list.played++
	cloud := list.newCloud(list.tick<<20+list.played, true)
	cloud.placed, cloud.opacity, cloud.scale = b, 1, 1
	list.add(cloud)
}

// bursts has those of one scene's clouds that have no emitter: what [Play] made, and what removed emitters left. It also recycles all clouds.
type bursts struct {
	c           *system.Context
	clouds      []*emitterCloud // oldest first
	spare       []*emitterCloud
	projections projections

	// These seed the bursts: a tick, and the calls of Play in it.
	tick, played uint64
}

func newBursts(c *system.Context) *bursts {
	b := &bursts{c: c}
	own := system.Transient[*bursts](c)
	*own = b
	system.On(c, func(system.Restored) {
		*own, b.played = b, 0 // a restore can bring back an earlier particle system than the one that was set up last
		b.drop(len(b.clouds))
	})
	system.On(c, func(system.Computation) { b.dropEnded() }, system.In(system.Input))
	system.On(c, func(system.Render) {
		b.projections.beginFrame()
		for _, cloud := range b.clouds {
			render.DrawOnce(c, cloud.placed.Layer, render.World, cloud.drawAlone)
		}
	}, system.In(system.Input))
	return b
}

// tickStart returns the scene's time at the start of its latest tick, from which frames interpolate.
func (b *bursts) tickStart() float64 { return float64(max(b.c.Ticks(), 1)-1) / float64(b.c.TickRate()) }

// newCloud returns an empty cloud that starts in the latest tick.
func (b *bursts) newCloud(seed uint64, burst bool) *emitterCloud {
	var c *emitterCloud
	if last := len(b.spare) - 1; last >= 0 {
		c, b.spare = b.spare[last], b.spare[:last]
		*c = emitterCloud{cloud: c.cloud, sizes: c.sizes, colors: c.colors, drawAlone: c.drawAlone}
	} else {
		c = new(emitterCloud)
		c.drawAlone = func(pen *render.Pen) { b.draw(pen, c) } // made once, because a closure allocates
	}
	c.restart(seed*0x9e3779b97f4a7c15, b.tickStart(), burst)
	return c
}

// A cloud is kept for reuse only while there are fewer than maxSpare, and if it has room for at most maxSpareParticles.
const (
	maxSpare          = 1024
	maxSpareParticles = 1024
)

func (b *bursts) recycle(c *emitterCloud) {
	if len(b.spare) < maxSpare && cap(c.particles) <= maxSpareParticles {
		b.spare = append(b.spare, c)
	}
}

// add takes a cloud that is to go on as its field placed says, with no more births but its burst.
func (b *bursts) add(c *emitterCloud) {
	e := &c.placed.Emitter
	c.sizes, c.colors = append(c.sizes[:0], e.Sizes...), append(c.colors[:0], e.Colors...)
	e.Rate, e.Sizes, e.Colors = 0, c.sizes, c.colors
	if len(b.clouds) == MaxBursts {
		b.drop(MaxBursts / 2)
	}
	b.clouds = append(b.clouds, c)
}

// drop ends the n oldest clouds.
func (b *bursts) drop(n int) {
	for _, c := range b.clouds[:n] {
		b.recycle(c)
	}
	b.clouds = slices.Delete(b.clouds, 0, n)
}

// dropEnded drops the clouds whose particles have all died, and those from before a restart of the scene's time.
func (b *bursts) dropEnded() {
	now := b.tickStart()
	b.clouds = slices.DeleteFunc(b.clouds, func(c *emitterCloud) bool {
		ended := now >= c.time+float64(c.placed.Emitter.Life.most()) || now < c.time
		if ended {
			b.recycle(c)
		}
		return ended
	})
}

// draw draws a cloud with a pen that is in the world's units.
func (b *bursts) draw(pen *render.Pen, c *emitterCloud) {
	e := &c.placed.Emitter
	l, err := e.look(pen.Display())
	if err != nil {
		pen.Fail(err)
		return
	}
	if c.burstDue { // c.time stays that of the last birth, from which dropEnded counts
		c.advance(e, c.time, &render.Affine{AX: 1, BY: 1, X: c.placed.At[0], Y: c.placed.At[1]})
	}
	pen.Opacity = c.opacity
	if pen.SetBlend(c.placed.Blend); c.placed.Unlit {
		pen.SetSurface(render.UnlitSurface)
	}
	b.projections.draw(pen, &c.cloud, e, &l, &pen.Transform, c.scale)
}
