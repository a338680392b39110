// Package simulated is a network in memory, with delay, jitter, loss, reordering and duplicates.
// A [Network] has a clock of its own and is deterministic. [Degrade] puts the same model in front of a real network.
package simulated

import (
	"math"
	"math/rand/v2"
	"sync"
	"time"
)

// Network holds the clock, the packets in flight and the hosts.
type Network struct {
	// mu guards the network with its hosts and connections. It is released while a handler or a timer's function runs.
	mu         sync.Mutex
	now        time.Duration
	queue      eventQueue
	random     *rand.Rand
	conditions Conditions
	hosts      map[string]*Host
	listeners  map[string]*listener // by "host:port"
	advancing  bool
	realTime   *realTime // nil unless Degrade made the network
}

// New returns a network whose random choices follow from a seed.
func New(seed uint64, c Conditions) (*Network, error) {
	if err := c.validate(); err != nil {
		return nil, err
	}
	return &Network{
		random: rand.New(rand.NewPCG(seed, 0)), conditions: c,
		hosts: map[string]*Host{}, listeners: map[string]*listener{},
	}, nil
}

// Set changes the conditions of every packet that is sent from now on.
func (n *Network) Set(c Conditions) error { return n.set(&n.conditions, c) }

func (n *Network) set(field *Conditions, c Conditions) error {
	if err := c.validate(); err != nil {
		return err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	*field = c
	return nil
}

// Host returns the host of a name, which it creates on first use.
func (n *Network) Host(name string) *Host {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.hosts[name] == nil {
		n.hosts[name] = &Host{network: n, name: name}
	}
	return n.hosts[name]
}

// Advance moves the clock forward. It delivers packets and fires timers in order of time, on the calling goroutine.
func (n *Network) Advance(d time.Duration) {
	n.mu.Lock()
	defer n.mu.Unlock()
	switch {
	case d < 0:
		panic("simnet: Advance was given " + d.String() + ", and time cannot go backwards")
	case n.advancing:
		panic("simnet: Advance was called while another Advance was running")
	}
	n.runUntil(n.after(d))
}

func (n *Network) runUntil(end time.Duration) {
	n.advancing = true
	defer func() { n.advancing = false }()
	for e := n.queue.popDue(end); e != nil; e = n.queue.popDue(end) {
		n.now = e.due
		if e.kind != timerEvent {
			e.from.packetDue(e)
		} else if e.call != nil {
			e.call()
		}
	}
	n.now = end
}

// unlocked calls user code, which may call back into the network.
func (n *Network) unlocked(f func()) {
	n.mu.Unlock()
	defer n.mu.Lock()
	f()
}

// after returns the time at d from now. It saturates instead of overflowing.
func (n *Network) after(d time.Duration) time.Duration {
	now := n.now
	if n.realTime != nil {
		now = n.realTime.clock.Now()
	}
	return now + min(max(d, 0), math.MaxInt64-now)
}

func (n *Network) schedule(e *event, d time.Duration) {
	n.queue.push(e, n.after(d))
	if n.realTime != nil && n.queue.events[0] == e {
		n.realTime.wakeForNext(n)
	}
}

// timer calls f after d, with the lock held.
func (n *Network) timer(d time.Duration, f func()) *event {
	e := &event{call: f}
	n.schedule(e, d)
	return e
}
