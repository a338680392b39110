package render_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/internal/testing/rollbacktest"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// mispredict draws three ticks of which the first does predicted. It then rolls back, and runs three of which
// the first does actual. Either may be nil. A glide takes four ticks, and frames show the start of the latest tick.
func (r *rig) mispredict(predicted, actual func()) {
	r.rerun(rollbacktest.RollBack, predicted, actual)
}

func (r *rig) rerun(restore func(*game.Game, *game.Snapshot) error, predicted, actual func()) {
	r.d.CorrectionTime = 4 * oneTick
	r.draw(0)
	run := func(first func()) {
		if first != nil {
			r.inNextTick(func(*system.Context) { first() })
		}
		r.ok(r.Step(3))
	}
	start := must.Get(r.Snapshot())
	run(predicted)
	r.draw(0)
	r.ok(restore(r.Game, start))
	run(actual)
}

// wantGlide checks the X of the only sprite in successive ticks.
func (r *rig) wantGlide(xs ...float32) {
	r.Helper()
	for _, x := range xs {
		r.wantAt(oneTick, vec{x, 0})
	}
}

func TestCorrectionsGlide(t *testing.T) {
	turn := func(r *rig, id entity.ID, degrees float32) {
		entity.Get[transform.Transform2d](r.w, id).Rotation = transform.Degrees(degrees)
	}
	runCases(t, map[string]func(*rig){
		"an entity glides from where it was drawn, and only on the screen": func(r *rig) {
			id := r.add(at(0, 0), numbered(0))
			r.mispredict(nil, func() { r.move(id, 40, 0) })
			r.wantEqual("the position", entity.Get[transform.Transform2d](r.w, id).Position, vec{40, 0})
			r.wantGlide(0, 10, 20, 30, 40, 40)
		},
		"frames interpolate a glide": func(r *rig) {
			id := r.add(at(0, 0), numbered(0))
			r.mispredict(func() { r.move(id, 40, 0) }, nil)
			r.wantAt(oneTick+halfTick, vec{35, 0})
		},
		"a second correction goes on from the first": func(r *rig) {
			id := r.add(at(0, 0), numbered(0))
			r.mispredict(nil, func() { r.move(id, 40, 0) })
			r.mispredict(nil, func() { r.move(id, 70, 0) })
			r.wantGlide(30, 40, 50, 60, 70)
		},
		"a rollback that changes nothing leaves a glide alone": func(r *rig) {
			r.ok(r.AddSystem("a", motion.System()))
			id := r.add(at(0, 0), numbered(0))
			r.mispredict(nil, func() { r.move(id, 40, 0) })
			spawnMover := func() { r.add(at(0, 5000), numbered(1), motion.Velocity{Linear: vec{100, 0}}) }
			r.mispredict(spawnMover, spawnMover)
			r.wantGlide(30, 40)
		},
		"an entity that turns out to be alive is drawn where it is": func(r *rig) {
			id := r.add(at(0, 0), numbered(0), motion.Velocity{Linear: vec{100, 0}})
			r.ok(r.AddSystem("a", motion.System()))
			r.mispredict(func() { r.ok(r.RemoveEntity(id)) }, nil)
			r.wantGlide(30, 40)
		},
		"an entity that was corrected out of view glides out": func(r *rig) {
			id := r.add(at(900, 0), numbered(0))
			r.d.MaxCorrection = 1000
			r.mispredict(nil, func() { r.move(id, 1700, 0) })
			r.wantGlide(900)
		},
		"a new child stays on its parent": func(r *rig) {
			id := r.add(at(0, 0), numbered(0))
			r.mispredict(nil, func() {
				r.move(id, 40, 0)
				r.add(entity.ChildOf(id), at(0, 20), numbered(1))
			})
			r.wantAt(oneTick, vec{0, 0}, vec{0, 20})
			r.add(entity.ChildOf(id), at(0, 30), numbered(2))
			r.wantAt(oneTick, vec{10, 0}, vec{10, 20}, vec{10, 30})
		},
		"a child swings with its parent, however far": func(r *rig) {
			id := r.add(at(0, 0), numbered(0))
			r.add(entity.ChildOf(id), at(400, 0), numbered(1))
			r.mispredict(nil, func() { turn(r, id, 30) })
			r.wantAt(oneTick, vec{0, 0}, vec{400, 0})
			r.wantAt(2*oneTick, vec{0, 0}, vec{373.21, 100})
		},
		"a half turn jumps, and takes the children along": func(r *rig) {
			id := r.add(at(0, 0), numbered(0))
			r.add(entity.ChildOf(id), at(20, 0), numbered(1))
			r.mispredict(nil, func() {
				turn(r, id, 180)
				r.move(id, 40, 0)
			})
			r.wantAt(oneTick, vec{0, 0}, vec{-20, 0})
		},
		"a camera stays on its target": func(r *rig) {
			id := r.add(at(0, 0), numbered(0))
			r.add(at(0, 0), numbered(1))
			r.add(at(0, 0), render.Camera2d{Follow: id})
			r.draw(2 * oneTick)
			r.mispredict(nil, func() { r.move(id, 40, 0) })
			r.wantAt(2*oneTick, vec{0, 0}, vec{-10, 0})
		},
		"Correction gives the offset as of the latest tick, with no frame between": func(r *rig) {
			root := r.add(at(0, 0))
			id := r.add(entity.ChildOf(root), at(0, 0), numbered(0))
			r.mispredict(nil, func() { r.move(root, 40, 0) })
			for _, x := range []float32{-40, -30, -20, -10, 0, 0} {
				r.wantEqual("the sprite's offset", render.Correction(r.w, id), mgl32.Vec3{x})
				r.wantEqual("the root's offset", render.Correction(r.w, root), mgl32.Vec3{x})
				r.ok(r.Step(1))
			}
		},
		"an entity in 3D glides": func(r *rig) {
			id := r.add(transform.Transform3d{}, numbered(0))
			r.mispredict(nil, func() { entity.Get[transform.Transform3d](r.w, id).Position[2] = 8 })
			r.draw(oneTick)
			r.wantEqual("the offset", render.Correction(r.w, id), mgl32.Vec3{0, 0, -6})
		},
	})
}

func TestWhatDoesNotGlide(t *testing.T) {
	// Each case leaves one sprite at an X of 40.
	cases := map[string]func(r *rig, id entity.ID, correct func()){
		"a plain restore": func(r *rig, _ entity.ID, correct func()) { r.rerun((*game.Game).Restore, nil, correct) },
		"a teleport": func(r *rig, id entity.ID, _ func()) {
			r.mispredict(nil, func() { r.ok(render.Teleport(r.w, id, vec{40, 0})) })
		},
		"a teleport that is undone": func(r *rig, id entity.ID, correct func()) {
			r.mispredict(func() { r.ok(render.Teleport(r.w, id, vec{10, 0})) }, correct)
		},
		"a snap during a glide": func(r *rig, id entity.ID, correct func()) {
			r.mispredict(nil, correct)
			r.inNextTick(func(*system.Context) { render.Snap(r.w, id) })
		},
		"a large jump": func(r *rig, id entity.ID, correct func()) {
			r.mispredict(func() { r.move(id, -70, 0) }, correct)
		},
		"another entity with the same ID": func(r *rig, id entity.ID, _ func()) {
			r.ok(r.RemoveEntity(id))
			var first, second entity.ID
			r.mispredict(func() { first = r.add(at(0, 0), numbered(0)) }, func() { second = r.add(at(40, 0), numbered(0)) })
			r.wantEqual("the ID", second, first)
		},
		"a CorrectionTime of 0": func(r *rig, _ entity.ID, correct func()) {
			r.mispredict(nil, correct)
			r.d.CorrectionTime = 0
		},
		"a paused scene": func(r *rig, _ entity.ID, correct func()) {
			r.mispredict(nil, correct)
			r.draw(0)
			r.ok(r.PushScene("b"))
		},
	}
	for name, run := range cases {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			id := r.add(at(0, 0), numbered(0))
			run(r, id, func() { r.move(id, 40, 0) })
			r.wantGlide(40, 40)
		})
	}
}

func TestSteadyCorrectionsAllocateNothingInTheRenderer(t *testing.T) {
	r := newRig(t)
	id := r.add(at(0, 0), numbered(0))
	var start game.Snapshot
	x := float32(0)
	correct := func() {
		r.ok(r.SnapshotInto(&start), r.Step(3))
		r.list(0)
		r.ok(rollbacktest.RollBack(r.Game, &start))
		x++
		r.move(id, x, 0)
		r.ok(r.Step(3))
		r.list(0)
	}
	r.d.CorrectionTime = 0
	plain := testing.AllocsPerRun(20, correct)
	r.d.CorrectionTime = 4 * oneTick
	if smoothed := testing.AllocsPerRun(20, correct); smoothed > plain || render.Correction(r.w, id)[0] == 0 {
		t.Errorf("%v allocations with an offset of %v, and %v with no smoothing", smoothed, render.Correction(r.w, id), plain)
	}
}
