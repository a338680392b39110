package motion

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/once"
)

// anyTweenPass is a [tweenPass] with any type arguments. A scene has one for each type of tween component.
// A tick calls prepare before velocities are applied, and advance afterwards, so a tween overrides a velocity.
type anyTweenPass interface {
	prepare(tick uint64)
	advance(ended []TweenEnded) []TweenEnded
}

// tweenPass runs a scene's tween components of type C. Each animates a property of type V in a component of type T.
// For example, a MoveTo animates the Vec2 position in a Transform2d.
type tweenPass[C, T, V any] struct {
	property Property
	tween    func(*C) *Tween[V]
	read     func(target *T) V
	write    func(target *T, t *Tween[V], progress float32) // sets the property to its value at that progress
	step     func(from, to V) Step                          // nil if a change of the property is not movement

	c      *system.Context
	cache  *once.Cache[tweenView[C, T]]
	tweens entity.Access[C]
	log    *stepLog
	jumped []entity.ID // the entities that prepare has made jump back in this tick, in the cache's order
}

type tweenView[C, T any] struct {
	ID     []entity.ID
	Tween  []C
	Target []T

	Velocity   []Velocity   `cache:"read,optional"`
	Velocity3d []Velocity3d `cache:"read,optional"`
}

func (b *tweenView[C, T]) hasVelocity() bool { return b.Velocity != nil || b.Velocity3d != nil }

func newTweenPass[C, T, V any](c *system.Context, log *stepLog, property Property,
	tween func(*C) *Tween[V], read func(*T) V, write func(*T, *Tween[V], float32), step func(from, to V) Step,
) anyTweenPass {
	return &tweenPass[C, T, V]{
		property: property, tween: tween, read: read, write: write, step: step,
		c: c, cache: once.NewCache[tweenView[C, T]](c), tweens: entity.Of[C](c.World()), log: log,
	}
}

// logsSteps reports whether this pass must record a [Step] for each tween: the property is movement, and some scene has called [Watch].
func (p *tweenPass[C, T, V]) logsSteps() bool { return p.step != nil && bool(*p.log.anyWatcher) }

// prepare does what must happen before a velocity moves an entity: it records From for the tweens that start on this tick,
// and rewinds those that begin another cycle. It skips the entities with no velocity: advance does
// both things for them, which saves a second loop.
func (p *tweenPass[C, T, V]) prepare(tick uint64) {
	if !p.cache.Begin(tick) {
		return
	}
	p.jumped = p.jumped[:0]
	logsSteps := p.logsSteps()
	for batch := range p.cache.All.Batches() {
		if !batch.hasVelocity() || p.cache.AlreadyAdvanced(batch.ID) {
			continue
		}
		for i := range batch.Tween {
			switch t, target := p.tween(&batch.Tween[i]), &batch.Target[i]; {
			case t.Elapsed == t.Delay: // the tween starts on this tick
				t.From = p.read(target)
			case logsSteps && t.valid() && t.restarts() && p.rewind(target, t):
				p.jumped = append(p.jumped, batch.ID[i])
			}
		}
	}
}

// rewind sets a property back to From for another cycle, and reports whether that changed it. Advance overwrites
// the property anyway, so this only serves the step log: the tick's steps then start at From, and leave the jump out.
func (p *tweenPass[C, T, V]) rewind(target *T, t *Tween[V]) (jumped bool) {
	jumped = p.step(p.read(target), t.From) != Step{}
	p.write(target, t, 0)
	return jumped
}

// advance moves each tween on by a tick and writes its property. It removes the tweens that end, and appends their events to ended.
func (p *tweenPass[C, T, V]) advance(ended []TweenEnded) []TweenEnded {
	if p.cache.All.Len() == 0 {
		return ended
	}
	c, logsSteps, pendingJumps := p.c, p.logsSteps(), p.jumped
	for batch := range p.cache.All.Batches() {
		if p.cache.AlreadyAdvanced(batch.ID) {
			continue
		}
		prepared := batch.hasVelocity()
		for i, id := range batch.ID {
			t, target, jumped := p.tween(&batch.Tween[i]), &batch.Target[i], false
			switch {
			case !t.valid():
				c.Fail(fmt.Errorf("%s: %T: %w", c.World().Describe(id), batch.Tween[i], t.validate()))
				continue
			case t.Elapsed < t.Delay:
				t.Elapsed++
				continue
			case prepared: // prepare has recorded From or rewound, and listed the jumps in the order of this loop
				if jumped = len(pendingJumps) > 0 && pendingJumps[0] == id; jumped {
					pendingJumps = pendingJumps[1:]
				}
			case t.Elapsed == t.Delay:
				t.From = p.read(target)
			case logsSteps && t.restarts():
				jumped = p.rewind(target, t)
			}
			progress, done := t.advance()
			if logsSteps {
				before := p.read(target)
				p.write(target, t, progress)
				step := p.step(before, p.read(target))
				step.ID, step.Jumped = id, jumped
				p.log.tweenSteps.Add(p.log.tick, step)
			} else {
				p.write(target, t, progress)
			}
			if done {
				c.Fail(p.tweens.Remove(id))
				ended = append(ended, TweenEnded{id, p.property})
			}
		}
	}
	return ended
}
