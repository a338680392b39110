package render_test

import (
	"image"
	"slices"
	"testing"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

// drawn is the option that gives a scene the render system.
func drawn() scene.Option { return scene.Systems(render.System()) }

// rigOf returns a rig whose game has the given options, and no scenes of its own.
func rigOf(t testing.TB, opts ...game.Option) *rig {
	g := game.New(append([]game.Option{game.Seed(1), game.TickRate(10)}, opts...)...)
	must.OK(t, g.Err())
	r := &rig{TB: t, Game: g, w: g.World(), d: render.DisplayOf(g.World())}
	r.d.Resize(2000, 1000)
	return r
}

// forEachDrawer runs a test with the render system in both a scene and its local half, and in the half alone.
func forEachDrawer(t *testing.T, test func(t *testing.T, simulated scene.Option)) {
	t.Run("the scene draws itself", func(t *testing.T) { test(t, drawn()) })
	t.Run("the half draws the scene", func(t *testing.T) { test(t, scene.Systems()) })
}

func (r *rig) named(name string) entity.ID {
	id, found := r.w.Named(name)
	if !found {
		id, _ = r.Local().World().Named(name)
	}
	return id
}

func (r *rig) addLocal(components ...any) entity.ID {
	return must.Get(r.Local().Spawn("a", components...))
}

// picture returns a copy of the next frame.
func (r *rig) picture(elapsed time.Duration) *image.RGBA {
	return new(raster.Canvas).Draw(r.list(elapsed))
}

func samePicture(a, b *image.RGBA) bool { return slices.Equal(a.Pix, b.Pix) }

// eachTick returns a system that calls f in each tick.
func eachTick(f func(*system.Context)) scene.Option {
	return scene.Systems(system.New("each tick", func(c *system.Context) error {
		system.On(c, func(system.Computation) { f(c) })
		return nil
	}))
}

// driver stands for a match. Each tick of the clock runs the simulation's next tick, unless a test has set next.
type driver struct {
	*rig
	state     *gamestate.State
	snapshots map[uint64]*game.Snapshot // by the tick that each follows
	next      func()
}

func newDriver(r *rig) *driver {
	d := &driver{rig: r, state: gamestate.Of(r.w), snapshots: map[uint64]*game.Snapshot{}}
	d.state.Driver = d
	d.state.StartJournal()
	return d
}

func (d *driver) Advance() {
	if next := d.next; next != nil {
		d.next = nil
		next()
	} else {
		d.run(1)
	}
}

func (d *driver) run(ticks int) {
	for range ticks {
		d.state.RunTick()
		d.snapshots[d.Engine().Tick()] = must.Get(d.Snapshot())
	}
}

// rollBack undoes some ticks, and runs them again.
func (d *driver) rollBack(ticks int) {
	d.ok(d.state.BeginRollback((*schedule.Snapshot)(d.snapshots[d.Engine().Tick()-uint64(ticks)])))
	d.run(ticks)
	d.state.EndRollback()
}
