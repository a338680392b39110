package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
)

// shot is how a painter sees its scene in one frame.
type shot struct {
	camera     entity.ID
	lens       Camera2d
	zoomBefore float32

	lag      float32 // how far back towards the tick before things are drawn, from 0 to 1
	viewport Rect
	scale    float32 // screen pixels in a logical one
	view     View
	world    sight
	view3d   View3d
}

// sight maps a plane to the screen. The centre is taken away first, which keeps precision far from the origin.
type sight struct {
	Affine
	centreX, centreY float32
}

func (s *sight) of(pose Affine) Affine {
	pose.X, pose.Y = pose.X-s.centreX, pose.Y-s.centreY
	return s.Mul(pose)
}

func (p *painter) followCameras() {
	followPoses[Camera2d](p)
	followPoses[Camera3d](p)
	p.cameras, p.eyes = system.NewCache[cameras2d](p.c), system.NewCache[cameras3d](p.c)
}

// election finds the camera with the highest priority, and of those the oldest.
type election struct {
	winner   entity.ID
	priority int
}

func (e *election) wins(w *entity.World, id entity.ID, priority int) bool {
	if e.winner == 0 || priority > e.priority || priority == e.priority && intrinsic.SpawnOrder(w, id) < intrinsic.SpawnOrder(w, e.winner) {
		e.winner, e.priority = id, priority
	}
	return e.winner == id
}

func (p *painter) chooseCamera(ticked bool) {
	var e election
	var lens Camera2d
	for b := range p.cameras.Batches() {
		for i, id := range b.ID {
			if e.wins(p.world, id, b.Camera[i].Priority) {
				lens = b.Camera[i]
			}
		}
	}
	s := &p.shot
	if s.camera != e.winner || e.winner == 0 {
		s.zoomBefore = lens.zoom()
	} else if ticked {
		s.zoomBefore = s.lens.zoom()
	}
	s.camera, s.lens = e.winner, lens
}

func (p *painter) lagOf(n *node) float32 { return n.lagAt(uint32(p.tick), p.shot.lag) }

func (p *painter) aim(alpha float32) {
	s, d := &p.shot, p.display
	if s.lag = 1 - alpha; d.Exact || p.still {
		s.lag = 0
	}
	var pose Affine
	if i := p.existing(s.camera); i != 0 {
		pose = p.nodes[i].between(p.lagOf(&p.nodes[i]))
	}
	if target, ok := s.lens.target(p.world); ok && p.starting.has(s.camera) { // its first tick will put it there
		pose.X, pose.Y = target.Elem()
	}
	zoom := s.lens.zoom()
	s.viewport, s.scale = d.letterbox()
	s.view = viewFrom(pose, blend(zoom, s.zoomBefore, s.lag), s.lens.Bounds, vecOf(d.LogicalSize()))
	s.world = p.sightFrom(s.view.Centre)
	p.aim3d()
}

// sightFrom returns the camera's sight with another centre.
func (p *painter) sightFrom(centre mgl32.Vec2) sight {
	s := &p.shot
	m := s.view.turn(s.view.Zoom * s.scale)
	m.X, m.Y = (s.viewport.Min[0]+s.viewport.Max[0])/2, (s.viewport.Min[1]+s.viewport.Max[1])/2
	if p.display.PixelPerfect { // put the world's origin on a corner of a pixel
		x := float64(m.X) - float64(m.AX)*float64(centre[0]) - float64(m.BX)*float64(centre[1])
		y := float64(m.Y) - float64(m.AY)*float64(centre[0]) - float64(m.BY)*float64(centre[1])
		m.X, m.Y = m.X+float32(math.Floor(x+0.5)-x), m.Y+float32(math.Floor(y+0.5)-y)
	}
	return sight{m, centre[0], centre[1]}
}

func (p *painter) sightOf(s *setting) sight {
	if !s.anchored {
		from := p.shot.view.Centre.Sub(s.Origin)
		return p.sightFrom(s.Origin.Add(mgl32.Vec2{float32(from[0] * s.Factor[0]), float32(from[1] * s.Factor[1])}))
	}
	corner, size := p.shot.viewport.Min, p.shot.viewport.Size()
	return sight{Affine: Affine{
		AX: p.shot.scale, BY: -p.shot.scale,
		X: corner[0] + float32((0.5+s.at[0])*size[0]), Y: corner[1] + float32((0.5-s.at[1])*size[1]),
	}}
}
