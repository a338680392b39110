package goroutine_test

import (
	"runtime"
	"sync"
	"testing"

	"github.com/diorama/diorama/internal/base/goroutine"
)

// fromDeepStack returns the ID from a call so deep that the stack has had to move.
func fromDeepStack(depth int) goroutine.ID {
	if depth > 0 {
		return fromDeepStack(depth - 1)
	}
	runtime.Gosched()
	return goroutine.Current()
}

func TestEachRunningGoroutineKeepsAnIDOfItsOwn(t *testing.T) {
	var before, after [50]goroutine.ID
	var started, done sync.WaitGroup
	started.Add(len(before))
	for i := range before {
		done.Go(func() {
			before[i] = goroutine.Current()
			started.Done()
			started.Wait()
			after[i] = fromDeepStack(2000)
		})
	}
	done.Wait()
	seen := map[goroutine.ID]bool{goroutine.Unset: true, goroutine.Nobody: true, goroutine.Current(): true}
	for i, id := range before {
		if seen[id] || after[i] != id {
			t.Fatalf("goroutine %d had the ID %x and then %x, or shares it", i, id, after[i])
		}
		seen[id] = true
	}
}
