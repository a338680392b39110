package motion

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/once"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// channel is how tween components of type C act on a V within components of type T.
type channel[C, T, V any] struct {
	property Property
	tween    func(*C) *Tween[V]
	read     func(*T) V
	write    func(target *T, t *Tween[V], amount float32)
}

type tweened[C, T any] struct {
	ID     []entity.ID
	Tween  []C
	Target []T

	Velocity   []Velocity   `cache:"read,optional"`
	Velocity3d []Velocity3d `cache:"read,optional"`
}

func (b *tweened[C, T]) hasVelocity() bool { return b.Velocity != nil || b.Velocity3d != nil }

type unfaded struct {
	_ []FadeTo
	_ []renderdata.Opacity `cache:"without"`
}

// pass runs the tweens of one component type in a scene.
type pass interface {
	// start begins the rounds that are due, for entities with a velocity, before that moves them.
	// For other entities the advance method does so, which spares them a second loop.
	start(tick uint64)
	// advance writes the tweens' properties, and appends the tweens that end.
	advance(ended []TweenEnded) []TweenEnded
}

type channelPass[C, T, V any] struct {
	channel[C, T, V]
	c      *system.Context
	cache  *once.Cache[tweened[C, T]]
	tweens entity.Access[C]
	log    *stepLog
	step   func(from, to V) Step // nil if the property is no part of a Step
	jumped []entity.ID           // the loops that start has rewound, in the cache's order
}

func (ch channel[C, T, V]) newPass(c *system.Context) pass { return ch.newLoggedPass(c, nil, nil) }

// newLoggedPass is newPass for a pass that records the step between the old and the new value, if the game has a watcher.
func (ch channel[C, T, V]) newLoggedPass(c *system.Context, log *stepLog, step func(from, to V) Step) pass {
	return &channelPass[C, T, V]{channel: ch, c: c, cache: once.NewCache[tweened[C, T]](c), tweens: entity.Of[C](c.World()), log: log, step: step}
}

func (p *channelPass[C, T, V]) logs() bool { return p.step != nil && bool(*p.log.watched) }

func (p *channelPass[C, T, V]) start(tick uint64) {
	if !p.cache.Begin(tick) {
		return
	}
	p.jumped = p.jumped[:0]
	logs := p.logs()
	for batch := range p.cache.Batches() {
		if !batch.hasVelocity() || p.cache.AlreadyAdvanced(batch.ID) {
			continue
		}
		for i := range batch.Tween {
			switch t, target := p.tween(&batch.Tween[i]), &batch.Target[i]; {
			case t.Elapsed == t.Delay:
				t.From = p.read(target)
			case logs && t.valid() && t.restarts() && p.rewind(target, t):
				p.jumped = append(p.jumped, batch.ID[i])
			}
		}
	}
}

// rewind puts a property back at From for another round, and reports whether it was anywhere else.
// The tick's steps then add up to the way from there, whatever a velocity adds.
func (p *channelPass[C, T, V]) rewind(target *T, t *Tween[V]) (jumped bool) {
	jumped = p.step(p.read(target), t.From) != Step{}
	p.write(target, t, 0)
	return jumped
}

func (p *channelPass[C, T, V]) advance(ended []TweenEnded) []TweenEnded {
	if p.cache.Len() == 0 {
		return ended
	}
	c, logs, jumped := p.c, p.logs(), p.jumped
	for batch := range p.cache.Batches() {
		if p.cache.AlreadyAdvanced(batch.ID) {
			continue
		}
		started := batch.hasVelocity()
		for i, id := range batch.ID {
			t, target, jump := p.tween(&batch.Tween[i]), &batch.Target[i], false
			switch {
			case !t.valid():
				c.Fail(fmt.Errorf("%s: %T: %w", c.World().Describe(id), batch.Tween[i], t.validate()))
				continue
			case t.Elapsed < t.Delay:
				t.Elapsed++
				continue
			case started:
				if jump = len(jumped) > 0 && jumped[0] == id; jump {
					jumped = jumped[1:]
				}
			case t.Elapsed == t.Delay:
				t.From = p.read(target)
			case logs && t.restarts():
				jump = p.rewind(target, t)
			}
			amount, done := t.advance()
			if logs {
				was := p.read(target)
				p.write(target, t, amount)
				step := p.step(was, p.read(target))
				step.ID, step.Jumped = id, jump
				p.log.tweens.Add(p.log.tick, step)
			} else {
				p.write(target, t, amount)
			}
			if done {
				c.Fail(p.tweens.Remove(id))
				ended = append(ended, TweenEnded{id, p.property})
			}
		}
	}
	return ended
}

// tweener runs a scene's tweens.
type tweener struct {
	c      *system.Context
	passes []pass
	ended  []TweenEnded
}

func newTweener(c *system.Context, log *stepLog) *tweener {
	bare := system.NewCache[unfaded](c)
	bare.OnEnter(func(id entity.ID) {
		if bare.Has(id) {
			c.Fail(entity.Set(c.World(), id, renderdata.Opacity{}))
		}
	})
	passes := append(append(passes2d(c, log), passes3d(c, log)...), channel[FadeTo, renderdata.Opacity, float32]{
		Opacity,
		func(t *FadeTo) *Tween[float32] { return (*Tween[float32])(t) },
		(*renderdata.Opacity).Alpha,
		func(o *renderdata.Opacity, t *Tween[float32], amount float32) {
			*o = renderdata.Alpha(min(max(between(t.From, t.To, amount), 0), 1))
		},
	}.newPass(c))
	return &tweener{c: c, passes: passes}
}

func (t *tweener) start(tick uint64) {
	for _, p := range t.passes {
		p.start(tick)
	}
}

func (t *tweener) advance() {
	t.ended = t.ended[:0]
	for _, p := range t.passes {
		t.ended = p.advance(t.ended)
	}
	for _, e := range t.ended { // last, so that a tween which a handler sets starts on the next tick
		if t.c.World().Alive(e.Entity) {
			system.Emit(t.c, e)
		}
	}
}

// turned returns the rotation so far along a tween, which is exactly From or To at its ends.
func turned[R interface{ Lerp(R, float32) R }](t *Tween[R], amount float32) R {
	switch amount {
	case 0:
		return t.From
	case 1:
		return t.To
	}
	return t.From.Lerp(t.To, amount)
}

func passes2d(c *system.Context, log *stepLog) []pass {
	type (
		pose  = transform.Transform2d
		move  = Tween[mgl32.Vec2]
		turn  = Tween[transform.Rotation2d]
		scale = Tween[transform.Scale2d]
	)
	return []pass{
		channel[MoveTo, pose, mgl32.Vec2]{
			Position,
			func(t *MoveTo) *move { return (*move)(t) },
			func(p *pose) mgl32.Vec2 { return p.Position },
			func(p *pose, t *move, amount float32) {
				p.Position[0], p.Position[1] = between(t.From[0], t.To[0], amount), between(t.From[1], t.To[1], amount)
			},
		}.newLoggedPass(c, log, stepBetween2d),
		channel[TurnTo, pose, transform.Rotation2d]{
			Rotation,
			func(t *TurnTo) *turn { return (*turn)(t) },
			func(p *pose) transform.Rotation2d { return p.Rotation },
			func(p *pose, t *turn, amount float32) { p.Rotation = turned(t, amount) },
		}.newLoggedPass(c, log, turnBetween2d),
		channel[ScaleTo, pose, transform.Scale2d]{
			Scale,
			func(t *ScaleTo) *scale { return (*scale)(t) },
			func(p *pose) transform.Scale2d { return p.Scale },
			func(p *pose, t *scale, amount float32) {
				from, to := t.From.Vec2(), t.To.Vec2()
				p.Scale = transform.Scaled(between(from[0], to[0], amount), between(from[1], to[1], amount))
			},
		}.newPass(c),
	}
}

func passes3d(c *system.Context, log *stepLog) []pass {
	type (
		pose  = transform.Transform3d
		move  = Tween[mgl32.Vec3]
		turn  = Tween[transform.Rotation3d]
		scale = Tween[transform.Scale3d]
	)
	return []pass{
		channel[MoveTo3d, pose, mgl32.Vec3]{
			Position,
			func(t *MoveTo3d) *move { return (*move)(t) },
			func(p *pose) mgl32.Vec3 { return p.Position },
			func(p *pose, t *move, amount float32) {
				for i := range p.Position {
					p.Position[i] = between(t.From[i], t.To[i], amount)
				}
			},
		}.newLoggedPass(c, log, stepBetween3d),
		channel[TurnTo3d, pose, transform.Rotation3d]{
			Rotation,
			func(t *TurnTo3d) *turn { return (*turn)(t) },
			func(p *pose) transform.Rotation3d { return p.Rotation },
			func(p *pose, t *turn, amount float32) { p.Rotation = turned(t, amount) },
		}.newLoggedPass(c, log, turnBetween3d),
		channel[ScaleTo3d, pose, transform.Scale3d]{
			Scale,
			func(t *ScaleTo3d) *scale { return (*scale)(t) },
			func(p *pose) transform.Scale3d { return p.Scale },
			func(p *pose, t *scale, amount float32) {
				from, to := t.From.Vec3(), t.To.Vec3()
				p.Scale = transform.Scaled3d(between(from[0], to[0], amount), between(from[1], to[1], amount), between(from[2], to[2], amount))
			},
		}.newPass(c),
	}
}

// between is a Lerp that holds still, to the bit, along an axis on which the ends agree.
func between(from, to, amount float32) float32 {
	if from == to {
		return to
	}
	return fmath.Lerp(from, to, amount)
}
