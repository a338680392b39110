package soak_test

import (
	"errors"
	"math"
	"runtime"
	"strconv"
	"testing"
	"time"
	"weak"

	"go.uber.org/goleak"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

const (
	// leeway is how far the heap may grow after the warm-up, in bytes: a sixth of a byte a tick in the long run.
	leeway = 128 << 10
	// watch is the number of ticks over which the heap is measured.
	watch = 24 * act
	// The lengths of the shorter runs.
	brief, middling = 3 * watch, 12 * watch
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // a sync.Pool's contents outlast one
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// passScenes adds and removes so many empty scenes.
func passScenes(t *testing.T, p *player, n int) {
	for i := range n {
		must.OK(t, errors.Join(p.AddScene(scene.New(strconv.Itoa(i))), p.RemoveScene(strconv.Itoa(i))))
	}
}

// floor plays for one watch, and returns the least that the heap held at the end of an act. A world
// drops the tables of removed scenes in batches, and more scenes make sure that it does so meanwhile.
func floor(t *testing.T, p *player) int {
	least := math.MaxInt
	for range watch / act {
		must.OK(t, p.play(act))
		passScenes(t, p, 32)
		p.EventBus().Wait()
		least = min(least, liveHeap())
	}
	return least
}

// growth plays for so many ticks, and returns how far the heap has grown since the first fifth of them.
func growth(t *testing.T, p *player, ticks int) int {
	passScenes(t, p, 4096) // a game remembers so many names
	must.OK(t, p.play(ticks/5))
	early, warm := floor(t, p), p.ticks
	must.OK(t, p.play(ticks-warm-watch))
	late := floor(t, p)
	t.Logf("the heap held %d bytes after %d ticks, and %d after %d", early, warm, late, p.ticks)
	if idle := p.idle(ticks / act / 2); len(idle) > 0 {
		t.Errorf("these were too rare to show a leak: %q", idle)
	}
	return late - early
}

func TestMemoryStaysFlat(t *testing.T) {
	for _, c := range []struct {
		name    string
		ticks   int
		rewinds bool
	}{
		{"with restores and loads", 1_000_000, true},
		{"without, since they rebuild what may have grown", middling, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
			if testing.Short() {
				c.ticks = brief
			}
			p, err := newPlayer(1, c.rewinds)
			must.OK(t, err)
			if grown := growth(t, p, c.ticks); grown > leeway {
				t.Errorf("the heap grew by %d bytes, and the limit is %d", grown, leeway)
			}
		})
	}
}

func TestALeakOfTwoBytesATickShowsEvenInAShorterRun(t *testing.T) {
	if testing.Short() {
		t.Skip("it tests only the test")
	}
	p, err := newPlayer(1, true)
	must.OK(t, err)
	var leak []byte
	eventbus.Subscribe(p.EventBus(), func(system.Computation) { leak = append(leak, 1, 2) })
	if grown := growth(t, p, middling); grown <= leeway {
		t.Errorf("%d bytes leaked, and the heap grew by only %d", len(leak), grown)
	}
}

func TestADroppedGameIsCollectedAndLeavesNoGoroutine(t *testing.T) {
	before := goleak.IgnoreCurrent()
	p, err := newPlayer(1, true)
	must.OK(t, err)
	must.OK(t, p.play(opening))
	// It is dropped in full swing: measured, with workers awake, subscribers by name busy, and calls waiting.
	p.Measure()
	must.OK(t, p.PushScene("menu"))
	for range eventbus.MaxBacklog {
		eventbus.Publish(p.EventBus(), Shout{})
	}
	p.Do(p.Stop)
	game, world := weak.Make(p.Game), weak.Make(p.World())
	goleak.VerifyNone(t, before)
	for tries := 0; game.Value() != nil || world.Value() != nil; tries++ {
		if runtime.GC(); tries == 100 {
			t.Fatal("something still refers to it")
		}
		time.Sleep(time.Millisecond) // the runtime lets go of stopped timers in its own time
	}
}
