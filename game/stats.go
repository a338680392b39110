package game

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/diorama/diorama/internal/base/meter"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/system"
)

// StatsWindow is how many of the latest ticks, and of the latest frames, [Game.Stats] covers.
const StatsWindow = meter.Window

// Measure starts to time the game's systems, for [Game.Stats]. It also gives their work the labels
// "scene" and "system" in CPU profiles, in place of the goroutine's own, and a region in execution traces.
// That goes on until each call's stop has been called. A game that is not measured pays nothing.
func (g *Game) Measure() (stop func()) {
	if g.runtime.Dispatcher.RefuseParallel() {
		return func() {}
	}
	if g.measurers++; g.measurers == 1 {
		g.runtime.SetMeter(meter.New(g.runtime.World.Pool().SetLabels))
	}
	stopped := false
	return func() {
		if stopped || g.runtime.Dispatcher.RefuseParallel() {
			return
		}
		stopped = true
		if g.measurers--; g.measurers == 0 {
			g.runtime.SetMeter(nil)
		}
	}
}

// Timings holds a time for each of the latest ticks or frames, oldest first.
type Timings []time.Duration

// Mean returns the average, or zero if there are none.
func (t Timings) Mean() time.Duration {
	var sum time.Duration
	for _, took := range t {
		sum += took
	}
	return sum / time.Duration(max(len(t), 1))
}

// Max returns the longest, or zero if there are none.
func (t Timings) Max() time.Duration { return slices.Max(append(Timings{0}, t...)) }

// Stats says where a game's time went. It prints as a table.
type Stats struct {
	// Ticks has whole ticks, and Frames whole deliveries of Render.
	Ticks, Frames Timings
	// Systems is in the order in which they run. A system appears once for each phase in which
	// it has handlers. Those of an inactive scene appear only if they ran in one of the Ticks.
	Systems []SystemStats
}

// SystemStats is about one system's handlers in one phase.
type SystemStats struct {
	Scene, System string
	Phase         system.Phase
	// Entities is the size of the system's largest cache.
	Entities int
	// Ticks and Frames are the system's share of each time in [Stats]. They leave out the systems that hear the events it publishes.
	Ticks, Frames Timings
}

// Stats returns the times taken since [Game.Measure] was called, up to [StatsWindow] of them.
func (g *Game) Stats() Stats {
	var stats Stats
	if m := g.runtime.Meter(); m != nil {
		stats.Ticks, stats.Frames = m.Times(meter.Tick), m.Times(meter.Frame)
	}
	for _, group := range g.runtime.HandlerGroups() {
		sys := group.System
		if sys.Scene().Status() == schedule.Inactive && !slices.ContainsFunc(group.Gauges, (*meter.Gauge).Recent) {
			continue
		}
		s := SystemStats{
			Scene: sys.Scene().Name, System: sys.Owner().Name(), Phase: system.Phase(group.Phase), Entities: sys.LargestCache(),
			Ticks: make(Timings, len(stats.Ticks)), Frames: make(Timings, len(stats.Frames)),
		}
		for _, gauge := range group.Gauges {
			gauge.AddTo(s.Ticks, meter.Tick)
			gauge.AddTo(s.Frames, meter.Frame)
		}
		stats.Systems = append(stats.Systems, s)
	}
	return stats
}

func (s Stats) String() string {
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	times := func(ticks, frames Timings) string {
		micro := func(d time.Duration) string { return fmt.Sprintf("%9.1f", float64(d)/float64(time.Microsecond)) }
		return micro(ticks.Mean()) + "\t" + micro(ticks.Max()) + "\t" + micro(frames.Mean())
	}
	fmt.Fprintln(table, "phase\tscene\tsystem\tentities\t  µs/tick\t    worst\t µs/frame")
	for _, row := range s.Systems {
		fmt.Fprintf(table, "%v\t%s\t%s\t%8d\t%s\n", row.Phase, cmp.Or(row.Scene, "-"), row.System, row.Entities, times(row.Ticks, row.Frames))
	}
	fmt.Fprintf(table, "whole\t\t\t\t%s\n", times(s.Ticks, s.Frames))
	_ = table.Flush() // a Builder takes every write
	if len(s.Ticks)+len(s.Frames) == 0 {
		return b.String() + "no times yet: call the game's Measure, and then run it\n"
	}
	return b.String() + fmt.Sprintf("over %d ticks and %d frames\n", len(s.Ticks), len(s.Frames))
}
