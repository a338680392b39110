package window

import (
	"image/color"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/system/render"
)

// These say how much one call submits. Ebitengine copies the vertices twice, so they
// should stay in the processor's cache. It joins the calls again for the GPU.
const (
	quadsAtOnce   = 8192
	cornersAtOnce = 3 * 256
)

// painter submits draw lists to the GPU.
type painter struct {
	textures textures

	quads       [4 * quadsAtOnce]ebiten.Vertex
	tints       [quadsAtOnce]color.RGBA // what quads holds
	quadIndices [6 * quadsAtOnce]uint32

	corners       [cornersAtOnce]ebiten.Vertex
	cornerIndices [cornersAtOnce]uint32
}

func newPainter() *painter {
	p := new(painter)
	for i := range p.quadIndices {
		p.quadIndices[i] = uint32(i/6*4) + [...]uint32{0, 1, 2, 1, 3, 2}[i%6]
	}
	for i := range p.cornerIndices {
		p.cornerIndices[i] = uint32(i)
	}
	return p
}

func (p *painter) paint(screen *ebiten.Image, list *render.List) {
	ground := list.Clear
	ground.A = 0xff // as if over black
	screen.Fill(ground)
	for i := range list.Batches {
		p.batch(screen, &list.Batches[i])
	}
	p.textures.endFrame()
}

func (p *painter) batch(screen *ebiten.Image, b *render.Batch) {
	if b.Texture == nil || b.Texture.Image == nil || b.Texture.Image.Rect.Empty() {
		return
	}
	source := p.textures.image(b.Texture)
	options := ebiten.DrawTrianglesOptions{ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha, DisableMipmaps: true}
	if b.Filter == render.Linear {
		options.Filter = ebiten.FilterLinear
	}
	for quads := range slices.Chunk(b.Quads, quadsAtOnce) {
		screen.DrawTriangles32(p.expand(quads), p.quadIndices[:6*len(quads)], source, &options)
	}
	for corners := range slices.Chunk(b.Triangles[:len(b.Triangles)/3*3], cornersAtOnce) {
		for i, c := range corners {
			place(&p.corners[i], c.X, c.Y, c.U, c.V)
			tint(p.corners[i:i+1], c.Color)
		}
		screen.DrawTriangles32(p.corners[:len(corners)], p.cornerIndices[:len(corners)], source, &options)
	}
}

// expand returns the corners of each quad, in the order of its Corners method.
// Most quads have the colour of the last in their place, which halves the writing.
func (p *painter) expand(quads []render.Quad) []ebiten.Vertex {
	vertices, tints := p.quads[:4*len(quads)], p.tints[:len(quads)]
	for i := range quads {
		q, v := &quads[i], (*[4]ebiten.Vertex)(vertices[4*i:])
		u0, v0, u1, v1 := float32(q.U0), float32(q.V0), float32(q.U1), float32(q.V1)
		x0, y0, bx, by := q.X, q.Y, q.BX, q.BY
		x1, y1 := x0+q.AX, y0+q.AY
		place(&v[0], x0, y0, u0, v0)
		place(&v[1], x1, y1, u1, v0)
		place(&v[2], x0+bx, y0+by, u0, v1)
		place(&v[3], x1+bx, y1+by, u1, v1)
		if tints[i] != q.Color {
			tints[i] = q.Color
			tint(v[:], q.Color)
		}
	}
	return vertices
}

func place(vertex *ebiten.Vertex, x, y, u, v float32) {
	vertex.DstX, vertex.DstY, vertex.SrcX, vertex.SrcY = x, y, u, v
}

func tint(vertices []ebiten.Vertex, c color.RGBA) {
	const unit = 1.0 / 0xff
	r, g, b, a := float32(c.R)*unit, float32(c.G)*unit, float32(c.B)*unit, float32(c.A)*unit
	for i := range vertices {
		v := &vertices[i]
		v.ColorR, v.ColorG, v.ColorB, v.ColorA = r, g, b, a
	}
}
