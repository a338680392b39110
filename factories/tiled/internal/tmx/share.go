package tmx

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// Share has a few workers, the caller among them, take the numbers below n between them, and waits for all.
func Share(n int, work func(mine iter.Seq[int])) {
	const maxWorkers = 4 // each has buffers of its own
	var taken atomic.Int64
	mine := func(yield func(int) bool) {
		for {
			if i := int(taken.Add(1)) - 1; i >= n || !yield(i) {
				return
			}
		}
	}
	var others sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0), maxWorkers) - 1 {
		others.Go(func() { work(mine) })
	}
	work(mine)
	others.Wait()
}
