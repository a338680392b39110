package displaylist

import (
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/render/internal/parallel"
)

// QuadSource makes a quad for each of some numbered items.
type QuadSource interface {
	// FillQuads takes len(quads) items, starting from the one numbered first. It writes the quads of those
	// that show to the start of quads, and returns how many those are. Several goroutines may call it at once.
	FillQuads(first int, quads []Quad) int
}

// deferredQuads is the quads of a frame that are written after their batches have been added, so that several cores can share the work.
type deferredQuads struct {
	jobs   []quadJob
	done   int    // how many of the jobs have run
	items  int    // in all the jobs
	memory []Quad // a quad for each of those items
	runJob func(i int)
}

// quadJob is one batch's worth of a source's items.
type quadJob struct {
	source       QuadSource
	first, count int // the items
	offset       int // where its quads go in deferredQuads.memory
	clip         spatial.Rect32
	visible      []Quad // the result
}

// minDeferred is the number of items from which a batch of their own costs less than it saves.
const minDeferred = 256

// AddQuadsFrom adds the visible quads of a source's first n items. If there are many, they are not asked for until RunDeferred.
func (b *Builder) AddQuadsFrom(t *Texture, f Filter, n int, source QuadSource) {
	if n = b.limit(n); t == nil || n <= 0 {
		return
	}
	if n < minDeferred || b.Intermediate {
		b.CommitQuads(t, f, source.FillQuads(0, b.NextQuads(n)))
		return
	}
	d := &b.deferred
	for first := 0; first < n; first += parallel.ChunkSize {
		count := min(n-first, parallel.ChunkSize)
		d.jobs, d.items = append(d.jobs, quadJob{source: source, first: first, count: count, offset: d.items, clip: b.Clip}), d.items+count
		b.startBatch(batchKey{t, b.state, f, false}, nil)
		b.pending[len(b.pending)-1].job = len(d.jobs)
		b.closeBatch()
	}
}

// RunDeferred writes the quads that AddQuadsFrom has put off. It must be called before Finish.
func (b *Builder) RunDeferred(workers parallel.Workers) {
	d := &b.deferred
	if d.done == len(d.jobs) {
		return
	}
	if d.runJob == nil {
		d.runJob = d.run // bound once, because a method value allocates
	}
	grow.To(&d.memory, d.items) // if that moves it, the jobs that have run keep the old array
	workers.Run(len(d.jobs)-d.done, d.items-d.jobs[d.done].offset, d.runJob)
	d.done = len(d.jobs)
}

// run does one of the jobs that are waiting. It takes a few items at a time, so that their quads are still in the first-level cache when they are tested.
func (d *deferredQuads) run(i int) {
	job := &d.jobs[d.done+i]
	quads, kept := d.memory[job.offset:][:job.count], 0
	for taken := 0; taken < job.count; taken += maxRun {
		room := quads[kept:][:min(maxRun, job.count-taken)]
		kept += keepVisible(room[:job.source.FillQuads(job.first+taken, room)], &job.clip)
	}
	job.visible = quads[:kept:kept]
}

func (d *deferredQuads) reset() {
	clear(d.jobs)
	d.jobs, d.done, d.items = d.jobs[:0], 0, 0
}
