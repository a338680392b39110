package game_test

import (
	"bytes"
	"errors"
	"fmt"
	"runtime/pprof"
	"runtime/trace"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

type ping struct{}

// onEvent returns a system that calls f on each event of type E.
func onEvent[E any](name string, f func(*system.Context)) system.System {
	return system.New(name, func(c *system.Context) error {
		system.On(c, func(E) { f(c) })
		return nil
	})
}

func sleeping(d time.Duration) func(*system.Context) { return func(*system.Context) { time.Sleep(d) } }

func TestStatsGiveEachSystemItsOwnTimeInTheOrderOfRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // on synctest's clock, only sleeping takes time
		const ms = time.Millisecond
		g := game.New()
		must.OK(t, g.AddScene(scene.New("idle")), g.AddSystem("idle", onEvent[ping]("inactive", sleeping(ms))), gametest.Scene("s",
			gametest.System(onEvent[system.Render]("paint", sleeping(7*ms)), system.In(system.React)),
			gametest.System(onEvent[ping]("listener", sleeping(3*ms))),
			gametest.System(onEvent[system.Computation]("rare", sleeping(8*ms)), system.Every(2), system.Before("listener")))(g), g.Step(2))
		stop := g.Measure()
		g.Measure()() // stopping a second measurement must not end the first
		must.OK(t, g.AddSystem("s", onEvent[system.Computation]("late", func(c *system.Context) {
			time.Sleep(ms)
			system.Emit(c, ping{})
			time.Sleep(ms)
		}), system.In(system.Input)), g.Step(2), g.Frame(0))

		stats := g.Stats()
		got := []string{fmt.Sprint(stats.Ticks, stats.Frames)}
		for _, s := range stats.Systems {
			got = append(got, fmt.Sprint(s.Phase, " ", s.Scene, "/", s.System, " ", s.Ticks, s.Frames))
		}
		gametest.Equal(t, g, "stats", []string{
			"[5ms 13ms] [7ms]", "Input s/late [2ms 2ms] [0s]", "Update s/rare [0s 8ms] [0s]", "Update s/listener [3ms 3ms] [0s]",
			"Propagate /propagate-flat [0s 0s] [0s]", "Propagate /propagate-trees [0s 0s] [0s]", "React s/paint [0s 0s] [7ms]",
		}, got)
		if table := strings.Join(strings.Fields(stats.String()), " "); !strings.Contains(table, "Update s rare 0 4000.0 8000.0 0.0") {
			t.Errorf("the table is\n%v", stats)
		}

		must.OK(t, g.EnableSystem("s", "late", false), g.Step(game.StatsWindow-1))
		if late := g.Stats().Systems[0].Ticks; len(late) != game.StatsWindow || late[0] != 2*ms || slices.Max(late[1:]) != 0 {
			t.Errorf("a disabled system's times are %v", late)
		}
		must.OK(t, g.DeactivateScene("s"))
		for _, want := range []string{"late", "rare", "rare"} {
			gametest.Equal(t, g, "the first system", want, g.Stats().Systems[0].System)
			must.OK(t, g.Step(1))
		}
		must.OK(t, g.Step(game.StatsWindow))
		gametest.Equal(t, g, "systems long after the scene's end", 2, len(g.Stats().Systems))
		stop()
		stop()
		must.OK(t, g.Step(1))
		if stats := g.Stats(); len(stats.Ticks) != 0 || !strings.Contains(stats.String(), "Measure") {
			t.Errorf("after stop the table is\n%v", stats)
		}
	})
}

func TestSystemsAreNamedInProfilesAndTracesOnlyWhileMeasured(t *testing.T) {
	var profile, traced bytes.Buffer
	g := game.New()
	must.OK(t, gametest.Scene("oasis", gametest.System(onEvent[system.Computation]("palms", func(c *system.Context) {
		profile.Reset()
		c.Fail(pprof.Lookup("goroutine").WriteTo(&profile, 1))
	})))(g))
	var stop func()
	for _, measured := range []bool{false, true, false} {
		if measured {
			stop = g.Measure()
		} else if stop != nil {
			stop()
		}
		traced.Reset()
		must.OK(t, trace.Start(&traced), g.Step(1))
		trace.Stop()
		labelled, region := strings.Contains(profile.String(), `{"scene":"oasis", "system":"palms"}`), strings.Contains(traced.String(), "oasis/palms")
		if labelled != measured || region != measured {
			t.Errorf("measured: %v, labelled: %v, in the trace: %v", measured, labelled, region)
		}
	}
}

func TestAMeasuredTickAllocatesNothingAndReportsItsPanic(t *testing.T) {
	g, broken := game.New(), false
	must.OK(t, gametest.Scene("s", gametest.System(onEvent[system.Computation]("glass", func(*system.Context) {
		if broken {
			panic("crack")
		}
	})))(g))
	defer g.Measure()()
	if n := testing.AllocsPerRun(10, func() { _ = g.Step(1) }); n != 0 {
		t.Errorf("%v allocations a tick", n)
	}
	broken = true
	if failure, ok := errors.AsType[*game.Failure](g.Step(1)); !ok || failure.System != "glass" {
		t.Errorf("the failure is %v", failure)
	}
}
