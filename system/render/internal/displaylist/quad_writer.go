package displaylist

// maxRun is the most quads that a [QuadWriter] commits at once. They are then still in the first-level cache.
const maxRun = 128

// QuadWriter adds a series of quads to a [Builder], such as the letters of a text or the tiles of a map.
// It commits each run with one texture together, so that most quads cost no call.
// Nothing else may be added to the builder between Prepare and Flush.
type QuadWriter struct {
	out     *Builder
	filter  Filter
	texture *Texture // of the open run
	run     []Quad   // the builder's memory for the open run
	used    int      // the quads of run that Next has handed out
}

// NewQuadWriter returns a writer of quads that have one filter.
func NewQuadWriter(out *Builder, f Filter) QuadWriter { return QuadWriter{out: out, filter: f} }

// Prepare makes room for a quad with a texture. It is apart from Next so that the compiler can inline both.
func (w *QuadWriter) Prepare(t *Texture) {
	if t != w.texture || w.used == len(w.run) {
		w.startRun(t)
	}
}

// Next returns the memory of the quad that was prepared, for the caller to fill. It is dropped if it is not visible or its texture is nil.
func (w *QuadWriter) Next() *Quad {
	w.used++
	return &w.run[w.used-1]
}

func (w *QuadWriter) startRun(t *Texture) {
	w.Flush()
	w.texture, w.run = t, w.out.NextQuads(maxRun)
}

// Flush commits the quads that have been written.
func (w *QuadWriter) Flush() {
	if w.used > 0 {
		w.out.CommitQuads(w.texture, w.filter, w.used)
	}
	w.run, w.used = nil, 0
}
