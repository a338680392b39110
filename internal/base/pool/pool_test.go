package pool_test

import (
	"bytes"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/diorama/diorama/internal/base/pool"
	"github.com/diorama/diorama/internal/base/recovered"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("runtime.handleEvent")) // the runtime's own, on wasm
}

type job func(i int)

func (j job) Do(i int) { j(i) }

func setCores(t *testing.T, n int) {
	if n > 1 && runtime.GOARCH == "wasm" {
		t.Skip("wasm has one thread")
	}
	old := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(old) })
}

func onCores(t *testing.T, test func(*testing.T)) {
	for _, n := range []int{1, 2, 5} {
		t.Run(fmt.Sprint(n, " cores"), func(t *testing.T) {
			setCores(t, n)
			test(t)
		})
	}
}

// allAtOnce returns a job whose n tasks can only end if they all run at once.
func allAtOnce(n int, then job) job {
	var all sync.WaitGroup
	all.Add(n)
	return func(i int) {
		all.Done()
		all.Wait()
		then(i)
	}
}

func TestEveryTaskRunsOnce(t *testing.T) {
	onCores(t, func(t *testing.T) {
		var p pool.Pool
		for round := range 500 {
			counts := make([]int, round%40)
			p.Run(len(counts), job(func(i int) { counts[i]++ }))
			for i, n := range counts {
				if n != 1 {
					t.Fatalf("task %d of %d ran %d times", i, len(counts), n)
				}
			}
		}
	})
}

func TestRunGetsItsWorkersWhetherTheyAreNewParkedOrExited(t *testing.T) {
	setCores(t, 4)
	synctest.Test(t, func(t *testing.T) { // which also fails if a worker never exits
		var p pool.Pool
		var tasks atomic.Int32
		pauses := []time.Duration{0, time.Millisecond, 100 * time.Millisecond, time.Second, time.Second}
		for _, pause := range pauses {
			p.Run(4, allAtOnce(4, func(int) { tasks.Add(1) }))
			time.Sleep(pause)
		}
		if got := int(tasks.Load()); got != 4*len(pauses) {
			t.Errorf("%d tasks ran", got)
		}
	})
}

func TestAJobMayRunAnother(t *testing.T) {
	onCores(t, func(t *testing.T) {
		var p pool.Pool
		var tasks atomic.Int32
		p.Run(6, job(func(int) { p.Run(7, job(func(int) { tasks.Add(1) })) }))
		if tasks.Load() != 42 {
			t.Errorf("%d tasks ran, want 42", tasks.Load())
		}
	})
}

func explode(i int) { panic(i) }

func TestTheLowestPanicIsRaisedAfterTheRest(t *testing.T) {
	onCores(t, func(t *testing.T) {
		var p pool.Pool
		var tasks atomic.Int32
		defer func() {
			got, _ := recover().(*recovered.Panic)
			if got == nil || got.Value != 3 || !bytes.Contains(got.Stack, []byte("explode")) || tasks.Load() != 20 {
				t.Errorf("got %+v after %d tasks", got, tasks.Load())
			}
			p.Run(20, job(func(int) {})) // the panic is not raised again
		}()
		p.Run(20, job(func(i int) {
			if tasks.Add(1); i%4 == 3 {
				explode(i)
			}
		}))
	})
}

func TestGoexitInATaskEndsTheCaller(t *testing.T) {
	setCores(t, 2)
	var p pool.Pool
	for _, exits := range [][2]bool{{true, false}, {false, true}, {true, true}, {false, false}} {
		returned := make(chan bool, 1)
		go func() {
			defer close(returned)
			p.Run(9, func() job {
				first := allAtOnce(2, func(i int) {
					if exits[i] {
						runtime.Goexit()
					}
				})
				return func(i int) {
					if i < 2 {
						first(i)
					}
				}
			}())
			returned <- true
		}()
		if got, want := <-returned, exits == [2]bool{}; got != want {
			t.Errorf("exits %v: returned is %v", exits, got)
		}
	}
}

// testing.AllocsPerRun would set GOMAXPROCS to 1, and so test only the inline path.
func TestRunDoesNotAllocate(t *testing.T) {
	onCores(t, func(t *testing.T) {
		const runs = 1000
		var p pool.Pool
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range runs {
			p.Run(8, job(func(int) {}))
		}
		runtime.ReadMemStats(&after)
		if n := after.Mallocs - before.Mallocs; n >= runs/5 { // starting the workers takes a few
			t.Errorf("%d allocations in %d runs", n, runs)
		}
	})
}
