package particles

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform/fmath"
)

// emitters has the particles of each of one scene's emitters. None of it is game state.
type emitters struct {
	c           *system.Context
	byID        map[entity.ID]*drawnCloud
	undone      undoneClouds
	spawns      int // how many emitters have entered
	pool        *cloudPool
	projections *projections
	bursts      *bursts
	frame       uint64 // the latest
}

// drawnCloud is a cloud with the settings with which it was last drawn. If its emitter is removed, it goes on being drawn with those.
type drawnCloud struct {
	cloud
	settings Burst
	material render.Material
	opacity  float32
	scale    float32
	frame    uint64 // the latest in which its emitter was drawn
	inWorld  bool   // its particles move in the world, and not with the emitter or the screen

	// These recognise its emitter after a rollback: its settings when it entered, and emitters.spawns then.
	kind       emitterKind
	spawnOrder int

	// While it has an emitter: the boxes around the emitter's positions in this period and in the one before. A period is as long as a particle's life.
	trail      [2]spatial.Rect32
	periodEnd  float64
	trailShows bool // in some view of that latest frame

	// Once it has none: the copies that settings refers to, and the function that draws it.
	sizes     []float32
	colors    []render.Color
	drawAlone func(*render.Pen)
}

func setUpEmitters(c *system.Context, pool *cloudPool, projections *projections, bursts *bursts) {
	display := render.DisplayOf(c.World())
	s := &emitters{c: c, byID: map[entity.ID]*drawnCloud{}, pool: pool, projections: projections, bursts: bursts}
	cache := system.NewCache[struct{ _ []Emitter }](c)
	s.undone.byKind = map[emitterKind][]undoneCloud{}
	cache.OnEnter(s.enter)
	cache.OnLeave(s.leave)
	system.On(c, func(e system.Restored) {
		if e.Rollback {
			s.undone.takeFrom(s.byID, cache.Has)
		} else {
			clear(s.byID)
			clear(s.undone.byKind)
		}
	})
	system.On(c, func(system.Computation) { s.undone.release(s.end) }, system.In(system.Input), system.Outside())
	system.On(c, func(e system.Render) {
		s.undone.release(s.end)
		s.frame = e.Frame
		bursts.drawAll()
	}, system.In(system.Input))
	render.AddDrawable(c, render.Drawable[Emitter]{
		Reach: func(e *Emitter) (float32, error) {
			if err := e.Validate(); err != nil {
				return 0, err
			}
			l, err := e.look(display)
			return e.reach(&l), err
		},
		Draw: s.draw,
	})
}

func (s *emitters) enter(id entity.ID) {
	e, _ := entity.Value[Emitter](s.c.World(), id)
	kind := kindOf(&e)
	c := s.undone.claim(id, kind)
	if c == nil {
		c = s.pool.get(uint64(id), true)
	}
	s.spawns++
	s.byID[id], c.kind, c.spawnOrder = c, kind, s.spawns
}

func (s *emitters) leave(id entity.ID) {
	if c := s.byID[id]; c != nil {
		delete(s.byID, id)
		s.end(c)
	}
}

// end hands the particles of an emitter that is gone over to the bursts, where they live out their time.
func (s *emitters) end(c *drawnCloud) {
	if c.empty() || !c.inWorld || c.frame != s.frame { // the last is so for an emitter that was hidden, or far out of view
		s.pool.put(c)
		return
	}
	s.bursts.add(c)
}

func (s *emitters) draw(pen *render.Pen, at *render.Placement, e *Emitter) {
	l, err := e.look(pen.Display())
	if err != nil {
		pen.Fail(err)
		return
	}
	now, c := pen.Seconds(), s.byID[at.ID()]
	if c == nil || c.time > now+1 { // after a restore, or a restart of the scene's time: it is as if the emitter had always run
		c = s.pool.get(uint64(at.ID()), false)
		c.time, s.byID[at.ID()] = 0, c
	}
	pose, toScreen, velocity := at.Pose(), at.View(), fmath.Mul2(at.Motion(), float32(s.c.TickRate()))
	if e.Local {
		pose, toScreen, velocity = render.Affine{AX: 1, BY: 1}, pen.Transform, mgl32.Vec2{}
	}
	c.advance(e, now, &pose, velocity)
	c.scale = fmath.Sqrt(float32(math.Abs(float64(float32(pose.AX*pose.BY) - float32(pose.AY*pose.BX)))))
	s.projections.draw(pen, &c.cloud, e, &l, &toScreen, c.scale)

	c.inWorld, c.opacity = at.InWorld() && !e.Local, pen.Opacity
	c.settings.Emitter, c.settings.Layer, c.material = *e, at.Layer(), pen.MaterialOf(at)

	// An emitter that has moved is not culled while any of its trail may show. The frame's first view decides afresh, and later ones can only add to that.
	trail := c.extendTrail(spatial.Vec32{X: pose.X, Y: pose.Y}, now, e.Life.most())
	shows := trail.Min != trail.Max
	if shows {
		pen.Transform = toScreen
		view := pen.Visible()
		shows = trail.Grow(e.reach(&l) * c.scale).Float64().Overlaps(spatial.Rect64{Min: spatial.FromVec2(view.Min), Max: spatial.FromVec2(view.Max)})
	}
	c.trailShows, c.frame = shows || c.trailShows && c.frame == s.frame, s.frame
	at.SetUnbounded(c.trailShows)
}

// extendTrail adds the emitter's position, and returns a box around all its positions for at least a life.
func (c *drawnCloud) extendTrail(at spatial.Vec32, now float64, life float32) spatial.Rect32 {
	here := spatial.PointRect(at)
	if now >= c.periodEnd {
		if c.trail = [2]spatial.Rect32{here, c.trail[0]}; c.periodEnd == 0 || now >= c.periodEnd+float64(life) {
			c.trail[1] = here
		}
		c.periodEnd = now + float64(life)
	}
	c.trail[0] = c.trail[0].Union(here)
	return c.trail[0].Union(c.trail[1])
}
