package window

import (
	"image"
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
	shaders  shaderCache
	backdrop render.Texture // the render target that holds a copy of the picture for a camera's shader to read

	quadVertices [4 * quadsPerCall]ebiten.Vertex
	quadColors   [quadsPerCall]color.RGBA // the colour already written to each quad's four vertices
	quadIndices  [6 * quadsPerCall]uint32

	triangleVertices [triangleVerticesPerCall]ebiten.Vertex
	triangleIndices  [triangleVerticesPerCall]uint32
}

// newGPURenderer returns a renderer that passes each fault of a shader to onError, once, and draws without that shader.
func newGPURenderer(onError func(error)) *gpuRenderer {
	r := &gpuRenderer{textures: textureCache{entries: map[*render.Texture]*gpuTexture{}}, shaders: newShaderCache(onError)}
	for i := range r.quadIndices {
		r.quadIndices[i] = uint32(i/6*4) + [...]uint32{0, 1, 2, 1, 3, 2}[i%6] // two triangles from each quad's four vertices
	}
	for i := range r.triangleIndices {
		r.triangleIndices[i] = uint32(i)
	}
	return r
}

// drawList draws the list's render targets, and then the screen.
func (r *gpuRenderer) drawList(screen *ebiten.Image, list *render.List) {
	for _, p := range list.Passes {
		r.drawPass(r.textures.image(p.Target), p.Clear, p.Batches)
	}
	background := list.Clear
	background.A = 0xff // as if over black
	r.drawPass(screen, background, list.Batches)
	r.textures.endFrame()
}

func (r *gpuRenderer) drawPass(target *ebiten.Image, background color.RGBA, batches []render.Batch) {
	target.Fill(background)
	for i := range batches {
		b, dst := &batches[i], target
		if b.Clip != (image.Rectangle{}) {
			dst = target.SubImage(b.Clip).(*ebiten.Image)
		}
		switch {
		case dst.Bounds().Empty():
		case b.Direct != nil:
			b.Direct.Draw(dst, b.Direct.ToScreen)
		case b.Texture == nil && b.Shader != nil:
			r.redraw(dst, target.Bounds().Size(), b.Shader)
		case b.Texture != nil && sizeOf(b.Texture) != image.Point{}:
			r.drawBatch(dst, b)
		}
	}
}

// redraw replaces what has been drawn on part of a target by what a shader makes of it.
func (r *gpuRenderer) redraw(dst *ebiten.Image, targetSize image.Point, call *render.ShaderCall) {
	p := r.shaders.prepare(call, nil, false)
	if p == nil {
		return
	}
	size, area := &r.backdrop.TargetSize, dst.Bounds()
	*size = image.Pt(max(size.X, targetSize.X), max(size.Y, targetSize.Y)) // it only grows, since targets of several sizes take turns
	u0, v0, u1, v1 := uint16(area.Min.X), uint16(area.Min.Y), uint16(area.Max.X), uint16(area.Max.Y)
	whole := r.expandQuads([]render.Quad{{
		X: float32(u0), Y: float32(v0), AX: float32(u1 - u0), BY: float32(v1 - v0), U0: u0, V0: v0, U1: u1, V1: v1, Color: color.RGBA{255, 255, 255, 255},
	}})
	copied := r.textures.image(&r.backdrop).SubImage(area).(*ebiten.Image)
	copied.DrawTriangles32(whole, r.quadIndices[:6], dst, &ebiten.DrawTrianglesOptions{Blend: ebiten.BlendCopy})
	r.shaders.report(p.draw(dst, copied, whole, r.quadIndices[:6], ebiten.BlendCopy))
}

func (r *gpuRenderer) drawBatch(dst *ebiten.Image, b *render.Batch) {
	s := submission{dst: dst, texture: r.textures.image(b.Texture), batch: b, shaders: &r.shaders}
	if b.Shader != nil {
		s.program = r.shaders.prepare(b.Shader, b.Colors, false)
	}
	for quads := b.Quads; len(quads) > 0; {
		n := min(len(quads), quadsPerCall)
		if s.program != nil {
			n = countSamePicture(quads[:n])
		}
		s.submit(r.expandQuads(quads[:n]), r.quadIndices[:6*n])
		quads = quads[n:]
	}
	for corners := range slices.Chunk(b.Triangles[:len(b.Triangles)/3*3], triangleVerticesPerCall) {
		for i, c := range corners {
			setPosition(&r.triangleVertices[i], c.X, c.Y, c.U, c.V)
			setColor(r.triangleVertices[i:i+1], c.Color)
		}
		s.submit(r.triangleVertices[:len(corners)], r.triangleIndices[:len(corners)])
	}
}

// countSamePicture counts the leading quads that show the same part of their texture.
func countSamePicture(quads []render.Quad) int {
	for i := range quads {
		if q, first := &quads[i], &quads[0]; q.U0 != first.U0 || q.V0 != first.V0 || q.U1 != first.U1 || q.V1 != first.V1 {
			return i
		}
	}
	return len(quads)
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
