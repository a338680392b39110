package displaylist

import (
	"slices"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
)

// MaxPrimitives is the most quads and triangles that one frame may have.
// It does not stop [Builder.AddQuads], by which the batch stage adds ordinary 2D sprites.
const MaxPrimitives = 1 << 24

// Limit is the limit that a [Builder] enforces. It is a variable so that a test can lower it.
var Limit = MaxPrimitives

// Builder collects a frame's primitives in drawing order, and groups them into batches.
// It reuses its memory from frame to frame. The zero value is empty, and needs a Clip.
type Builder struct {
	// Clip is the part of the screen being drawn. A primitive wholly outside it is dropped. Only [State.Clip] cuts one.
	Clip spatial.Rect32
	// Overflowed says that primitives were dropped since Reset, for being past the [Limit].
	Overflowed bool
	// Intermediate says that the batches go on to another builder. It then defers no quads, and Finish keeps the batches that show a render target.
	Intermediate bool

	quads      []Quad
	vertices   []Vertex
	pending    []pendingBatch
	open       bool     // the last of pending may still grow, and its field to is not set
	appendable batchKey // the key of that batch, if it is open and not borrowed; otherwise zero
	states     []State  // all that this frame has used
	state      int32    // the index of the current one
	targets    []target
	deferred   deferredQuads
	frame      uint64 // counts the calls of Reset

	batches []Batch // the results of Finish
	passes  []Pass
}

// batchKey is what all the primitives of a batch have in common.
type batchKey struct {
	texture   *Texture
	state     int32 // an index in Builder.states
	filter    Filter
	triangles bool
}

// pendingBatch is a batch under construction.
type pendingBatch struct {
	batchKey
	from, to int     // a range of the builder's quads or of its vertices
	borrowed []Quad  // if not nil, the batch is just these quads, which stay in the memory of the caller of AddQuads
	direct   *Direct // see AddDirect
	job      int     // 0, or 1 plus the index of the deferred job that writes its quads
}

// Reset starts a frame, and invalidates the batches of the one before.
func (b *Builder) Reset() {
	b.quads, b.vertices, b.pending, b.open, b.Overflowed = b.quads[:0], b.vertices[:0], b.pending[:0], false, false
	b.states, b.state, b.targets = append(b.states[:0], State{}), 0, b.targets[:0]
	b.appendable = batchKey{}
	b.deferred.reset()
	b.frame++
}

// NextQuads returns the memory of the next n quads, for the caller to fill and then commit. Writing a quad's
// fields in place is several times as fast as building a Quad and copying it, which stalls on store forwarding.
func (b *Builder) NextQuads(n int) []Quad {
	b.quads = slices.Grow(b.quads, n)
	return b.quads[len(b.quads):][:n]
}

// CommitQuads adds those of the first n quads from NextQuads that are visible, and reports whether any is.
// With a nil texture none is. The memory from NextQuads must not be used afterwards.
func (b *Builder) CommitQuads(t *Texture, f Filter, n int) bool {
	if t == nil {
		return false
	}
	visible := keepVisible(b.quads[len(b.quads):][:n], &b.Clip)
	if kept := b.limit(visible); kept > 0 {
		b.ensureBatch(batchKey{t, b.state, f, false})
		b.quads = b.quads[:len(b.quads)+kept]
	}
	return visible > 0
}

// keepVisible moves the quads that overlap a rectangle to the front, and counts them.
func keepVisible(quads []Quad, clip *spatial.Rect32) (visible int) {
	inner := clip.Grow(-1)
	for visible < len(quads) && SurelyVisible(&quads[visible], &inner) {
		visible++
	}
	for i := visible; i < len(quads); i++ {
		if q := &quads[i]; SurelyVisible(q, &inner) || QuadVisible(q, clip) {
			quads[visible] = *q
			visible++
		}
	}
	return visible
}

// AddQuad adds a quad if it is visible.
func (b *Builder) AddQuad(t *Texture, f Filter, q Quad) {
	b.NextQuads(1)[0] = q
	b.CommitQuads(t, f, 1)
}

// AddTriangle adds a triangle if it is visible.
func (b *Builder) AddTriangle(t *Texture, f Filter, u, v, w *Vertex) {
	if TriangleVisible(u, v, w, &b.Clip) && b.limit(1) > 0 {
		b.ensureBatch(batchKey{t, b.state, f, true})
		b.vertices = append(b.vertices, *u, *v, *w)
	}
}

// AddTriangles is AddTriangle for each three vertices.
func (b *Builder) AddTriangles(t *Texture, f Filter, vertices []Vertex) {
	for len(vertices) >= 3 {
		// A triangle is visible if its first corner is, and the other two are finite. Runs of those are copied together.
		n := 0
		for ; n+3 <= len(vertices); n += 3 {
			v := vertices[n : n+3 : n+3]
			if !b.Clip.ContainsPoint(spatial.Vec32{X: v[0].X, Y: v[0].Y}) || !renderdata.IsFinite(v[1].X+v[1].Y+v[2].X+v[2].Y) {
				break
			}
		}
		if n == 0 {
			n = 3
			b.AddTriangle(t, f, &vertices[0], &vertices[1], &vertices[2])
		} else if kept := b.limit(n / 3); kept > 0 {
			b.ensureBatch(batchKey{t, b.state, f, true})
			b.vertices = append(b.vertices, vertices[:3*kept]...)
		}
		vertices = vertices[n:]
	}
}

// minBorrowed is the number of quads from which a batch of their own costs less than copying them.
const minBorrowed = 1024

// AddQuads adds one or more quads with no test against the clip rectangle or the limit.
// It may refer to them in place of copying them, so they must not change until the next Reset.
func (b *Builder) AddQuads(t *Texture, f Filter, quads []Quad) {
	key := batchKey{t, b.state, f, false}
	switch last := b.lastBatch(key); {
	case last != nil && adjoin(last.borrowed, quads):
		last.borrowed = last.borrowed[:len(last.borrowed)+len(quads)]
	case len(quads) >= minBorrowed:
		b.startBatch(key, quads)
	default:
		b.ensureBatch(key)
		b.quads = append(b.quads, quads...)
	}
}

// adjoin reports whether next starts where first ends, in the same array.
func adjoin(first, next []Quad) bool {
	return cap(first) > len(first) && &first[:len(first)+1][len(first)] == &next[0]
}

// limit returns how many of n more primitives fit in the frame, and sets Overflowed if not all do.
func (b *Builder) limit(n int) int {
	room := max(Limit-len(b.quads)-len(b.vertices)/3-b.deferred.items, 0)
	if n > room {
		b.Overflowed = true
		return room
	}
	return n
}

// AddShaderPass adds a batch that runs the state's Shader over all that has been drawn in the state's Clip.
func (b *Builder) AddShaderPass() { b.AddDirect(nil) }

// AddDirect adds a batch that has no texture and no geometry, and only calls a function.
func (b *Builder) AddDirect(direct *Direct) {
	b.startBatch(batchKey{state: b.state}, nil)
	b.pending[len(b.pending)-1].direct = direct
	b.closeBatch()
}

// Mark ends the last batch, and returns the number of batches so far.
func (b *Builder) Mark() int {
	b.closeBatch()
	return len(b.pending)
}

// RaiseUnlit moves the batches since a [Builder.Mark] whose state is Unlit after the others. Each group keeps its order.
func (b *Builder) RaiseUnlit(mark int) {
	b.closeBatch()
	end, kept := len(b.pending), mark
	for i := mark; i < end; i++ {
		if p := b.pending[i]; b.states[p.state].Unlit {
			b.pending = append(b.pending, p)
		} else {
			b.pending[kept] = p
			kept++
		}
	}
	b.pending = append(b.pending[:kept], b.pending[end:]...)
}

// lastBatch returns the last batch if it is open and has a key, and otherwise nil.
func (b *Builder) lastBatch(key batchKey) *pendingBatch {
	if b.open {
		if last := &b.pending[len(b.pending)-1]; last.batchKey == key {
			return last
		}
	}
	return nil
}

// ensureBatch starts a batch, unless primitives with a key can be appended to the last one.
func (b *Builder) ensureBatch(key batchKey) {
	if key != b.appendable {
		b.startBatch(key, nil)
	}
}

func (b *Builder) startBatch(key batchKey, borrowed []Quad) {
	b.closeBatch()
	b.pending, b.open = append(b.pending, pendingBatch{batchKey: key, from: b.end(key), borrowed: borrowed}), true
	if borrowed == nil {
		b.appendable = key
	}
}

func (b *Builder) closeBatch() {
	if b.open {
		last := &b.pending[len(b.pending)-1]
		last.to, b.open, b.appendable = b.end(last.batchKey), false, batchKey{}
	}
}

// end returns the length of the array that holds the primitives of a batch.
func (b *Builder) end(key batchKey) int {
	if key.triangles {
		return len(b.vertices)
	}
	return len(b.quads)
}
