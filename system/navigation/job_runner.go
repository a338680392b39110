package navigation

import (
	"math"
	"slices"

	"github.com/diorama/diorama/system/navigation/internal/grid"
)

// jobRunner runs one job at a time, on an index of the grid that it changes only between jobs. It is a cache:
// if it is not where a saved job says that it should be, as after a restore, it starts that job again and catches up.
type jobRunner struct {
	index   gridIndex
	request request
	work    int64
	// begin and step are those of a search or a flow field.
	begin func(*grid.Map, request)
	step  func(work int) (used int, done bool)
}

// run goes on with a job for some work, and returns how much of that it used.
func (r *jobRunner) run(j *job, s *state, work int) (used int, done bool, err error) {
	if r.request != j.Request || r.work != j.Work {
		version := &s.Grid
		if len(j.Undo) > 0 {
			past := clone(s.Grid)
			for _, e := range slices.Backward(j.Undo) {
				past.Set(int(e.X), int(e.Y), e.Cost)
			}
			version = &past
		}
		if err := r.index.sync(version); err != nil {
			return 0, false, err
		}
		if err := r.index.checkRadius(j.Request.Radius); err != nil {
			return 0, false, err
		}
		r.begin(&r.index.Map, j.Request)
		for left := j.Work; left > 0 && !done; left -= math.MaxInt32 {
			_, done = r.step(int(min(left, math.MaxInt32)))
		}
	}
	used, done = r.step(work)
	j.Work += int64(used)
	if r.request, r.work = j.Request, j.Work; done {
		r.request = request{} // the same request again must start from the beginning
	}
	return used, done, nil
}
