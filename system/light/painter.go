package light

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/diorama/diorama/system/internal/half"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/light/internal/shadow"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform/fmath"
)

// painter draws one scene's lights on the light map, and reuses its memory.
//
// A light is a fan of triangles around its centre, textured with a round falloff. The fan covers the light's visibility polygon,
// which is all that can be seen from the centre. It is worked out in the light's own space, where the centre is the origin and the radius is 1.
// That space is rotated by 180° from the entity's, which puts a cone's middle opposite the angle at which the polygon starts and ends.
type painter struct {
	c       *system.Context // of the scene that has the colliders
	home    *entity.World   // that of the light system
	space   *collision.Space
	views   map[entity.ID]*solids // by the camera of each view, as [render.Pen.Camera] gives it
	polygon shadow.Polygon

	corners  []spatial.Vec64 // scratch: three points for each triangle
	vertices []render.Vertex // scratch
}

func newPainter(c *system.Context) *painter {
	subject := half.SimulatedOrSelf(c)
	return &painter{c: subject, home: c.World(), space: collision.SpaceOf(subject), views: map[entity.ID]*solids{}}
}

// beginFrame forgets the views that had no shadows in the frame before, if their cameras are gone.
func (p *painter) beginFrame() {
	for camera, s := range p.views {
		if !s.gathered && camera != 0 && !p.c.World().Alive(camera) {
			delete(p.views, camera)
		}
		s.gathered = false
	}
}

// carrierOf returns the entity that counts as a light's place in the hierarchy of the colliders.
// That is the light's own, unless it is local and the colliders are simulated.
func (p *painter) carrierOf(light entity.ID) entity.ID {
	if p.c.World().Alive(light) {
		return light
	}
	return cmp.Or(p.home.Anchored(light), light)
}

// solidsOf returns those of the view in which a light is being drawn.
func (p *painter) solidsOf(pen *render.Pen, at *render.Placement) *solids {
	s := p.views[pen.Camera()]
	if s == nil {
		s = newSolids(p.c.World(), p.space)
		p.views[pen.Camera()] = s
	}
	if !s.gathered {
		inWorld := *pen
		inWorld.Transform = at.View()
		view := inWorld.Visible()
		s.beginFrame(spatial.Rect32{Min: spatial.Vec32{X: view.Min[0], Y: view.Min[1]}, Max: spatial.Vec32{X: view.Max[0], Y: view.Max[1]}}, inWorld.Scale())
	}
	return s
}

func (p *painter) draw(pen *render.Pen, at *render.Placement, l *Light) {
	cone := l.cone()
	if l.Radius == 0 || cone == 0 || !pen.SetSurface(render.LightMap) {
		return
	}
	falloff, err := pen.Display().Generate("light falloff", paintFalloff)
	if err != nil {
		pen.Fail(err)
		return
	}
	pen.SetBlend(render.BlendAdd)
	pen.SetColors(nil) // a lantern is not to flash with the hero who carries it
	pen.SetShader(render.Shader{})
	pen.Filter = render.Linear

	toEntity := render.Affine{AX: -l.Radius, BY: -l.Radius}
	if p.polygon.Reset(); cone < 2*math.Pi {
		edge := coneRay(cone / 2)
		p.polygon.Narrow(mirrored(edge), edge)
	}
	if l.Shadows && at.InWorld() {
		pen.Fail(p.castShadows(p.solidsOf(pen, at), p.carrierOf(at.ID()), at.Pose().Mul(toEntity), l))
	}
	f := fan{pen.Transform.Mul(toEntity), falloff, l.Color.NRGBA()}
	brightness := l.Intensity.Or(1) * pen.Opacity
	if p.vertices = p.vertices[:0]; cone >= 2*math.Pi {
		p.corners = p.polygon.AppendWhole(p.corners[:0])
		p.vertices = f.appendTriangles(p.vertices, p.corners, brightness)
	} else {
		p.appendCone(&f, cone/2, brightness)
	}
	pen.Mesh(falloff.Texture, p.vertices)
}

// The outer part of a cone fades out, in a number of wedges that are each dimmer than the one before.
const (
	softShare  = 0.3 // of the angle
	softWedges = 8
)

// coneRay returns the direction that is an angle anticlockwise from the middle of a cone, and mirrored the one as far clockwise.
func coneRay(angle float32) spatial.Vec64 {
	sin, cos := fmath.Sincos(angle)
	return spatial.Vec64{X: -float64(cos), Y: -float64(sin)}
}

func mirrored(d spatial.Vec64) spatial.Vec64 { return spatial.Vec64{X: d.X, Y: -d.Y} }

// appendCone appends the triangles of a beam that reaches an angle to each side of its middle.
func (p *painter) appendCone(f *fan, halfAngle, brightness float32) {
	inner := coneRay(halfAngle * (1 - softShare))
	p.corners = p.polygon.AppendWedge(p.corners[:0], mirrored(inner), inner)
	p.vertices = f.appendTriangles(p.vertices, p.corners, brightness)
	for i := range softWedges {
		outer := coneRay(halfAngle * (1 - float32(softShare*float32(softWedges-1-i)/softWedges)))
		p.corners = p.polygon.AppendWedge(p.polygon.AppendWedge(p.corners[:0], inner, outer), mirrored(outer), mirrored(inner))
		p.vertices = f.appendTriangles(p.vertices, p.corners, brightness*(softWedges-0.5-float32(i))/softWedges)
		inner = outer
	}
}

// castShadows cuts p.polygon by the solids around a light. ToWorld is the map from the light's space.
func (p *painter) castShadows(solids *solids, id entity.ID, toWorld render.Affine, l *Light) error {
	if !solids.gathered && !scene.StageOf(p.c).HasSystem(p.c.Scene(), collision.Name) {
		return fmt.Errorf("scene %q: %s: %w: a Light with Shadows needs the system %q",
			p.c.Scene(), p.c.World().Describe(id), render.ErrInvalid, collision.Name)
	}
	centre := spatial.Vec32{X: toWorld.X, Y: toWorld.Y}
	axisA, axisB := spatial.Vec32{X: toWorld.AX, Y: toWorld.AY}, spatial.Vec32{X: toWorld.BX, Y: toWorld.BY}
	reach := spatial.PointRect(centre).GrowXY(spatial.Vec32{X: axisA.X, Y: axisB.X}.Len(), spatial.Vec32{X: axisA.Y, Y: axisB.Y}.Len())
	a, b := axisA.Float64(), axisB.Float64()
	area := a.Cross(b)
	if area == 0 || !(reach.MaxAbsCoordinate() <= collision.MaxCoordinate) {
		return nil
	}
	origin, rowX, rowY := centre.Float64(), b.Perp().Mul(-1/area), a.Perp().Mul(1/area) // the rows of the inverse of toWorld
	for _, group := range solids.blockers(reach, centre, id, l.Mask.Or(math.MaxUint32)) {
		for i := range group.Edges {
			from, to := group.Edges[i].From.Float64().Sub(origin), group.Edges[i].To.Float64().Sub(origin)
			if from.Cross(to) <= 0 { // it faces the light
				continue
			}
			if area < 0 { // a mirrored light sees every edge run the other way
				from, to = to, from
			}
			p.polygon.Block(spatial.Vec64{X: rowX.Dot(from), Y: rowY.Dot(from)}, spatial.Vec64{X: rowX.Dot(to), Y: rowY.Dot(to)})
		}
	}
	return nil
}

// fan takes a light's triangles to the screen.
type fan struct {
	toScreen render.Affine // from the light's space
	falloff  render.Picture
	color    color.NRGBA
}

// appendTriangles appends a vertex for each point. A vertex's colour cannot exceed white, so a brightness above 1 repeats them.
func (f *fan) appendTriangles(vertices []render.Vertex, corners []spatial.Vec64, brightness float32) []render.Vertex {
	m, radius := &f.toScreen, float32(falloffSide)/2
	u, v := float32(f.falloff.U0)+radius, float32(f.falloff.V0)+radius
	for brightness = float32(brightness * (float32(f.color.A) / 255)); brightness > 0; brightness-- {
		scale := func(channel uint8) uint8 { return uint8(float32(float32(channel)*min(brightness, 1)) + 0.5) }
		tint := color.RGBA{scale(f.color.R), scale(f.color.G), scale(f.color.B), 255}
		vertices = slices.Grow(vertices, len(corners))[:len(vertices)+len(corners)]
		added := vertices[len(vertices)-len(corners):]
		for i, point := range corners { // it assigns single fields, which is several times as fast as copying a Vertex
			x, y, to := float32(point.X), float32(point.Y), &added[i]
			to.X, to.Y = float32(m.AX*x)+float32(m.BX*y)+m.X, float32(m.AY*x)+float32(m.BY*y)+m.Y
			to.U, to.V, to.Color = u+float32(radius*x), v+float32(radius*y), tint
		}
	}
	return vertices
}

// falloffSide is the width of the falloff's picture, in pixels.
const falloffSide = 128

// paintFalloff paints (1 - d²)², where d is the distance from the centre in radii. That is level at the centre and at the rim, so neither shows as a crease.
func paintFalloff() *image.RGBA {
	pixels := image.NewRGBA(image.Rect(0, 0, falloffSide, falloffSide))
	for y := range falloffSide {
		for x := range falloffSide {
			// In half pixels, so that all the arithmetic is exact.
			const rim = (falloffSide - 1) * (falloffSide - 1)
			dx, dy := int64(2*x+1-falloffSide), int64(2*y+1-falloffSide)
			left := max(0, rim-dx*dx-dy*dy)
			level := uint8((255*left*left + rim*rim/2) / (rim * rim))
			pixels.SetRGBA(x, y, color.RGBA{level, level, level, level})
		}
	}
	return pixels
}
