// Package meter times a game's handlers, and names them to the profiler and the tracer.
package meter

import (
	"cmp"
	"context"
	"runtime/pprof"
	"runtime/trace"
	"time"
)

// Window is how many of the latest ticks, and of the latest frames, are remembered.
const Window = 120

// Kind is what a stretch of the loop does.
type Kind uint8

// The kinds of stretch.
const (
	Tick Kind = iota
	Frame
	kinds
)

// Meter belongs to one game and its goroutine.
type Meter struct {
	origin time.Time
	counts [kinds]uint64 // of the stretches that have ended
	whole  Gauge         // of the stretches themselves

	open   bool // a stretch is in progress
	kind   Kind
	began  time.Duration
	region *trace.Region

	running *Gauge
	since   time.Duration // when the running gauge started, or resumed
	share   func(context.Context)
}

// New returns a meter that passes each change of profile labels to share, for goroutines that
// work on the game's behalf. Between handlers it passes nil.
func New(share func(context.Context)) *Meter { return &Meter{origin: time.Now(), share: share} }

// Begin starts a tick or a frame. A nil meter does nothing.
func (m *Meter) Begin(kind Kind) {
	if m != nil {
		m.begin(kind)
	}
}

func (m *Meter) begin(kind Kind) {
	m.region = trace.StartRegion(context.Background(), [kinds]string{"tick", "frame"}[kind])
	m.open, m.kind, m.began = true, kind, time.Since(m.origin)
}

// End ends what Begin started.
func (m *Meter) End() {
	if m != nil {
		m.end()
	}
}

func (m *Meter) end() {
	m.whole.add(m, time.Since(m.origin)-m.began)
	m.region.End()
	m.counts[m.kind]++
	m.open = false
}

// Times returns how long the remembered stretches of a kind took, oldest first.
func (m *Meter) Times(kind Kind) []time.Duration {
	times := make([]time.Duration, min(m.counts[kind], Window))
	m.whole.addTo(times, m, kind)
	return times
}

// switchTo charges the time so far to the running gauge, and runs another, which may be nil.
func (m *Meter) switchTo(g *Gauge) {
	now := time.Since(m.origin)
	if m.running != nil && m.open {
		m.running.add(m, now-m.since)
	}
	var labels context.Context
	if m.running, m.since = g, now; g != nil {
		labels = g.labels
	}
	m.share(labels)
	pprof.SetGoroutineLabels(cmp.Or(labels, context.Background()))
}
