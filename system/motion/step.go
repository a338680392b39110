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
// An entity has a step for each of its velocities and tweens, and they add up to its whole movement.
// A tween overwrites its property, so the tween's step also cancels whatever a velocity has just added to that property.
type Step struct {
	ID entity.ID
	By mgl32.Vec2
	// Turn is the angle about Z, in radians, anticlockwise.
	Turn float32
	// Jumped says that a looping tween first jumped back to its start. By and Turn leave the jump out.
	Jumped bool
}

// Watch lets a system tell an entity that travelled from one that was put in a new place. Call it in Setup.
// On each tick on which motion runs in the system's scene, it calls wanted first. If that
// returns true, it calls see with the tick's steps at the end. They are valid until motion next runs.
//
// A tween runs only in the first of its entity's scenes, so the steps also include those of the tweens that earlier scenes ran.
func Watch(c *system.Context, wanted func() bool, see func([]Step)) {
	log := system.Transient[stepLog](c)
	log.watchers = append(log.watchers, watcher{wanted: wanted, see: see})
	*entity.Transient[gameHasWatcher](c.World()) = true
}

// gameHasWatcher is true once any scene of the game has called [Watch].
type gameHasWatcher bool

// watcher is one call of [Watch].
type watcher struct {
	wanted func() bool
	see    func([]Step)
}

// stepLog collects one scene's steps during a tick, and gives them to the scene's watchers.
type stepLog struct {
	watchers []watcher
	wanting  []watcher // the watchers that want this tick's steps
	steps    []Step
	tick     uint64

	// tweenSteps is shared by all scenes, and is filled whenever any of them has a watcher.
	// An entity's tween runs in the first of its scenes, which may not be the one that watches.
	tweenSteps *once.List[Step]
	anyWatcher *gameHasWatcher
}

func newStepLog(c *system.Context) *stepLog {
	l := system.Transient[stepLog](c)
	l.tweenSteps, l.anyWatcher = once.ListOf[Step](c), entity.Transient[gameHasWatcher](c.World())
	return l
}

// begin empties the log for a new tick, and asks the watchers whether they want its steps.
func (l *stepLog) begin(tick uint64) {
	l.wanting, l.steps, l.tick = l.wanting[:0], l.steps[:0], tick
	for _, w := range l.watchers {
		if w.wanted() {
			l.wanting = append(l.wanting, w)
		}
	}
}

// deliver ends the tick: it adds the tweens' steps to the velocities' steps, and calls the watchers that wanted them.
func (l *stepLog) deliver() {
	if len(l.wanting) > 0 {
		l.steps = append(l.steps, l.tweenSteps.At(l.tick)...)
	}
	for _, w := range l.wanting {
		w.see(l.steps)
	}
}

// extend adds n steps with stale contents, and returns them for the caller to fill.
func (l *stepLog) extend(n int) []Step {
	l.steps = slices.Grow(l.steps, n)[:len(l.steps)+n]
	return l.steps[len(l.steps)-n:]
}

// addVelocities2d adds the step that each entity takes at its velocity. The fields are
// assigned in place, since a Step literal would be built on the stack and then copied.
func (l *stepLog) addVelocities2d(ids []entity.ID, velocities []Velocity, delta float32) {
	steps, velocities := l.extend(len(ids))[:len(ids)], velocities[:len(ids)]
	for i, id := range ids {
		s, v := &steps[i], &velocities[i]
		s.ID, s.By[0], s.By[1], s.Turn, s.Jumped = id, v.Linear[0]*delta, v.Linear[1]*delta, v.Angular*delta, false
	}
}

func (l *stepLog) addVelocities3d(ids []entity.ID, velocities []Velocity3d, delta float32) {
	steps, velocities := l.extend(len(ids))[:len(ids)], velocities[:len(ids)]
	for i, id := range ids {
		s, v := &steps[i], &velocities[i]
		s.ID, s.By[0], s.By[1], s.Turn, s.Jumped = id, v.Linear[0]*delta, v.Linear[1]*delta, v.Angular[2]*delta, false
	}
}

// These functions give the step of a tween that has changed a position or a rotation.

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
