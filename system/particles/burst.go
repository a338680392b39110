package particles

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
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
// In a tick that is rolled back and run again, the burst appears once.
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
	eventbus.Publish(c.Bus(), burstPlayed{c.Scene(), b})
}

// burstPlayed is a call of [Play]. As an event it reaches its subscriber once, however often its tick is run.
type burstPlayed struct {
	scene string
	burst Burst
}

// hearingBursts says that hearBursts has subscribed.
type hearingBursts bool

// hearBursts subscribes once for the game. A scene's own handler would miss what is played while the scene is paused or being set up.
func hearBursts(c *system.Context) {
	stage, hearing := scene.StageOf(c), entity.Transient[hearingBursts](c.World())
	if *hearing {
		return
	}
	*hearing = true
	eventbus.Subscribe(c.Bus(), func(e burstPlayed) {
		if list, err := scene.Transient[*bursts](stage, e.scene); err == nil && *list != nil { // if the event comes late, the scene may be gone
			(*list).play(&e.burst)
		}
	})
}

// bursts has those of one scene's clouds that have no emitter: what [Play] made, and what removed emitters left.
type bursts struct {
	c           *system.Context
	pool        *cloudPool
	projections *projections
	clouds      []*drawnCloud // oldest first

	// These seed the bursts: a tick, and the calls of Play in it.
	tick, played uint64
}

func setUpBursts(c *system.Context, pool *cloudPool, projections *projections) *bursts {
	b := &bursts{c: c, pool: pool, projections: projections}
	own := system.Transient[*bursts](c)
	*own = b
	hearBursts(c)
	system.On(c, func(e system.Restored) {
		*own = b // a restore can bring back an earlier particle system than the one that was set up last
		if !e.Rollback {
			b.played = 0
			b.drop(len(b.clouds))
		}
	})
	system.On(c, func(system.Computation) { b.dropEnded() }, system.In(system.Input), system.Outside())
	return b
}

func (b *bursts) play(burst *Burst) {
	if tick := b.c.Ticks(); tick != b.tick {
		b.tick, b.played = tick, 0
	}
	b.played++
	cloud := b.pool.get(b.tick<<20+b.played, true)
	cloud.settings, cloud.opacity, cloud.scale = *burst, 1, 1
	b.add(cloud)
}

// drawAll has each cloud drawn in this frame.
func (b *bursts) drawAll() {
	for _, cloud := range b.clouds {
		render.DrawOnce(b.c, cloud.settings.Layer, render.World, cloud.drawAlone)
	}
}

// add takes a cloud that is to go on as its settings say, with no more births but its burst.
func (b *bursts) add(c *drawnCloud) {
	if c.drawAlone == nil {
		c.drawAlone = func(pen *render.Pen) { b.draw(pen, c) } // made once, because a closure allocates
	}
	e := &c.settings.Emitter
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
		b.pool.put(c)
	}
	b.clouds = slices.Delete(b.clouds, 0, n)
}

// dropEnded drops the clouds whose particles have all died, and those from before a restart of the scene's time.
func (b *bursts) dropEnded() {
	now := tickStart(b.c)
	b.clouds = slices.DeleteFunc(b.clouds, func(c *drawnCloud) bool {
		ended := now >= c.time+float64(c.settings.Emitter.Life.most()) || now < c.time
		if ended {
			b.pool.put(c)
		}
		return ended
	})
}

// draw draws a cloud with a pen that is in the world's units.
func (b *bursts) draw(pen *render.Pen, c *drawnCloud) {
	e := &c.settings.Emitter
	l, err := e.look(pen.Display())
	if err != nil {
		pen.Fail(err)
		return
	}
	if c.burstDue { // c.time stays that of the last birth, from which dropEnded counts
		c.advance(e, c.time, &render.Affine{AX: 1, BY: 1, X: c.settings.At[0], Y: c.settings.At[1]}, mgl32.Vec2{})
	}
	pen.Opacity = c.opacity
	if pen.SetBlend(c.settings.Blend); c.settings.Unlit {
		pen.SetSurface(render.UnlitSurface)
	}
	if c.material != (render.Material{}) && !pen.SetMaterial(&c.material) {
		return
	}
	b.projections.draw(pen, &c.cloud, e, &l, &pen.Transform, c.scale)
}
