// Package meter is the profiler behind game.Stats. It times a game's event handlers, and labels their work in CPU profiles and execution traces.
//
// A game that is being measured has one [Meter], which its loop tells when each tick and frame begins and ends.
// Each handler gets a [Gauge], and is wrapped by [Timed]. At most one gauge runs at a time: a handler
// that publishes an event stops its own gauge while the nested handlers run, so every time is self time.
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

// Kind is the kind of period over which times are added up: a tick or a frame. Each kind has its own history.
type Kind uint8

// The kinds of period.
const (
	Tick Kind = iota
	Frame
	numKinds
)

// Meter tracks the current tick or frame, and which gauge is running. It belongs to one game and its goroutine.
type Meter struct {
	origin    time.Time        // the durations below are measured from here
	completed [numKinds]uint64 // how many ticks and frames have ended, which is the index of the next
	total     Gauge            // the times of whole ticks and frames

	inPeriod    bool // between Begin and End; the next three fields describe that tick or frame
	kind        Kind
	periodStart time.Duration
	region      *trace.Region

	running      *Gauge        // nil between handlers
	runningSince time.Duration // when it started, or resumed after a nested handler
	onLabels     func(context.Context)
}

// New returns a meter that calls onLabels whenever the profiler labels change, so that worker
// goroutines can take them on too. Between handlers it passes nil.
func New(onLabels func(context.Context)) *Meter {
	m := &Meter{origin: time.Now(), onLabels: onLabels}
	m.total.meter = m
	return m
}

// Begin starts a tick or a frame. A nil meter does nothing, so the loop need not ask whether it is measured.
// Begin and End hold only that test, so that they are inlined and an unmeasured tick makes no call.
func (m *Meter) Begin(kind Kind) {
	if m != nil {
		m.begin(kind)
	}
}

func (m *Meter) begin(kind Kind) {
	m.region = trace.StartRegion(context.Background(), [numKinds]string{"tick", "frame"}[kind])
	m.inPeriod, m.kind, m.periodStart = true, kind, time.Since(m.origin)
}

// End ends what Begin started.
func (m *Meter) End() {
	if m != nil {
		m.end()
	}
}

func (m *Meter) end() {
	m.total.add(time.Since(m.origin) - m.periodStart)
	m.region.End()
	m.completed[m.kind]++
	m.inPeriod = false
}

// Times returns how long each of the latest ticks or frames took, oldest first. There are at most [Window].
func (m *Meter) Times(kind Kind) []time.Duration {
	times := make([]time.Duration, min(m.completed[kind], Window))
	m.total.AddTo(times, kind)
	return times
}

// switchTo charges the time since the last switch to the running gauge, and starts g, which may be nil.
// Time outside any tick or frame is not charged.
func (m *Meter) switchTo(g *Gauge) {
	now := time.Since(m.origin)
	if m.running != nil && m.inPeriod {
		m.running.add(now - m.runningSince)
	}
	var labels context.Context
	if m.running, m.runningSince = g, now; g != nil {
		labels = g.labels
	}
	m.onLabels(labels)
	pprof.SetGoroutineLabels(cmp.Or(labels, context.Background()))
}
