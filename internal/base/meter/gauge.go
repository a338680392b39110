package meter

import (
	"context"
	"runtime/pprof"
	"runtime/trace"
	"time"
)

// Gauge records how long one handler ran in each of the latest ticks and frames. That excludes the handlers of the events that it publishes.
type Gauge struct {
	meter       *Meter
	name        string          // of its regions in execution traces
	labels      context.Context // its labels in CPU profiles
	recentUntil uint64          // the count of completed ticks at which the last tick that it ran in leaves the window
	history     [numKinds]*ring // nil until it has run in that kind of period
}

// ring is a ring buffer with a slot for each tick or frame in the window, and for the one in progress.
// A slot is not cleared when its period leaves the window, so it says which period it is about.
type ring [Window + 1]struct {
	index uint64
	took  time.Duration
}

// Gauge returns a new gauge for a handler of a system. The scene is empty for a system that has none.
func (m *Meter) Gauge(scene, system string) *Gauge {
	name, labels := system, []string{"system", system}
	if scene != "" {
		name, labels = scene+"/"+system, append(labels, "scene", scene)
	}
	return &Gauge{meter: m, name: name, labels: pprof.WithLabels(context.Background(), pprof.Labels(labels...))}
}

// Meter returns the meter that made the gauge, or nil for a nil gauge.
func (g *Gauge) Meter() *Meter {
	if g == nil {
		return nil
	}
	return g.meter
}

// Recent reports whether the gauge, which may be nil, ran in one of the latest [Window] ticks.
func (g *Gauge) Recent() bool { return g != nil && g.meter.completed[Tick] < g.recentUntil }

// Timed returns a function that calls handle with g running, and then resumes the gauge that ran before.
func Timed[E any](g *Gauge, handle func(E)) func(E) {
	return func(e E) {
		if trace.IsEnabled() {
			defer trace.StartRegion(g.labels, g.name).End()
		}
		defer g.meter.switchTo(g.meter.running)
		g.meter.switchTo(g)
		handle(e)
	}
}

// AddTo adds the gauge's time in each of the latest ticks or frames to times, which must be as long as the result of [Meter.Times].
// A nil gauge adds nothing.
func (g *Gauge) AddTo(times []time.Duration, kind Kind) {
	if g == nil || g.history[kind] == nil {
		return
	}
	r := g.history[kind]
	for i := range times {
		index := g.meter.completed[kind] - uint64(len(times)-i)
		if slot := r[index%uint64(len(r))]; slot.index == index {
			times[i] += slot.took
		}
	}
}

// add charges time to the tick or frame in progress.
func (g *Gauge) add(took time.Duration) {
	m := g.meter
	if g.history[m.kind] == nil {
		g.history[m.kind] = new(ring)
	}
	r, index := g.history[m.kind], m.completed[m.kind]
	slot := &r[index%uint64(len(r))]
	if slot.index != index {
		slot.index, slot.took = index, 0
	}
	if slot.took += took; m.kind == Tick {
		g.recentUntil = index + Window + 1
	}
}
