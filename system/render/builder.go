package render

import (
	"image"
	"image/color"
	"slices"
)

// builder gathers a frame's geometry in two arrays, and cuts them into batches.
type builder struct {
	quads    []Quad
	vertices []Vertex
	runs     []run
	list     List

	// level is that of the scene being drawn. Scenes arrive in the order added, and the list has them by level.
	level      int
	overflowed bool // geometry was dropped, for being past the limit

	// Quads of the open material can join the last run with no other check, until there are room of them in all.
	open material
	room int
}

// MaxPrimitives is the most quads and triangles that one frame may have, beside those of plain sprites.
const MaxPrimitives = 1 << 24

// primitiveLimit is a variable so that a test can reach it.
var primitiveLimit = MaxPrimitives

// run is a batch that is being gathered.
type run struct {
	material
	level           int
	quads, vertices span   // of the builder's arrays; finish sets their ends
	lent            []Quad // if it has these, they are all that it has
}

type material struct {
	texture   *Texture
	filter    Filter
	triangles bool
}

func (b *builder) reset() {
	b.quads, b.vertices, b.runs, b.overflowed = b.quads[:0], b.vertices[:0], b.runs[:0], false
	b.setLevel(0)
}

func (b *builder) setLevel(level int) { b.level, b.room = level, 0 }

// raise puts the geometry that follows over all the scenes.
func (b *builder) raise() {
	for i := range b.runs {
		b.setLevel(max(b.level, b.runs[i].level))
	}
}

// full reports whether the frame has reached its limit, and if so notes that something is being dropped.
func (b *builder) full() bool {
	if len(b.quads)+len(b.vertices)/3 < primitiveLimit {
		return false
	}
	b.overflowed = true
	return true
}

// last returns the latest run if more geometry of a material can join it, or else nil.
func (b *builder) last(m material) *run {
	if n := len(b.runs) - 1; n >= 0 && b.runs[n].material == m && b.runs[n].level == b.level {
		return &b.runs[n]
	}
	return nil
}

func (b *builder) startRun(m material, lent []Quad) {
	b.runs = append(b.runs, run{m, b.level, span{from: len(b.quads)}, span{from: len(b.vertices)}, lent})
	b.room = 0
}

// use says what the geometry that follows is.
func (b *builder) use(m material) {
	if r := b.last(m); r == nil || r.lent != nil {
		b.startRun(m, nil)
	}
}

// worthLending is the number of quads from which a batch of their own costs less than copying them.
const worthLending = 1024

// addQuads adds quads that will not change until the next frame.
func (b *builder) addQuads(t *Texture, f Filter, quads []Quad) {
	m := material{t, f, false}
	if r := b.last(m); r != nil {
		if last := r.lent; cap(last) > len(last) && &last[:len(last)+1][len(last)] == &quads[0] {
			r.lent = last[:len(last)+len(quads)]
			return
		}
	}
	if len(quads) >= worthLending {
		b.startRun(m, quads)
		return
	}
	b.use(m)
	b.quads = append(b.quads, quads...)
}

// draft returns the memory of the next quad, which counts only after keep. Writing it there saves a copy.
func (b *builder) draft() *Quad {
	n := len(b.quads)
	b.quads = slices.Grow(b.quads, 1)
	return &b.quads[:n+1][n]
}

func (b *builder) keep(t *Texture, f Filter) {
	if t != b.open.texture || f != b.open.filter || len(b.quads) >= b.room {
		if b.full() {
			return
		}
		b.open = material{t, f, false}
		b.use(b.open)
		b.room = primitiveLimit - len(b.vertices)/3
	}
	b.quads = b.quads[:len(b.quads)+1]
}

func (b *builder) addQuad(t *Texture, f Filter, q Quad) {
	*b.draft() = q
	b.keep(t, f)
}

func (b *builder) addTriangle(t *Texture, f Filter, u, v, w Vertex) {
	if !b.full() {
		b.use(material{t, f, true})
		b.vertices = append(b.vertices, u, v, w)
	}
}

func (b *builder) finish(size image.Point, ground color.RGBA) *List {
	b.list = List{size.X, size.Y, ground, b.list.Batches[:0]}
	quads, vertices := len(b.quads), len(b.vertices)
	for i := len(b.runs) - 1; i >= 0; i-- { // each ends where the next starts
		r := &b.runs[i]
		r.quads.to, r.vertices.to, quads, vertices = quads, vertices, r.quads.from, r.vertices.from
	}
	if byLevel := func(a, b run) int { return a.level - b.level }; !slices.IsSortedFunc(b.runs, byLevel) {
		slices.SortStableFunc(b.runs, byLevel)
	}
	for _, r := range b.runs {
		batch := Batch{Texture: r.texture, Filter: r.filter}
		switch {
		case r.triangles:
			batch.Triangles = slices.Clip(b.vertices[r.vertices.from:r.vertices.to])
		case r.lent != nil:
			batch.Quads = slices.Clip(r.lent)
		default:
			batch.Quads = slices.Clip(b.quads[r.quads.from:r.quads.to])
		}
		b.list.Batches = append(b.list.Batches, batch)
	}
	return &b.list
}
