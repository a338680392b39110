package displaylist

import (
	"image"
	"slices"
)

// Recording is a copy of some primitives that a [Builder] was given, which later frames can add again.
type Recording struct {
	quads    []Quad
	vertices []Vertex
	runs     []recordedRun
	lentIn   uint64 // the latest frame whose batches refer to quads, which must not change during that frame
}

// recordedRun is a range of a recording's quads or vertices that belong in one batch.
type recordedRun struct {
	texture   *Texture
	clip      image.Rectangle // of its State
	from, to  int
	filter    Filter
	triangles bool
}

// Position is a point in the sequence of a frame's primitives.
type Position struct {
	batch, quads, vertices int
	borrowed               int // the length of the batch's borrowed quads
	state                  int32
}

// Position returns the end of what has been added so far.
func (b *Builder) Position() Position {
	b.State() // so that there is one
	at := Position{batch: len(b.pending), quads: len(b.quads), vertices: len(b.vertices), state: b.state}
	if b.open { // the next primitives may join the last batch
		at.batch--
		at.borrowed = len(b.pending[at.batch].borrowed)
	}
	return at
}

// Record replaces r with the primitives that were added since a position. It reports false if they cannot be added again:
// if one shows a render target, is deferred or direct, or has a state that differs from the position's in more than its Clip.
func (b *Builder) Record(r *Recording, since Position) bool {
	if r.lentIn == b.frame {
		r.quads = nil
	}
	r.quads, r.vertices, r.runs, r.lentIn = r.quads[:0], r.vertices[:0], r.runs[:0], 0
	for i := since.batch; i < len(b.pending); i++ {
		p := &b.pending[i]
		to := p.to
		if b.open && i == len(b.pending)-1 {
			to = b.end(p.batchKey)
		}
		run := recordedRun{texture: p.texture, clip: b.states[p.state].Clip, filter: p.filter, triangles: p.triangles, from: len(r.quads)}
		switch {
		case p.texture == nil || p.job != 0:
			return false
		case p.triangles:
			run.from, r.vertices = len(r.vertices), append(r.vertices, b.vertices[max(p.from, since.vertices):to]...)
			run.to = len(r.vertices)
		case p.borrowed != nil:
			r.quads = append(r.quads, p.borrowed[since.borrowed:]...)
			run.to = len(r.quads)
		default:
			r.quads = append(r.quads, b.quads[max(p.from, since.quads):to]...)
			run.to = len(r.quads)
		}
		if since.borrowed = 0; run.from == run.to {
			continue
		}
		if p.texture.IsTarget() || p.state != since.state && !sameButForClip(b.states[p.state], b.states[since.state]) {
			return false
		}
		r.runs = append(r.runs, run)
	}
	return true
}

func sameButForClip(a, b State) bool {
	a.Clip = b.Clip
	return a == b
}

// minLent is the number of quads from which a replayed run is a batch of its own, and is not copied.
// It is below minBorrowed because a recording's quads are seldom in the processor's cache.
const minLent = 128

// Replay adds a recording's primitives in the current state, but with the Clip that each had.
func (b *Builder) Replay(r *Recording) {
	if n := len(r.quads) + len(r.vertices)/3; b.limit(n) < n {
		return
	}
	base := b.state
	for i := range r.runs {
		run := &r.runs[i]
		if run.clip != b.states[base].Clip {
			state := b.states[base]
			state.Clip = run.clip
			b.SetState(&state)
		}
		switch key := (batchKey{run.texture, b.state, run.filter, run.triangles}); {
		case run.triangles:
			b.ensureBatch(key)
			b.vertices = append(b.vertices, r.vertices[run.from:run.to]...)
		case run.to-run.from >= minLent:
			b.startBatch(key, slices.Clip(r.quads[run.from:run.to]))
			r.lentIn = b.frame
		default:
			b.ensureBatch(key)
			b.quads = append(b.quads, r.quads[run.from:run.to]...)
		}
		b.state = base
	}
}
