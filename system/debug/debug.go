// Package debug draws what the collision system sees: colliders, contacts and casts. [Navigation] does the same for agents.
//
// Add [System] to a scene that has the collision and render systems, and switch
// it with the game's EnableSystem. It draws over everything else in the scene,
// as of the last tick and with no interpolation, and never changes the simulation.
// In a scene's local half, both systems show the simulated scene.
package debug

import (
	"math"
	"slices"

	"github.com/diorama/diorama/system/internal/half"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/render"
)

// Name is the name of the system.
const Name = "debug"

// MaxCasts is the most casts of one tick that are drawn.
const MaxCasts = 4096

var (
	solidColour   = render.RGB(0, 255, 0)
	sensorColour  = render.RGB(0, 255, 255)
	oneWayColour  = render.RGB(255, 160, 0)
	bodyColour    = render.RGB(255, 0, 255)
	contactColour = render.RGB(255, 0, 0)
	castColour    = render.RGB(255, 255, 0)
)

// Sizes of a contact point and its normal on the screen, in pixels.
const (
	dotRadius    = 2.5
	normalLength = 12
)

// System returns the debug system, which may be added to any number of scenes.
func System() system.System { return system.New(Name, setup) }

// overlay draws one scene's collision data on every frame.
type overlay struct {
	c        *system.Context
	space    *collision.Space
	casts    []collision.Cast // those of one tick
	castTick uint64           // the scene's tick in which the casts were made

	visible, others []entity.ID  // scratch: the colliders in view, and the contacts of one of them
	points          []mgl32.Vec2 // scratch: a rounded outline
}

func setup(c *system.Context) error {
	c.RefusePhase()
	c = half.SimulatedOrSelf(c)
	o := &overlay{c: c, space: collision.SpaceOf(c)}
	o.space.Watch(func(cast collision.Cast) {
		o.dropOldCasts()
		if len(o.casts) < MaxCasts {
			o.casts = append(o.casts, cast)
		}
	})
	system.On(c, func(system.Restored) { o.casts = o.casts[:0] })
	render.OnDraw(c, math.MaxFloat32, render.World, o.draw)
	return nil
}

func (o *overlay) dropOldCasts() {
	if tick := o.c.Ticks(); tick != o.castTick {
		o.casts, o.castTick = o.casts[:0], tick
	}
}

func (o *overlay) draw(pen *render.Pen) {
	pen.SetSurface(render.UnlitSurface)
	view := pen.Visible()
	o.visible = o.visible[:0]
	o.space.Parts(view.Min, view.Max, func(part collision.Convex) {
		o.visible = append(o.visible, part.ID)
		o.drawOutline(pen, part)
	})
	slices.Sort(o.visible)
	for _, id := range slices.Compact(o.visible) {
		o.drawContacts(pen, id)
	}
	o.dropOldCasts()
	for _, cast := range o.casts {
		end := cast.To
		if path := cast.To.Sub(cast.From); cast.Hit.ID != 0 && path.Len() > 0 {
			end = cast.From.Add(path.Mul(cast.Hit.Distance / path.Len()))
		}
		pen.Line(cast.From, end, 0, castColour)
		if cast.Hit.ID != 0 {
			drawContactPoint(pen, cast.Hit.Point, cast.Hit.Normal, castColour)
		}
	}
}

func (o *overlay) colourOf(part collision.Convex) render.Color {
	switch _, body := entity.Value[collision.Body](o.c.World(), part.ID); {
	case body:
		return bodyColour
	case part.Sensor:
		return sensorColour
	case part.OneWay:
		return oneWayColour
	}
	return solidColour
}

func (o *overlay) drawOutline(pen *render.Pen, part collision.Convex) {
	paint := render.Paint{Stroke: o.colourOf(part)}
	switch n := len(part.Points); {
	case n == 1:
		pen.Circle(part.Points[0], part.Radius, paint)
	case part.Radius > 0:
		o.points = appendRounded(o.points[:0], part.Points, part.Radius)
		pen.Polygon(o.points, paint)
	case n == 2:
		pen.Line(part.Points[0], part.Points[1], 0, paint.Stroke)
	default:
		pen.Polygon(part.Points, paint)
	}
}

// appendRounded appends the outline that lies a radius outside an anticlockwise polygon or a segment.
func appendRounded(to, corners []mgl32.Vec2, radius float32) []mgl32.Vec2 {
	normalAngle := func(i int) float64 {
		edge := corners[(i+1)%len(corners)].Sub(corners[i])
		return math.Atan2(float64(-edge[0]), float64(edge[1]))
	}
	for i, corner := range corners {
		from := normalAngle((i + len(corners) - 1) % len(corners))
		// The arc at a corner runs from the normal of one edge to that of the next. Rounding must not make a turn of 0 a full one.
		turn := max(0, math.Mod(normalAngle(i)-from+2.5*math.Pi, 2*math.Pi)-math.Pi/2)
		steps := math.Floor(turn*5) + 1 // one for each fifth of a radian
		for step := 0.0; step <= steps; step++ {
			sin, cos := math.Sincos(from + turn*step/steps)
			to = append(to, corner.Add(mgl32.Vec2{float32(cos), float32(sin)}.Mul(radius)))
		}
	}
	return to
}

// drawContacts marks an entity's overlaps, each once, and the surfaces that it touches if it is a body.
func (o *overlay) drawContacts(pen *render.Pen, id entity.ID) {
	o.others = o.space.Contacts(o.others[:0], id)
	for _, other := range o.others {
		if hit, ok := o.space.Penetration(id, other); ok && id < other {
			drawContactPoint(pen, hit.Point, hit.Normal, contactColour)
		}
	}
	body, _ := entity.Value[collision.Body](o.c.World(), id)
	for _, touch := range [...]collision.Touch{body.Floor, body.Wall, body.Ceiling} {
		if touch.Other != 0 {
			drawContactPoint(pen, touch.Point, touch.Normal, contactColour)
		}
	}
}

func drawContactPoint(pen *render.Pen, point, normal mgl32.Vec2, c render.Color) {
	pen.Circle(point, dotRadius/pen.Scale(), render.Paint{Fill: c})
	pen.Line(point, point.Add(normal.Mul(normalLength/pen.Scale())), 0, c)
}
