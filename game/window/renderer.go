package window

import (
	"image/color"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/system/render"
)

// The most geometry that one call to Ebitengine submits. Ebitengine copies the vertices twice, so a
// call's worth should stay in the CPU's cache. It merges the calls again into one draw call for the GPU.
const (
	quadsPerCall            = 8192
	triangleVerticesPerCall = 3 * 256
)

// gpuRenderer is the GPU back end: once a frame, it turns the batches of a render.List into
// Ebitengine's triangles. Its vertex buffers are reused for every call, and its index buffers never change.
type gpuRenderer struct {
	textures textureCache

	quadVertices [4 * quadsPerCall]ebiten.Vertex
	quadColors   [quadsPerCall]color.RGBA // the colour already written to each quad's four vertices
	quadIndices  [6 * quadsPerCall]uint32

	triangleVertices [triangleVerticesPerCall]ebiten.Vertex
	triangleIndices  [triangleVerticesPerCall]uint32
}

func newGPURenderer() *gpuRenderer {
	r := &gpuRenderer{textures: textureCache{entries: map[*render.Texture]*gpuTexture{}}}
	for i := range r.quadIndices {
		r.quadIndices[i] = uint32(i/6*4) + [...]uint32{0, 1, 2, 1, 3, 2}[i%6] // two triangles from each quad's four vertices
	}
	for i := range r.triangleIndices {
		r.triangleIndices[i] = uint32(i)
	}
	return r
}

// drawList clears the screen and draws the list's batches in order.
func (r *gpuRenderer) drawList(screen *ebiten.Image, list *render.List) {
	background := list.Clear
	background.A = 0xff // as if over black
	screen.Fill(background)
	for i := range list.Batches {
		r.drawBatch(screen, &list.Batches[i])
	}
	r.textures.endFrame()
}

func (r *gpuRenderer) drawBatch(screen *ebiten.Image, b *render.Batch) {
	if b.Texture == nil || b.Texture.Image == nil || b.Texture.Image.Rect.Empty() {
		return
	}
	texture := r.textures.upload(b.Texture)
	options := ebiten.DrawTrianglesOptions{ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha, DisableMipmaps: true}
	if b.Filter == render.Linear {
		options.Filter = ebiten.FilterLinear
	}
	for quads := range slices.Chunk(b.Quads, quadsPerCall) {
		screen.DrawTriangles32(r.expandQuads(quads), r.quadIndices[:6*len(quads)], texture, &options)
	}
	for corners := range slices.Chunk(b.Triangles[:len(b.Triangles)/3*3], triangleVerticesPerCall) {
		for i, c := range corners {
			setPosition(&r.triangleVertices[i], c.X, c.Y, c.U, c.V)
			setColor(r.triangleVertices[i:i+1], c.Color)
		}
		screen.DrawTriangles32(r.triangleVertices[:len(corners)], r.triangleIndices[:len(corners)], texture, &options)
	}
}

// expandQuads returns four vertices for each quad, in the order of Quad.Corners. They are valid until the next call.
// A quad usually has the same colour as the one that last used its place in the buffer. The
// colour is then not written again, which halves the bytes written.
func (r *gpuRenderer) expandQuads(quads []render.Quad) []ebiten.Vertex {
	vertices, tints := r.quadVertices[:4*len(quads)], r.quadColors[:len(quads)]
	for i := range quads {
		q, v := &quads[i], (*[4]ebiten.Vertex)(vertices[4*i:])
		u0, v0, u1, v1 := float32(q.U0), float32(q.V0), float32(q.U1), float32(q.V1)
		x0, y0, bx, by := q.X, q.Y, q.BX, q.BY
		x1, y1 := x0+q.AX, y0+q.AY
		setPosition(&v[0], x0, y0, u0, v0)
		setPosition(&v[1], x1, y1, u1, v0)
		setPosition(&v[2], x0+bx, y0+by, u0, v1)
		setPosition(&v[3], x1+bx, y1+by, u1, v1)
		if tints[i] != q.Color {
			tints[i] = q.Color
			setColor(v[:], q.Color)
		}
	}
	return vertices
}

// setPosition sets a vertex's position on the screen (x, y) and in the texture (u, v), in pixels.
func setPosition(vertex *ebiten.Vertex, x, y, u, v float32) {
	vertex.DstX, vertex.DstY, vertex.SrcX, vertex.SrcY = x, y, u, v
}

func setColor(vertices []ebiten.Vertex, c color.RGBA) {
	const unit = 1.0 / 0xff
	r, g, b, a := float32(c.R)*unit, float32(c.G)*unit, float32(c.B)*unit, float32(c.A)*unit
	for i := range vertices {
		v := &vertices[i]
		v.ColorR, v.ColorG, v.ColorB, v.ColorA = r, g, b, a
	}
}
