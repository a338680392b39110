package pool

import (
	"math"
	"runtime"
	"sync"
	"time"
)

const (
	// pollsPerYield is how often a spinning goroutine checks for work before it lets others run.
	pollsPerYield = 200
	// yieldTime is about how long one round of polls and its yield take.
	yieldTime = 250 * time.Nanosecond

	// minSpin is how long an idle goroutine spins before it blocks. A worker also earns twice its working time as
	// extra spinning, up to maxEarnedSpin. That bridges the gaps between the jobs of a large frame,
	// where waking a core would cost more, and wastes little beside small ones.
	minSpin       = 50 * time.Microsecond
	maxEarnedSpin = time.Millisecond

	idleTimeout = 100 * time.Millisecond // how long a parked worker waits before it exits
)

// spin polls until ready returns true or the budget is spent, and returns what is left of the budget.
// It goes by the clock, since polls are many times slower under the race detector or on a busy machine.
// It also counts its yields, since a test's fake clock stands still.
func spin(budget time.Duration, ready func() bool) (left time.Duration, isReady bool) {
	start := time.Now()
	for spent := time.Duration(0); spent < budget; spent = max(spent+yieldTime, time.Since(start)) {
		for range pollsPerYield {
			if ready() {
				return budget - spent, true
			}
		}
		runtime.Gosched()
	}
	return 0, false
}

// workers starts, parks and wakes the worker goroutines of a [Pool].
// A worker is awake (running tasks or spinning) or parked, and exits after idleTimeout parked.
type workers struct {
	mu     sync.Mutex
	awake  int
	parked int           // the number of workers that wait on wake and have not been sent a token
	wake   chan struct{} // holds a token for each worker that is counted as awake but has yet to notice
}

// ensureAwake wakes parked workers, and starts new ones, until n are awake. Run calls it after it has offered its tasks.
func (w *workers) ensureAwake(p *Pool, n int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.awake >= n {
		return
	}
	if w.wake == nil {
		w.wake = make(chan struct{}, math.MaxInt32) // empty elements take no room
	}
	for ; w.awake < n; w.awake++ {
		if w.parked > 0 {
			w.parked--
			w.wake <- struct{}{}
		} else {
			go w.workerLoop(p)
		}
	}
	// Go's scheduler reserves the goroutine that was readied last for this core, and other cores
	// sleep some 50 µs before they steal it. An empty goroutine takes that place, so that no worker does.
	go func() {}()
}

// workerLoop is the body of a worker goroutine: it runs tasks, spins in the hope of more, and then parks.
func (w *workers) workerLoop(p *Pool) {
	awake := true
	defer func() {
		if awake { // a task called runtime.Goexit
			w.mu.Lock()
			w.awake--
			w.mu.Unlock()
		}
	}()
	idle := time.NewTimer(idleTimeout)
	defer idle.Stop()
	for earned := time.Duration(0); awake; {
		start := time.Now()
		p.runTasks(true)
		earned = min(earned+2*time.Since(start), maxEarnedSpin)
		left, found := spin(minSpin+earned, p.hasWork)
		earned = min(earned, left)
		awake = found || w.park(p, idle)
	}
}

// park blocks until ensureAwake wakes this worker. It returns false if idleTimeout passes first, and the worker should exit.
func (w *workers) park(p *Pool, idle *time.Timer) bool {
	w.mu.Lock()
	if p.hasWork() { // ensureAwake may have counted this worker as awake, and so woken no other
		w.mu.Unlock()
		return true
	}
	w.awake--
	w.parked++
	w.mu.Unlock()

	idle.Reset(idleTimeout)
	select {
	case <-w.wake:
		return true
	case <-idle.C:
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	select {
	case <-w.wake: // a token arrived just as the timer fired
		return true
	default:
		w.parked--
		return false
	}
}
