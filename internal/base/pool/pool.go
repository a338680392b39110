// Package pool spreads short jobs over the processor's cores.
//
// Jobs last tens of microseconds, which is what it costs to start a goroutine
// on a sleeping core. So workers stand by: they spin for a moment after each
// run, then park, and exit once the pool has been idle for a while.
package pool

import (
	"context"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"

	"github.com/diorama/diorama/internal/base/recovered"
)

// Job is work in independent parts.
type Job interface{ Do(i int) }

// Pool runs one job at a time. The zero value is ready, and it needs no closing.
type Pool struct {
	busy atomic.Bool
	crew crew
	done chan struct{} // receives when the last part has ended

	// A goroutine reads job and labels only while it has claimed a part and not
	// yet ended it. Run cannot return in that time, so they hold still.
	job        Job
	labels     context.Context
	unclaimed  atomic.Uint64 // a span
	unfinished atomic.Int64

	mu    sync.Mutex // guards fault
	fault fault
}

// SetLabels gives the work of later runs the profile labels of a context, unless that is nil.
func (p *Pool) SetLabels(labels context.Context) { p.labels = labels }

// fault is how the lowest part that did not return ended.
type fault struct {
	found    bool
	part     int
	panicked *recovered.Panic // nil for runtime.Goexit
}

func (f *fault) note(part int, panicked *recovered.Panic) {
	if !f.found || part < f.part {
		*f = fault{true, part, panicked}
	}
}

func (f fault) raise() {
	if f.panicked != nil {
		panic(f.panicked)
	}
	if f.found {
		runtime.Goexit()
	}
}

// Run calls job.Do(0) to job.Do(n-1) on up to GOMAXPROCS goroutines, its own
// among them, and returns when all have ended. A Run inside a job uses that
// job's goroutine alone.
//
// If parts panic, the others still run, and then Run panics with the lowest
// one's [*recovered.Panic]. If a part calls runtime.Goexit, so does Run.
func (p *Pool) Run(n int, job Job) {
	helpers := 0
	if n > 1 {
		helpers = min(n, runtime.GOMAXPROCS(0)) - 1
	}
	if helpers == 0 || !p.busy.CompareAndSwap(false, true) {
		runInline(n, job)
		return
	}
	p.share(n, job, helpers).raise()
}

func runInline(n int, job Job) {
	var f fault
	for i := range n {
		if panicked := try(job, i); panicked != nil {
			f.note(i, panicked)
		}
	}
	f.raise()
}

func try(job Job, i int) (panicked *recovered.Panic) {
	defer func() {
		if r := recover(); r != nil {
			panicked = recovered.From(r)
		}
	}()
	job.Do(i)
	return nil
}

func (p *Pool) share(n int, job Job, helpers int) (f fault) {
	if p.done == nil {
		p.done = make(chan struct{}, 1)
	}
	p.job = job
	p.unfinished.Store(int64(n))
	p.unclaimed.Store(uint64(spanOf(0, n)))
	p.crew.muster(p, helpers)
	defer func() { // also when a part ends this goroutine
		p.end(int64(span(p.unclaimed.Swap(0)).len()))
		spin(minSpin, func() bool { return len(p.done) > 0 })
		<-p.done
		f, p.fault, p.job = p.fault, fault{}, nil
		p.busy.Store(false)
	}()
	p.work(false)
	return f
}

// span is a run of parts: the first in the low half, and the end in the high.
type span uint64

func spanOf(from, to int) span { return span(to)<<32 | span(from) }

func (s span) bounds() (from, to int) { return int(uint32(s)), int(s >> 32) }

func (s span) len() int {
	from, to := s.bounds()
	return to - from
}

func (p *Pool) hasWork() bool { return span(p.unclaimed.Load()).len() > 0 }

// work does parts until none is left to claim. The caller of Run takes them from the front and workers from
// the back, so that from run to run a core meets much the same memory, and finds it in its own cache.
func (p *Pool) work(fromBack bool) {
	for {
		left := span(p.unclaimed.Load())
		from, to := left.bounds()
		if from == to {
			return
		}
		part, rest := from, spanOf(from+1, to)
		if fromBack {
			part, rest = to-1, spanOf(from, to-1)
		}
		if p.unclaimed.CompareAndSwap(uint64(left), uint64(rest)) {
			p.do(part)
		}
	}
}

func (p *Pool) do(i int) {
	var panicked *recovered.Panic
	returned := false
	defer func() {
		if !returned || panicked != nil {
			p.mu.Lock()
			p.fault.note(i, panicked)
			p.mu.Unlock()
		}
		p.end(1)
	}()
	if p.labels != nil {
		pprof.SetGoroutineLabels(p.labels)
	}
	panicked = try(p.job, i)
	returned = true
}

func (p *Pool) end(parts int64) {
	if parts > 0 && p.unfinished.Add(-parts) == 0 {
		p.done <- struct{}{}
	}
}
