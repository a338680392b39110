package render_test

import (
	"testing"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// runner is the rule of a hero who runs to the right and turns. A test changes it to make a rollback find a misprediction.
type runner struct {
	speed, turn float32
	teleportAt  uint64
}

func (h *runner) scene(opts ...scene.Option) game.Option {
	return game.Scenes(scene.New("a", append(opts, scene.Entity(entity.Name("hero"), at(0, 0), numbered(1)), eachTick(func(c *system.Context) {
		hero, _ := c.World().Named("hero")
		t := entity.Get[transform.Transform2d](c.World(), hero)
		t.Position[0] += h.speed
		if t.Rotate(h.turn); c.Ticks() == h.teleportAt {
			c.Fail(render.Teleport(c.World(), hero, vec{-300, 200}))
		}
	}))...))
}

// matchEvents has what a match may do in one tick of the clock.
var matchEvents = map[string]func(*driver, *runner){
	"a plain tick":           func(d *driver, _ *runner) { d.run(1) },
	"a stall":                func(*driver, *runner) {},
	"three ticks at once":    func(d *driver, _ *runner) { d.run(3) },
	"a teleport":             func(d *driver, h *runner) { h.teleportAt = d.Engine().Tick() + 1; d.run(1) },
	"a harmless rollback":    func(d *driver, _ *runner) { d.rollBack(3); d.run(1) },
	"a small correction":     func(d *driver, h *runner) { h.speed = -5; d.rollBack(3); d.run(1) },
	"a corrected turn":       func(d *driver, h *runner) { h.turn = 0.2; d.rollBack(3); d.run(1) },
	"a huge correction":      func(d *driver, h *runner) { h.speed = -50; d.rollBack(3); d.run(1) },
	"a corrected stall":      func(d *driver, h *runner) { h.speed = -5; d.rollBack(3) },
	"a teleport in the past": func(d *driver, h *runner) { h.teleportAt = d.Engine().Tick() - 1; d.rollBack(3); d.run(1) },
}

// playThrough draws four frames a tick, before and after an event.
func playThrough(r *rig, h *runner, event func(*driver, *runner), check func(quads []drawnQuad)) {
	r.d.CorrectionTime = 400 * time.Millisecond
	d := newDriver(r)
	r.draw(oneTick)
	for tick := range 12 {
		if tick == 5 {
			d.next = func() { event(d, h) }
		}
		for range 4 {
			check(r.draw(oneTick / 4))
		}
	}
}

func TestALocalChildIsDrawnWhereASimulatedOneIs(t *testing.T) {
	for name, event := range matchEvents {
		t.Run(name, func(t *testing.T) {
			forEachDrawer(t, func(t *testing.T, simulated scene.Option) {
				h := &runner{speed: 10}
				r := rigOf(t, h.scene(simulated, scene.Local(drawn())))
				r.add(entity.ChildOf(r.named("hero")), at(0, 40), numbered(2))
				r.addLocal(entity.ChildOf(r.named("hero")), at(0, 40), numbered(3))
				playThrough(r, h, event, func(quads []drawnQuad) {
					if len(quads) != 3 || !near(quads[1].centre(), quads[2].centre()) {
						t.Fatalf("tick %d: the simulated child and the local one are apart: %v", r.Engine().Tick(), quads)
					}
				})
			})
		})
	}
}

func TestALocalCameraKeepsItsTargetInTheMiddle(t *testing.T) {
	for name, event := range matchEvents {
		t.Run(name, func(t *testing.T) {
			forEachDrawer(t, func(t *testing.T, simulated scene.Option) {
				h := &runner{speed: 10}
				r := rigOf(t, h.scene(simulated, scene.Local(drawn())))
				r.move(r.named("hero"), 5000, 0)
				r.addLocal(at(0, 0), render.Camera2d{Follow: r.named("hero")})
				r.wantAt(0, vec{})
				playThrough(r, h, event, func(quads []drawnQuad) {
					if r.Engine().Tick() > 1 && (len(quads) != 1 || !near(quads[0].centre(), vec{})) { // in tick 1 the camera jumps to its target
						t.Fatalf("tick %d: the hero has left the middle: %v", r.Engine().Tick(), quads)
					}
				})
			})
		})
	}
}

func TestACorrectionGlidesWhicheverSystemDraws(t *testing.T) {
	forEachDrawer(t, func(t *testing.T, simulated scene.Option) {
		h := &runner{speed: 10}
		r := rigOf(t, h.scene(simulated, scene.Local(drawn())))
		var last float32
		playThrough(r, h, matchEvents["a small correction"], func(quads []drawnQuad) {
			x := quads[0].centre()[0]
			if step := x - last; r.Engine().Tick() > 2 && (step < -5 || step > 5) { // a jump would be 45
				t.Fatalf("tick %d: the hero jumped by %v", r.Engine().Tick(), step)
			}
			last = x
		})
	})
}

func TestNothingMovesBackInAStall(t *testing.T) {
	for name, opts := range map[string][]scene.Option{
		"with no local state": {drawn()}, "with a half": {drawn(), scene.Local(drawn())}, "drawn by the half": {scene.Local(drawn())},
	} {
		t.Run(name, func(t *testing.T) {
			h := &runner{speed: 10}
			r := rigOf(t, h.scene(opts...))
			var last float32
			playThrough(r, h, matchEvents["a stall"], func(quads []drawnQuad) {
				x := quads[0].centre()[0]
				if x < last {
					t.Fatalf("tick %d: the hero went back from %v to %v", r.Engine().Tick(), last, x)
				}
				last = x
			})
		})
	}
}

func TestALocalCameraDoesNotFollowAnotherEntityThatGetsItsTargetsID(t *testing.T) {
	place := at(100, 0)
	r := rigOf(t, game.Scenes(scene.New("a", scene.Local(drawn()), eachTick(func(c *system.Context) {
		if c.Ticks() == 2 {
			c.Must(c.Spawn(entity.Name("target"), place, numbered(1)))
		}
	}))))
	d := newDriver(r)
	r.draw(2 * oneTick)
	first := r.named("target")
	r.addLocal(at(0, 0), render.Camera2d{Follow: first})
	r.wantAt(oneTick, vec{})
	place, d.next = at(400, 0), func() { d.rollBack(2); d.run(1) }
	r.wantAt(3*oneTick, vec{300, 0})
	r.wantEqual("the second target's ID", r.named("target"), first)
}

func TestALocalCameraJumpsAfterALoad(t *testing.T) {
	h := &runner{speed: 100}
	r := rigOf(t, h.scene(scene.Local(drawn())))
	r.addLocal(at(0, 0), render.Camera2d{Follow: r.named("hero"), Smoothing: 1})
	r.addLocal(entity.ChildOf(r.named("hero")), at(0, 40), numbered(2))
	r.draw(oneTick)
	start := must.Get(r.Snapshot())
	r.draw(7*oneTick + halfTick)
	r.ok(r.Restore(start))
	r.wantAt(0, vec{}, vec{0, 40})
}
