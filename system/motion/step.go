package motion

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/once"
	"github.com/diorama/diorama/transform"
)

// Step is how far one velocity or tween has carried an entity in one tick, in the XY plane of its parent's space.
// An entity has one step for each of them, and its move is their sum. A tween's step
// therefore also takes back what a velocity has added to the property that the tween overwrites.
type Step struct {
	ID entity.ID
	By mgl32.Vec2
	// Turn is the angle about Z, in radians, anticlockwise.
	Turn float32
	// Jumped says that a looping tween first jumped back to its start. By and Turn leave the jump out.
	Jumped bool
}

// Watch has see called with the steps of a system's scene, on each tick on which its motion
// runs and wanted returns true. That lets a system tell what travelled from what
// was put in a new place. Call it in Setup. The steps are good until motion next runs.
//
// Tweens run once a tick, so the steps also include those of the tweens that earlier scenes ran.
func Watch(c *system.Context, wanted func() bool, see func([]Step)) {
	log := system.Transient[stepLog](c)
	log.watchers = append(log.watchers, watcher{wanted: wanted, see: see})
	*entity.Transient[watched](c.World()) = true
}

// watched says that some scene of the game has a watcher.
type watched bool

type watcher struct {
	wanted  func() bool
	see     func([]Step)
	waiting bool
}

// stepLog records a tick's steps, if anyone wants them.
type stepLog struct {
	watchers []watcher
	on       bool
	steps    []Step
	tick     uint64
	// tweens has the steps of every scene's tweens. They are recorded if any scene has a watcher,
	// because an entity's tween runs in the first of its scenes, which may have none.
	tweens  *once.List[Step]
	watched *watched
}

func newStepLog(c *system.Context) *stepLog {
	l := system.Transient[stepLog](c)
	l.tweens, l.watched = once.ListOf[Step](c), entity.Transient[watched](c.World())
	return l
}

func (l *stepLog) begin(tick uint64) {
	l.on, l.steps, l.tick = false, l.steps[:0], tick
	for i := range l.watchers {
		w := &l.watchers[i]
		w.waiting = w.wanted()
		l.on = l.on || w.waiting
	}
}

func (l *stepLog) end() {
	if !l.on {
		return
	}
	l.steps = append(l.steps, l.tweens.At(l.tick)...)
	for _, w := range l.watchers {
		if w.waiting {
			w.see(l.steps)
		}
	}
}

// extend adds n steps for the caller to fill.
func (l *stepLog) extend(n int) []Step {
	l.steps = slices.Grow(l.steps, n)[:len(l.steps)+n]
	return l.steps[len(l.steps)-n:]
}

// drove2d notes how far their velocities carry some entities.
func (l *stepLog) drove2d(ids []entity.ID, velocities []Velocity, delta float32) {
	steps, velocities := l.extend(len(ids))[:len(ids)], velocities[:len(ids)]
	for i, id := range ids {
		s, v := &steps[i], &velocities[i]
		s.ID, s.By[0], s.By[1], s.Turn, s.Jumped = id, v.Linear[0]*delta, v.Linear[1]*delta, v.Angular*delta, false
	}
}

func (l *stepLog) drove3d(ids []entity.ID, velocities []Velocity3d, delta float32) {
	steps, velocities := l.extend(len(ids))[:len(ids)], velocities[:len(ids)]
	for i, id := range ids {
		s, v := &steps[i], &velocities[i]
		s.ID, s.By[0], s.By[1], s.Turn, s.Jumped = id, v.Linear[0]*delta, v.Linear[1]*delta, v.Angular[2]*delta, false
	}
}

func stepBetween2d(from, to mgl32.Vec2) Step { return Step{By: to.Sub(from)} }

func stepBetween3d(from, to mgl32.Vec3) Step { return Step{By: to.Sub(from).Vec2()} }

func turnBetween2d(from, to transform.Rotation2d) Step {
	if from == to {
		return Step{}
	}
	return Step{Turn: to.Mul(from.Inverse()).Radians()}
}

func turnBetween3d(from, to transform.Rotation3d) Step {
	if from == to {
		return Step{}
	}
	axis, angle := to.Mul(from.Inverse()).AxisAngle()
	return Step{Turn: axis[2] * angle}
}
