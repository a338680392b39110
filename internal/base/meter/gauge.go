package meter

import (
	"context"
	"runtime/pprof"
	"runtime/trace"
	"time"
)

// Gauge times one handler. The time of the gauges that run inside it is theirs alone.
type Gauge struct {
	meter  *Meter
	name   string
	labels context.Context
	lapses uint64       // the count of ticks at which its latest is forgotten
	rings  [kinds]*ring // nil until it has run in a stretch of that kind
}

// ring has a slot for each remembered stretch, and for the one in progress.
type ring [Window + 1]struct {
	stretch uint64
	took    time.Duration
}

// Gauge returns a new gauge for a handler of a system. The scene is empty for a system that has none.
func (m *Meter) Gauge(scene, system string) *Gauge {
	labels := pprof.WithLabels(context.Background(), pprof.Labels("system", system))
	if scene == "" {
		return &Gauge{meter: m, name: system, labels: labels}
	}
	return &Gauge{meter: m, name: scene + "/" + system, labels: pprof.WithLabels(labels, pprof.Labels("scene", scene))}
}

// Meter returns the meter that made the gauge, or nil for a nil gauge.
func (g *Gauge) Meter() *Meter {
	if g == nil {
		return nil
	}
	return g.meter
}

// Recent reports whether the gauge, which may be nil, ran in a tick that is remembered.
func (g *Gauge) Recent() bool { return g != nil && g.meter.counts[Tick] < g.lapses }

// Timed returns a function that runs handle under the gauge.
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

// AddTo adds the gauge's share to each of a list as long as its meter's Times.
func (g *Gauge) AddTo(times []time.Duration, kind Kind) { g.addTo(times, g.meter, kind) }

func (g *Gauge) addTo(times []time.Duration, m *Meter, kind Kind) {
	r := g.rings[kind]
	if r == nil {
		return
	}
	for i := range times {
		stretch := m.counts[kind] - uint64(len(times)-i)
		if slot := r[stretch%uint64(len(r))]; slot.stretch == stretch {
			times[i] += slot.took
		}
	}
}

func (g *Gauge) add(m *Meter, took time.Duration) {
	if g.rings[m.kind] == nil {
		g.rings[m.kind] = new(ring)
	}
	r, stretch := g.rings[m.kind], m.counts[m.kind]
	slot := &r[stretch%uint64(len(r))]
	if slot.stretch != stretch {
		slot.stretch, slot.took = stretch, 0
	}
	if slot.took += took; m.kind == Tick {
		g.lapses = stretch + Window + 1
	}
}
