package displaylist

import (
	"slices"

	"github.com/diorama/diorama/internal/base/spatial"
)

// MaxPrimitives is the most quads and triangles that one frame may have.
// It does not stop [Builder.AddQuads], by which the batch stage adds ordinary 2D sprites.
const MaxPrimitives = 1 << 24

// Limit is the limit that a [Builder] enforces. It is a variable so that a test can lower it.
var Limit = MaxPrimitives

// Builder collects a frame's primitives in drawing order, and groups them into batches.
// It reuses its memory from frame to frame. The zero value is empty, and needs a Clip.
type Builder struct {
	// Clip is the part of the screen being drawn. A primitive wholly outside it is dropped, and none is cut.
	Clip spatial.Rect32
	// Overflowed says that primitives were dropped since Reset, for being past the [Limit].
	Overflowed bool

	quads    []Quad
	vertices []Vertex
	pending  []pendingBatch
	batches  []Batch // the result of Finish
	level    int     // see SetLevel
}

// batchKey is what all the primitives of a batch have in common.
type batchKey struct {
	texture   *Texture
	filter    Filter
	triangles bool
}

// pendingBatch is a batch under construction: a range of the builder's quads or of its vertices.
type pendingBatch struct {
	batchKey
	level                  int
	firstQuad, firstVertex int
	quadEnd, vertexEnd     int    // set by Finish
	borrowed               []Quad // if not nil, the batch is just these quads, which stay in the memory of the caller of AddQuads
}

// Reset starts a frame, and invalidates the batches of the one before.
func (b *Builder) Reset() {
	b.quads, b.vertices, b.pending, b.Overflowed = b.quads[:0], b.vertices[:0], b.pending[:0], false
	b.SetLevel(0)
}

// SetLevel gives a level to the primitives that follow, which puts them over those of all lower levels.
// Scenes draw in the order in which they were added, and levels put a pushed scene over the scenes that it paused.
func (b *Builder) SetLevel(level int) { b.level = level }

// SetTopLevel puts the primitives that follow over all those so far.
func (b *Builder) SetTopLevel() {
	for i := range b.pending {
		b.SetLevel(max(b.level, b.pending[i].level))
	}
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
	quads, inner, visible := b.quads[len(b.quads):][:n], b.Clip.Grow(-1), 0
	for visible < len(quads) && SurelyVisible(&quads[visible], &inner) {
		visible++
	}
	for i := visible; i < len(quads); i++ {
		if q := &quads[i]; SurelyVisible(q, &inner) || QuadVisible(q, &b.Clip) {
			quads[visible] = *q
			visible++
		}
	}
	if kept := b.limit(visible); kept > 0 {
		b.ensureBatch(batchKey{t, f, false})
		b.quads = b.quads[:len(b.quads)+kept]
	}
	return visible > 0
}

// AddQuad adds a quad if it is visible.
func (b *Builder) AddQuad(t *Texture, f Filter, q Quad) {
	b.NextQuads(1)[0] = q
	b.CommitQuads(t, f, 1)
}

// AddTriangle adds a triangle if it is visible.
func (b *Builder) AddTriangle(t *Texture, f Filter, u, v, w *Vertex) {
	if TriangleVisible(u, v, w, &b.Clip) && b.limit(1) > 0 {
		b.ensureBatch(batchKey{t, f, true})
		b.vertices = append(b.vertices, *u, *v, *w)
	}
}

// minBorrowed is the number of quads from which a batch of their own costs less than copying them.
const minBorrowed = 1024

// AddQuads adds one or more quads with no test against the clip rectangle or the limit.
// It may refer to them in place of copying them, so they must not change until the next Reset.
func (b *Builder) AddQuads(t *Texture, f Filter, quads []Quad) {
	key := batchKey{t, f, false}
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
	room := max(Limit-len(b.quads)-len(b.vertices)/3, 0)
	if n > room {
		b.Overflowed = true
		return room
	}
	return n
}

// lastBatch returns the last batch if it has a key and the current level, and otherwise nil.
func (b *Builder) lastBatch(key batchKey) *pendingBatch {
	if n := len(b.pending) - 1; n >= 0 {
		if last := &b.pending[n]; last.batchKey == key && last.level == b.level {
			return last
		}
	}
	return nil
}

// ensureBatch starts a batch, unless primitives with a key can be appended to the last one.
func (b *Builder) ensureBatch(key batchKey) {
	if last := b.lastBatch(key); last == nil || last.borrowed != nil {
		b.startBatch(key, nil)
	}
}

func (b *Builder) startBatch(key batchKey, borrowed []Quad) {
	b.pending = append(b.pending, pendingBatch{batchKey: key, level: b.level, firstQuad: len(b.quads), firstVertex: len(b.vertices), borrowed: borrowed})
}

// Finish returns the batches, from the lowest level up. They are good until the next Reset, which must come before more is added.
func (b *Builder) Finish() []Batch {
	// Each batch ends where the next starts, so the ends are found before sorting.
	quadEnd, vertexEnd := len(b.quads), len(b.vertices)
	for i := len(b.pending) - 1; i >= 0; i-- {
		p := &b.pending[i]
		p.quadEnd, p.vertexEnd, quadEnd, vertexEnd = quadEnd, vertexEnd, p.firstQuad, p.firstVertex
	}
	slices.SortStableFunc(b.pending, func(a, b pendingBatch) int { return a.level - b.level })
	b.batches = b.batches[:0]
	for _, p := range b.pending {
		batch := Batch{Texture: p.texture, Filter: p.filter}
		switch {
		case p.triangles:
			batch.Triangles = slices.Clip(b.vertices[p.firstVertex:p.vertexEnd])
		case p.borrowed != nil:
			batch.Quads = slices.Clip(p.borrowed)
		default:
			batch.Quads = slices.Clip(b.quads[p.firstQuad:p.quadEnd])
		}
		b.batches = append(b.batches, batch)
	}
	return b.batches
}
