package game_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
)

const ms = time.Millisecond

func TestFrameRunsTheTicksThatAreDueAndOneRender(t *testing.T) {
	type frames = []time.Duration
	for _, c := range []struct {
		name   string
		rate   int
		speed  float64
		paused bool
		frames frames
		want   string // t for a tick, and each frame's alpha
	}{
		{"less than a tick", 10, 1, false, frames{0, 25 * ms, 50 * ms}, "0 0.25 0.75"},
		{"the remainder is kept", 10, 1, false, frames{150 * ms, 250 * ms}, "t 0.5 t t t 0"},
		{"a stall is dropped", 60, 1, false, frames{10 * time.Second, 0}, "t t t t t t t t 0 0"},
		{"the longest stall", 10, 1, false, frames{math.MaxInt64}, "t t t t t t t t 0"},
		{"fast", 10, 2.5, false, frames{100 * ms}, "t t 0.5"},
		{"slow", 10, 0.5, false, frames{100 * ms, 100 * ms}, "0.5 t 0"},
		{"still", 10, 0, false, frames{time.Second}, "0"},
		{"paused", 10, 1, true, frames{time.Second, 50 * ms}, "0 0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := game.New(game.TickRate(c.rate))
			var heard []string
			var last system.Computation
			var frame uint64
			eventbus.Subscribe(g.EventBus(), func(e system.Computation) {
				gametest.Equal(t, g, "event", system.Computation{Tick: last.Tick + 1, Delta: 1 / float32(c.rate)}, e)
				heard, last = append(heard, "t"), e
			})
			eventbus.Subscribe(g.EventBus(), func(e system.Render) { heard, frame = append(heard, fmt.Sprint(e.Alpha)), e.Frame })
			if must.OK(t, g.Engine().SetSpeed(c.speed)); c.paused {
				g.Engine().Pause()
			}
			for _, elapsed := range c.frames {
				must.OK(t, g.Frame(elapsed))
			}
			gametest.Equal(t, g, "heard", c.want, strings.Join(heard, " "))
			gametest.Equal(t, g, "frames", uint64(len(c.frames)), frame)
		})
	}
}

func TestStepDeliversPostedEventsFirstAndNeverRenders(t *testing.T) {
	g, c := newDesertGame(t)
	var heard []any
	system.On(c, func(e system.Render) { heard = append(heard, e) })
	system.On(c, func(d Damage) { heard = append(heard, d) }, system.In(system.React))
	system.On(c, func(e system.Computation) {
		heard = append(heard, e.Tick)
		g.Do(func() { heard = append(heard, "do") })
		c.Fail(eventbus.Post(c.Bus(), Damage{int(e.Tick)}))
	})
	g.Engine().Pause()
	must.OK(t, g.Step(0), g.Step(2))
	gametest.Equal(t, g, "heard", []any{uint64(1), "do", Damage{1}, uint64(2), "do"}, heard)
	gametest.Equal(t, g, "default rate", 60, g.Engine().TickRate())
}

func TestPausingFromAHandlerDropsTheTicksThatWereDue(t *testing.T) {
	g := game.New(game.TickRate(10))
	eventbus.Subscribe(g.EventBus(), func(system.Computation) { g.Engine().Pause() }, eventbus.Once())
	must.OK(t, g.Frame(500*ms))
	g.Engine().Resume()
	must.OK(t, g.Frame(100*ms))
	gametest.Equal(t, g, "ticks", 2, g.Engine().Tick())
}

func startInBackground(ctx context.Context, g *game.Game) <-chan error {
	done := make(chan error, 1)
	go func() { done <- g.Start(ctx) }()
	return done
}

func TestStartFollowsTheClockThroughPauseAndSpeed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := game.New(game.TickRate(10))
		e, frames := g.Engine(), 0
		eventbus.Subscribe(g.EventBus(), func(system.Render) { frames++ })
		done := startInBackground(t.Context(), g)
		time.Sleep(ms)
		for _, c := range []struct {
			name          string
			change        func()
			ticks, frames int // in the next second
		}{
			{"running", func() {}, 10, 10},
			{"paused", e.Pause, 0, 10},
			{"resumed", e.Resume, 10, 10},
			{"halved", func() { must.OK(t, e.SetSpeed(0.5)) }, 5, 10},
			{"doubled", func() { must.OK(t, e.SetSpeed(2)) }, 20, 19},
		} {
			counts := make(chan [2]int)
			count := func() { counts <- [2]int{int(e.Tick()), frames} }
			g.Do(c.change)
			g.Do(count)
			before := <-counts
			time.Sleep(time.Second)
			g.Do(count)
			after := <-counts
			if ticks, drawn := after[0]-before[0], after[1]-before[1]; ticks != c.ticks || drawn != c.frames {
				t.Errorf("%s: %d ticks and %d frames, want %d and %d", c.name, ticks, drawn, c.ticks, c.frames)
			}
		}
		g.Stop()
		must.OK(t, <-done)
	})
}

func TestStartReturnsAndCanBeCalledAgain(t *testing.T) {
	for _, c := range []struct {
		name  string
		end   func(g *game.Game, cancel func())
		want  error
		ticks uint64
	}{
		{"Stop from a handler", func(g *game.Game, _ func()) {
			eventbus.Subscribe(g.EventBus(), func(system.Computation) { g.Stop() }, eventbus.Once())
		}, nil, 1},
		{"Stop from a goroutine", func(g *game.Game, _ func()) { time.AfterFunc(250*ms, g.Stop) }, nil, 2},
		{"Stop from Do", func(g *game.Game, _ func()) { g.Do(g.Stop) }, nil, 0},
		{"Stop beforehand", func(g *game.Game, _ func()) { g.Stop(); g.Stop() }, nil, 0},
		{"cancelled", func(_ *game.Game, cancel func()) { time.AfterFunc(250*ms, cancel) }, context.Canceled, 2},
		{"cancelled beforehand", func(_ *game.Game, cancel func()) { cancel() }, context.Canceled, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g := game.New(game.TickRate(10))
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				c.end(g, cancel)
				gametest.Equal(t, g, "error", c.want, g.Start(ctx))
				gametest.Equal(t, g, "ticks", c.ticks, g.Engine().Tick())
				time.Sleep(time.Hour)
				time.AfterFunc(320*ms, g.Stop)
				must.OK(t, g.Start(t.Context()))
				gametest.Equal(t, g, "ticks after a second run", c.ticks+3, g.Engine().Tick())
			})
		})
	}
}

func TestWhatIsGivenToDoBeforeStopRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, saved := game.New(), false
		g.Do(func() {
			g.Do(func() { saved = true })
			g.Stop()
		})
		must.OK(t, g.Start(t.Context()))
		gametest.Equal(t, g, "ran", true, saved)
	})
}

func TestDoAndPostAreSafeFromAnyGoroutine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, c := newDesertGame(t)
		order, damage := make([][]int, 8), 0
		system.On(c, func(d Damage) { damage += d.Points })
		done := startInBackground(t.Context(), g)
		var senders sync.WaitGroup
		for sender := range order {
			senders.Go(func() {
				for i := range 100 {
					g.Do(func() { order[sender] = append(order[sender], i); must.Get(g.AddEntity()) })
					if err := eventbus.Post(g.EventBus(), Damage{1}); err != nil {
						t.Error(err)
					}
					time.Sleep(ms)
				}
			})
		}
		senders.Wait()
		time.Sleep(time.Second)
		g.Stop()
		must.OK(t, <-done)
		gametest.Equal(t, g, "entities and damage", []int{800, 800}, []int{g.World().Len(), damage})
		for _, calls := range order {
			gametest.Equal(t, g, "in order", true, slices.IsSorted(calls))
		}
	})
}

func TestEachNudgeGivesOneFrameOneTick(t *testing.T) {
	g := game.New()
	e := g.Engine()
	var ticks []uint64
	for _, do := range []func(){e.Nudge, nil, func() { e.Nudge(); e.Nudge() }, nil, nil, func() { e.Nudge(); e.Resume(); e.Pause() }} {
		g.Do(do)
		must.OK(t, g.Frame(time.Second))
		ticks = append(ticks, e.Tick())
	}
	gametest.Equal(t, g, "ticks", []uint64{1, 1, 2, 3, 3, 3}, ticks)
}

func TestDoRefusesFunctionsPastItsLimitAndRunsTheRest(t *testing.T) {
	g, ran := game.New(), 0
	start, count := must.Get(g.Snapshot()), func() { ran++ }
	flood := func(n int) error {
		for range n {
			g.Do(count)
		}
		return g.Step(1)
	}
	must.OK(t, flood(game.MaxCalls))
	failsWith(t, flood(game.MaxCalls+3), eventbus.ErrFull, "Do", "1048576", "3 more")
	must.OK(t, g.Restore(start), flood(1))
	gametest.Equal(t, g, "calls", 2*game.MaxCalls+1, ran)
}

func TestBeganComesBeforePostedEventsAndComputation(t *testing.T) {
	type knock struct{}
	var heard []string
	g := game.New()
	bus := g.EventBus()
	eventbus.Subscribe(bus, func(e system.Computation) { heard = append(heard, fmt.Sprint("computation ", e.Tick)) })
	eventbus.Subscribe(bus, func(knock) { heard = append(heard, "knock") })
	eventbus.Subscribe(bus, func(e system.Began) { heard = append(heard, fmt.Sprint("began ", e.Tick)) })
	err := errors.Join(eventbus.Post(bus, knock{}), g.Step(2))
	if want := []string{"began 1", "knock", "computation 1", "began 2", "computation 2"}; err != nil || !slices.Equal(heard, want) {
		t.Errorf("heard %q with error %v, want %q", heard, err, want)
	}
}

func TestAStopIsTakenOnce(t *testing.T) {
	g := game.New()
	before := g.TakeStop()
	g.Stop()
	if first, second := g.TakeStop(), g.TakeStop(); before || !first || second {
		t.Errorf("TakeStop gave %v before Stop, and %v and %v after it", before, first, second)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := g.Start(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("Start still met the Stop: it returned %v", err)
	}
}
