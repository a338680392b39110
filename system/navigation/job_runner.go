package navigation

import (
	"math"
	"slices"

	"github.com/diorama/diorama/system/navigation/internal/grid"
)

// jobRunner runs one job at a time, on an index of the grid that it changes only between jobs. It is a cache, and after
// a restore it may not be where a saved job says. If it is ahead, it only counts the work until the job catches up.
// If it is behind, it catches up. If it has another job, it starts afresh.
type jobRunner struct {
	index    gridIndex
	request  request
	progress jobProgress
	// begin and step are those of a search or a flow field.
	begin func(*grid.Map, request)
	step  func(work int) (used int, done bool)
}

// jobProgress is how much of a job has really been done. The total at which a job is done does not depend on how its work is divided.
type jobProgress struct {
	work int64
	done bool
}

// credit gives a job up to some work, out of what has really been done. It returns how much that was.
func (p jobProgress) credit(j *job, work int) (used int, done bool) {
	used = int(min(int64(work), max(0, p.work-j.Work)))
	j.Work += int64(used)
	return used, p.done && j.Work >= p.work
}

// run goes on with a job for some work, and returns how much of that it used.
func (r *jobRunner) run(j *job, s *state, work int) (used int, done bool, err error) {
	if r.request != j.Request {
		if err := r.start(j, s); err != nil {
			return 0, false, err
		}
	}
	for p := &r.progress; !p.done; {
		behind := j.Work - p.work // kept apart from work, since their sum could overflow
		grant := min(behind, math.MaxInt32)
		if behind <= 0 {
			grant = int64(work) + behind
		}
		if grant >= 0 {
			used, p.done = r.step(int(grant))
			p.work += int64(used)
		}
		if behind <= 0 {
			break
		}
	}
	if used, done = r.progress.credit(j, work); done {
		r.request = request{} // the caller takes the result, so the same request again must start from the beginning
	}
	return used, done, nil
}

// start begins a job on the version of the grid that it asks for.
func (r *jobRunner) start(j *job, s *state) error {
	r.request = request{}
	version := &s.Grid
	if len(j.Undo) > 0 {
		past := clone(s.Grid)
		for _, e := range slices.Backward(j.Undo) {
			past.Set(int(e.X), int(e.Y), e.Cost)
		}
		version = &past
	}
	if err := r.index.sync(version); err != nil {
		return err
	}
	if err := r.index.checkRadius(j.Request.Radius); err != nil {
		return err
	}
	r.begin(&r.index.Map, j.Request)
	r.request, r.progress = j.Request, jobProgress{}
	return nil
}
