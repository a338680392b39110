package pool

import (
	"runtime"

	"github.com/diorama/diorama/internal/base/recovered"
)

// failure records a task that did not return, because it panicked or called runtime.Goexit. Of several it keeps
// the one with the lowest number, so that what [Pool.Run] reports does not depend on timing.
type failure struct {
	occurred bool
	task     int
	panicked *recovered.Panic // nil for runtime.Goexit
}

func (f *failure) record(task int, panicked *recovered.Panic) {
	if !f.occurred || task < f.task {
		*f = failure{true, task, panicked}
	}
}

// rethrow ends the calling goroutine as the task ended its own. It does nothing if no task failed.
func (f failure) rethrow() {
	if f.panicked != nil {
		panic(f.panicked)
	}
	if f.occurred {
		runtime.Goexit()
	}
}

// callRecovering runs one task, and returns its panic or nil.
func callRecovering(job Job, i int) (panicked *recovered.Panic) {
	defer func() {
		if r := recover(); r != nil {
			panicked = recovered.From(r)
		}
	}()
	job.Do(i)
	return nil
}
