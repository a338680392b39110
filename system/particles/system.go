package particles

import (
	"math"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform/fmath"
)

// Name is the name of the system.
const Name = "particles"

// System returns the particle system, which draws the emitters registered with it and the scene's bursts. It may be added to any number of scenes.
func System() system.System { return system.New(Name, setup) }

// emitters has the particles of each of one scene's emitters. None of it is game state.
type emitters struct {
	c      *system.Context
	byID   map[entity.ID]*emitterCloud
	bursts *bursts
}

// emitterCloud is a cloud with what it takes to go on without its emitter.
type emitterCloud struct {
	cloud
	// How its particles were last drawn, which is how they go on once the emitter is gone.
	placed  Burst
	opacity float32
	scale   float32
	inWorld bool
	sizes   []float32 // once it has no emitter, the copies that placed refers to
	colors  []render.Color

	// The boxes around the emitter's positions in this period and in the one before. A period is as long as a particle's life.
	trail      [2]spatial.Rect32
	periodEnd  float64
	trailShows bool // in some view of the frame at the time drawnAt
	drawnAt    float64

	drawAlone func(*render.Pen) // calls bursts.draw
}

func setup(c *system.Context) error {
	c.RefusePhase()
	display := render.DisplayOf(c.World())
	s := &emitters{c: c, byID: map[entity.ID]*emitterCloud{}, bursts: newBursts(c)}
	cache := system.NewCache[struct{ _ []Emitter }](c)
	cache.OnEnter(func(id entity.ID) { s.byID[id] = s.bursts.newCloud(uint64(id), true) })
	cache.OnLeave(s.leave)
	system.On(c, func(system.Restored) { clear(s.byID) })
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
	return nil
}

// leave hands an emitter's particles over to the bursts, where they live out their time.
func (s *emitters) leave(id entity.ID) {
	c := s.byID[id]
	if c == nil {
		return
	}
	delete(s.byID, id)
	if c.empty() || !c.inWorld {
		s.bursts.recycle(c)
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
		c = s.bursts.newCloud(uint64(at.ID()), false)
		c.time, s.byID[at.ID()] = 0, c
	}
	pose, toScreen := at.Pose(), at.View()
	if e.Local {
		pose, toScreen = render.Affine{AX: 1, BY: 1}, pen.Transform
	}
	c.advance(e, now, &pose)
	c.scale = fmath.Sqrt(float32(math.Abs(float64(float32(pose.AX*pose.BY) - float32(pose.AY*pose.BX)))))
	s.bursts.projections.draw(pen, &c.cloud, e, &l, &toScreen, c.scale)

	c.inWorld, c.opacity = at.InWorld() && !e.Local, pen.Opacity
	c.placed.Emitter, c.placed.Layer, c.placed.Blend, c.placed.Unlit = *e, at.Layer(), pen.Blend(), pen.Surface() == render.UnlitSurface

	// An emitter that has moved is not culled while any of its trail may show. The frame's first view decides afresh, and later ones can only add to that.
	trail := c.extendTrail(spatial.Vec32{X: pose.X, Y: pose.Y}, now, e.Life.most())
	shows := trail.Min != trail.Max
	if shows {
		pen.Transform = toScreen
		view := pen.Visible()
		shows = trail.Grow(e.reach(&l) * c.scale).Float64().Overlaps(spatial.Rect64{Min: spatial.FromVec2(view.Min), Max: spatial.FromVec2(view.Max)})
	}
	c.trailShows, c.drawnAt = shows || c.trailShows && c.drawnAt == now, now
	at.SetUnbounded(c.trailShows)
}

// extendTrail adds the emitter's position, and returns a box around all its positions for at least a life.
func (c *emitterCloud) extendTrail(at spatial.Vec32, now float64, life float32) spatial.Rect32 {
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
