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

	idleLife = 100 * time.Millisecond // how long a parked worker waits before it exits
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

// crew is a pool's workers. Those that wait on wake number parked + len(wake).
type crew struct {
	mu     sync.Mutex
	awake  int
	parked int
	wake   chan struct{}
}

// muster sees to it that n workers are awake.
func (c *crew) muster(p *Pool, n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.awake >= n {
		return
	}
	if c.wake == nil {
		c.wake = make(chan struct{}, math.MaxInt32) // empty elements take no room
	}
	for ; c.awake < n; c.awake++ {
		if c.parked > 0 {
			c.parked--
			c.wake <- struct{}{}
		} else {
			go c.serve(p)
		}
	}
	// The scheduler keeps the goroutine readied last for this core, and other
	// cores sleep some 50 µs before they steal it. Let that one not be a worker.
	go func() {}()
}

func (c *crew) serve(p *Pool) {
	awake := true
	defer func() {
		if awake { // a part called runtime.Goexit
			c.mu.Lock()
			c.awake--
			c.mu.Unlock()
		}
	}()
	idle := time.NewTimer(idleLife)
	defer idle.Stop()
	for earned := time.Duration(0); awake; {
		start := time.Now()
		p.work(true)
		earned = min(earned+2*time.Since(start), maxEarnedSpin)
		left, found := spin(minSpin+earned, p.hasWork)
		earned = min(earned, left)
		awake = found || c.park(p, idle)
	}
}

// park waits for work, and reports false if the worker should exit instead.
func (c *crew) park(p *Pool, idle *time.Timer) bool {
	c.mu.Lock()
	if p.hasWork() { // muster may have counted on this worker
		c.mu.Unlock()
		return true
	}
	c.awake--
	c.parked++
	c.mu.Unlock()

	idle.Reset(idleLife)
	select {
	case <-c.wake:
		return true
	case <-idle.C:
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	select {
	case <-c.wake:
		return true
	default:
		c.parked--
		return false
	}
}
