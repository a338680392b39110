package tmx

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// Parallel calls work on a few goroutines, the caller's among them, and waits for all. Between them, their
// sequences yield each index below n once. A goroutine can thus set up its buffers once, and loop over its share.
func Parallel(n int, work func(indices iter.Seq[int])) {
	const maxWorkers = 4 // each has buffers of its own
	var taken atomic.Int64
	indices := func(yield func(int) bool) {
		for {
			if i := int(taken.Add(1)) - 1; i >= n || !yield(i) {
				return
			}
		}
	}
	var others sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0), maxWorkers) - 1 {
		others.Go(func() { work(indices) })
	}
	work(indices)
	others.Wait()
}
