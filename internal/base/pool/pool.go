// Package pool is a fork-join worker pool for short jobs. [Pool.Run] splits a [Job] into numbered tasks,
// runs them on the caller and on worker goroutines, and returns when all have ended.
// Parallel cache loops, transform propagation and drawing use it.
//
// Jobs last tens of microseconds, which is what it costs to start a goroutine
// on a sleeping core. So workers stand by: they spin for a moment after each
// run, then park, and exit once the pool has been idle for a while.
//
// A run takes no lock for each task and does not allocate. Which goroutine runs
// which task varies, so a job's result must not depend on that.
package pool

import (
	"context"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"

	"github.com/diorama/diorama/internal/base/recovered"
)

// Job is work that is split into independent tasks. Do runs task i, and is called on several goroutines at once.
type Job interface{ Do(i int) }

// Pool runs one job at a time. The zero value is ready, and it needs no closing.
type Pool struct {
	busy    atomic.Bool // a parallel run is in progress
	workers workers
	done    chan struct{} // receives when the last task has ended

	// A goroutine reads job and labels only while it has claimed a task and not
	// yet ended it. Run cannot return in that time, so they do not change.
	job        Job
	labels     context.Context
	unclaimed  atomic.Uint64 // a taskRange: the tasks that no goroutine has taken
	unfinished atomic.Int64  // the tasks that have not ended, claimed or not

	mu      sync.Mutex // guards the recording of a failure
	failure failure
}

// SetLabels makes the tasks of later runs carry the profiler labels of a context. With nil, it sets none.
func (p *Pool) SetLabels(labels context.Context) { p.labels = labels }

// Run calls job.Do(0) to job.Do(n-1) on up to GOMAXPROCS goroutines, its own
// among them, and returns when all have ended. A Run inside a job uses that
// job's goroutine alone.
//
// If tasks panic, the others still run, and then Run panics with the [*recovered.Panic]
// of the lowest-numbered task. If a task calls runtime.Goexit, so does Run.
func (p *Pool) Run(n int, job Job) {
	numWorkers := 0
	if n > 1 {
		numWorkers = min(n, runtime.GOMAXPROCS(0)) - 1
	}
	var f failure
	if numWorkers > 0 && p.busy.CompareAndSwap(false, true) {
		f = p.runParallel(n, job, numWorkers)
	} else {
		for i := range n {
			p.call(job, i, &f)
		}
	}
	if f.panicked != nil {
		panic(f.panicked)
	} else if f.occurred {
		runtime.Goexit()
	}
}

// runParallel offers the tasks to the workers, runs some itself, and waits until all have ended. The caller has set busy.
func (p *Pool) runParallel(n int, job Job, numWorkers int) (f failure) {
	if p.done == nil {
		p.done = make(chan struct{}, 1)
	}
	p.job = job
	p.unfinished.Store(int64(n))
	p.unclaimed.Store(uint64(newTaskRange(0, n)))
	p.workers.ensureAwake(p, numWorkers)
	defer func() {
		// If a task has called runtime.Goexit on this goroutine, some may still be unclaimed. They are abandoned.
		p.markFinished(int64(taskRange(p.unclaimed.Swap(0)).len()))
		spin(minSpin, func() bool { return len(p.done) > 0 }) // the last tasks usually end sooner than a blocked goroutine could wake
		<-p.done
		f, p.failure, p.job = p.failure, failure{}, nil
		p.busy.Store(false)
	}()
	p.runTasks(false)
	return f // the deferred function sets f
}

// taskRange is a half-open range of task numbers, packed so that one compare-and-swap can claim a task
// from either end. The start is in the low 32 bits, and the end in the high 32.
type taskRange uint64

func newTaskRange(from, to int) taskRange { return taskRange(to)<<32 | taskRange(from) }

func (s taskRange) bounds() (from, to int) { return int(uint32(s)), int(s >> 32) }

func (s taskRange) len() int { return int(s>>32) - int(uint32(s)) }

func (p *Pool) hasWork() bool { return taskRange(p.unclaimed.Load()).len() > 0 }

// runTasks claims and runs tasks until none is left. The caller of Run takes them from the front and workers from
// the back, so that from run to run a core meets much the same memory, and finds it in its own cache.
func (p *Pool) runTasks(fromBack bool) {
	for {
		left := taskRange(p.unclaimed.Load())
		from, to := left.bounds()
		if from == to {
			return
		}
		task, rest := from, newTaskRange(from+1, to)
		if fromBack {
			task, rest = to-1, newTaskRange(from, to-1)
		}
		if p.unclaimed.CompareAndSwap(uint64(left), uint64(rest)) {
			p.runTask(task)
		}
	}
}

// runTask runs one claimed task, and counts it as finished even if it panics or calls runtime.Goexit.
func (p *Pool) runTask(i int) {
	defer p.markFinished(1)
	if p.labels != nil {
		pprof.SetGoroutineLabels(p.labels)
	}
	p.call(p.job, i, &p.failure)
}

// markFinished counts tasks as ended. The goroutine that counts the last one wakes the caller of Run.
func (p *Pool) markFinished(tasks int64) {
	if tasks > 0 && p.unfinished.Add(-tasks) == 0 {
		p.done <- struct{}{}
	}
}

// failure records a task that did not return, because it panicked or called runtime.Goexit. Of several it keeps
// the one with the lowest number, so that what [Pool.Run] reports does not depend on timing.
type failure struct {
	occurred bool
	task     int
	panicked *recovered.Panic // nil for runtime.Goexit
}

// call runs task i. If the task panics or calls runtime.Goexit, call records that in f. It stops a panic, but cannot stop Goexit.
func (p *Pool) call(job Job, i int, f *failure) {
	returned := false
	defer func() {
		if !returned {
			panicked := recovered.From(recover())
			p.mu.Lock()
			defer p.mu.Unlock()
			if !f.occurred || i < f.task {
				*f = failure{true, i, panicked}
			}
		}
	}()
	job.Do(i)
	returned = true
}
