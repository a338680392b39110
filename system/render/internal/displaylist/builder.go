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

	// The fast path of CommitQuad: while len(quads) < fastUntil, a quad with fastKey joins the last batch with no other check.
	fastKey   batchKey
	fastUntil int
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
func (b *Builder) SetLevel(level int) { b.level, b.fastUntil = level, 0 }

// SetTopLevel puts the primitives that follow over all those so far.
func (b *Builder) SetTopLevel() {
	for i := range b.pending {
		b.SetLevel(max(b.level, b.pending[i].level))
	}
}

// NextQuad returns the memory of the next quad, for the caller to fill and then commit. That saves the copy that AddQuad makes.
func (b *Builder) NextQuad() *Quad {
	n := len(b.quads)
	b.quads = slices.Grow(b.quads, 1)
	return &b.quads[:n+1][n]
}

// CommitQuad adds the quad that NextQuad returned if it is visible, and reports whether it is.
func (b *Builder) CommitQuad(t *Texture, f Filter) bool {
	n := len(b.quads)
	if t == nil || !QuadVisible(&b.quads[:n+1][n], &b.Clip) {
		return false
	}
	if t != b.fastKey.texture || f != b.fastKey.filter || n >= b.fastUntil {
		if b.checkLimit() {
			return true
		}
		b.fastKey = batchKey{t, f, false}
		b.ensureBatch(b.fastKey)
		b.fastUntil = Limit - len(b.vertices)/3
	}
	b.quads = b.quads[:n+1]
	return true
}

// AddQuad adds a quad if it is visible.
func (b *Builder) AddQuad(t *Texture, f Filter, q Quad) {
	*b.NextQuad() = q
	b.CommitQuad(t, f)
}

// AddTriangle adds a triangle if it is visible.
func (b *Builder) AddTriangle(t *Texture, f Filter, u, v, w *Vertex) {
	if TriangleVisible(u, v, w, &b.Clip) && !b.checkLimit() {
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

// checkLimit reports whether the frame is full, and if so sets Overflowed.
func (b *Builder) checkLimit() (full bool) {
	full = len(b.quads)+len(b.vertices)/3 >= Limit
	b.Overflowed = b.Overflowed || full
	return full
}

// lastBatch returns the last batch if it has a key and the current level, and otherwise nil.
func (b *Builder) lastBatch(key batchKey) *pendingBatch {
	if n := len(b.pending) - 1; n >= 0 && b.pending[n].batchKey == key && b.pending[n].level == b.level {
		return &b.pending[n]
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
	b.fastUntil = 0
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
