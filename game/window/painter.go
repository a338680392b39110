package window

import (
	"image/color"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/system/render"
)

// quadsAtOnce is how many quads one call submits. Ebitengine passes over the
// vertices three times, so they should fit the processor's cache; it joins the calls again for the GPU.
const quadsAtOnce = 256

// painter submits draw lists to the GPU. It is never copied.
type painter struct {
	textures  textures
	vertices  [4 * quadsAtOnce]ebiten.Vertex
	quads     []uint32 // indices: two triangles for every four vertices
	triangles []uint32 // indices: each vertex in turn
}

func (p *painter) paint(screen *ebiten.Image, list *render.List) {
	if p.quads == nil {
		for i := uint32(0); i < 4*quadsAtOnce; i += 4 {
			p.quads = append(p.quads, i, i+1, i+2, i+1, i+3, i+2)
			p.triangles = append(p.triangles, i, i+1, i+2, i+3)
		}
	}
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
		expand(p.vertices[:], quads)
		screen.DrawTriangles32(p.vertices[:4*len(quads)], p.quads[:6*len(quads)], source, &options)
	}
	for corners := range slices.Chunk(b.Triangles[:len(b.Triangles)/3*3], len(p.vertices)/3*3) {
		for i, c := range corners {
			place(&p.vertices[i], c.X, c.Y, c.U, c.V, scaleOf(c.Color))
		}
		screen.DrawTriangles32(p.vertices[:len(corners)], p.triangles[:len(corners)], source, &options)
	}
}

// expand writes the corners of each quad, in the order of its Corners method.
func expand(vertices []ebiten.Vertex, quads []render.Quad) {
	for i := range quads {
		q, v := &quads[i], (*[4]ebiten.Vertex)(vertices[4*i:])
		u0, v0, u1, v1, tint := float32(q.U0), float32(q.V0), float32(q.U1), float32(q.V1), scaleOf(q.Color)
		x, y := q.X+q.AX, q.Y+q.AY
		place(&v[0], q.X, q.Y, u0, v0, tint)
		place(&v[1], x, y, u1, v0, tint)
		place(&v[2], q.X+q.BX, q.Y+q.BY, u0, v1, tint)
		place(&v[3], x+q.BX, y+q.BY, u1, v1, tint)
	}
}

type scale struct{ r, g, b, a float32 }

func scaleOf(c color.RGBA) scale {
	const unit = 1.0 / 0xff
	return scale{float32(c.R) * unit, float32(c.G) * unit, float32(c.B) * unit, float32(c.A) * unit}
}

func place(vertex *ebiten.Vertex, x, y, u, v float32, tint scale) {
	vertex.DstX, vertex.DstY, vertex.SrcX, vertex.SrcY = x, y, u, v
	vertex.ColorR, vertex.ColorG, vertex.ColorB, vertex.ColorA = tint.r, tint.g, tint.b, tint.a
}
