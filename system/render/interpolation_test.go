package render_test

import (
	"runtime"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func TestInterpolation(t *testing.T) {
	// moving returns a rig's one sprite, which has gone from 0 to 100 in the last tick. The clock is halfway to the next.
	moving := func(r *rig) entity.ID {
		id := r.add(at(0, 0), numbered(1))
		r.draw(halfTick)
		r.inNextTick(func(*system.Context) { r.move(id, 100, 0) })
		r.wantAt(oneTick, vec{50, 0})
		return id
	}
	runCases(t, map[string]func(*rig){
		"frames share out a tick's motion, and it ends": func(r *rig) {
			moving(r)
			r.wantAt(oneTick/4, vec{75, 0})
			r.wantAt(halfTick, vec{100, 0})
		},
		"only the last of a frame's ticks is shown": func(r *rig) {
			r.ok(r.AddSystem("a", motion.System()))
			r.add(at(0, 0), numbered(1), motion.Velocity{Linear: vec{100, 0}})
			r.draw(0)
			r.wantAt(3*oneTick+halfTick, vec{25, 0})
		},
		"Exact shows the tick": func(r *rig) {
			moving(r)
			r.d.Exact = true
			r.wantAt(0, vec{100, 0})
		},
		"a spawn and a teleport leave no streak, nor do their children": func(r *rig) {
			var id entity.ID
			r.draw(halfTick)
			r.ok(r.AddSystem("a", system.New("place", func(c *system.Context) error {
				system.On(c, func(e system.Computation) {
					if e.Tick == 2 {
						r.move(id, 500, 0)
					}
				})
				return nil
			})))
			r.ok(r.Step(1))
			r.inNextTick(func(*system.Context) {
				id = r.add(at(0, 0), numbered(1))
				r.add(at(0, 7), numbered(2), entity.ChildOf(id))
			})
			r.wantAt(oneTick, vec{500, 0}, vec{500, 7})
			r.inNextTick(func(*system.Context) { r.ok(render.Teleport(r.w, id, vec{})) })
			r.wantAt(oneTick, vec{0, 0}, vec{0, 7})
			r.inNextTick(func(*system.Context) { r.move(id, 10, 0) })
			r.wantAt(oneTick, vec{5, 0}, vec{5, 7})
		},
		"a camera that keeps up is teleported with its target": func(r *rig) {
			id := r.add(at(0, 0), numbered(1))
			r.add(at(0, 0), render.Camera2d{Follow: id})
			r.draw(halfTick)
			r.inNextTick(func(*system.Context) { r.ok(render.Teleport(r.w, id, vec{400, 0})) })
			r.wantAt(oneTick, vec{})
		},
		"a transfer leaves no streak": func(r *rig) {
			r.ok(r.ActivateScene("b"))
			id := moving(r)
			for i, way := range [][2]string{{"a", "b"}, {"b", "a"}} {
				r.inNextTick(func(*system.Context) {
					r.move(id, 0, float32(300*i))
					r.ok(r.Transfer(id, way[0], way[1]))
				})
				r.wantAt(oneTick, vec{0, float32(300 * i)})
			}
		},
		"a restore leaves no streak": func(r *rig) {
			id := moving(r)
			saved, err := r.Snapshot()
			r.move(id, 300, 0)
			r.add(at(9, 9), numbered(2))
			r.draw(oneTick)
			r.ok(err, r.Restore(saved))
			r.wantAt(0, vec{100, 0})
			r.inNextTick(func(*system.Context) { r.move(id, 120, 0) })
			r.wantAt(oneTick, vec{110, 0})
		},
		"a paused scene is drawn, and stands still": func(r *rig) {
			moving(r)
			r.ok(r.PushScene("b"))
			for range 5 {
				r.wantAt(oneTick/3, vec{100, 0})
			}
			r.ok(r.PopScene())
			r.wantAt(0, vec{100, 0})
		},
		"facing the other way does not squash": func(r *rig) {
			id := moving(r)
			entity.Get[transform.Transform2d](r.w, id).Scale = transform.Scaled(-1, 1)
			r.wantEqual("width", r.draw(oneTick)[0].AX, float32(-10))
		},
		"what crosses the view within a tick is seen": func(r *rig) {
			id := r.add(at(-9000, 0), numbered(1))
			r.wantAt(halfTick)
			r.move(id, 9000, 0)
			r.wantAt(oneTick, vec{})
		},
		"drawing starts again after a long time without": func(r *rig) {
			id := moving(r)
			r.ok(r.Step(2000), r.RemoveEntity(id))
			r.add(at(3, 4), numbered(2))
			r.wantAt(0, vec{3, 4})
		},
		"a teleport needs an entity in the plane": func(r *rig) {
			r.wantError(render.Teleport(r.w, 0, vec{}), entity.ErrDead)
			r.wantError(render.Teleport(r.w, r.add(entity.Name("ghost")), vec{}), entity.ErrMissing, "ghost", "Transform2d")
		},
	})
}

func TestASceneThatGetsNoTicksDoesNotAccumulateSnaps(t *testing.T) {
	for name, halt := range map[string]func(*rig) error{
		"paused":   func(r *rig) error { return r.PushScene("b") },
		"disabled": func(r *rig) error { return r.EnableSystem("a", render.Name, false) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			id := r.add(at(0, 0), numbered(1))
			r.draw(halfTick)
			r.ok(halt(r))
			var before, after runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&before)
			for range 400_000 {
				render.Snap(r.w, id)
			}
			runtime.GC()
			runtime.ReadMemStats(&after)
			if after.HeapAlloc > before.HeapAlloc+3<<20 {
				t.Errorf("it holds %d bytes more", after.HeapAlloc-before.HeapAlloc)
			}
			r.ok(render.Teleport(r.w, id, vec{500, 0}), r.EnableSystem("a", render.Name, true))
			r.wantAt(oneTick, vec{500, 0})
		})
	}
}
