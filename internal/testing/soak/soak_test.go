package soak_test

import (
	"errors"
	"io"
	"math"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"
	"weak"

	"go.uber.org/goleak"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

const (
	// maxGrowth is how far the heap may grow after the warm-up, in bytes: a sixth of a byte a tick in the long run.
	maxGrowth = 128 << 10
	// sampleTicks is the number of ticks over which the heap is measured.
	sampleTicks = 24 * cycleTicks
	// The lengths of the shorter runs.
	shortRun, mediumRun = 3 * sampleTicks, 12 * sampleTicks
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // a sync.Pool's contents outlast one
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// addAndRemoveScenes adds and removes n empty scenes.
func addAndRemoveScenes(t *testing.T, p *player, n int) {
	for i := range n {
		must.OK(t, errors.Join(p.AddScene(scene.New(strconv.Itoa(i))), p.RemoveScene(strconv.Itoa(i))))
	}
}

// minHeap plays for sampleTicks, and returns the smallest live heap at the end of any cycle. A world frees the
// archetypes of removed scenes in batches, so it removes more scenes to make sure that a batch is freed
// meanwhile.
func minHeap(t *testing.T, p *player) int {
	least := math.MaxInt
	for range sampleTicks / cycleTicks {
		must.OK(t, p.play(cycleTicks))
		addAndRemoveScenes(t, p, 32)
		p.EventBus().Wait()
		least = min(least, liveHeap())
	}
	return least
}

// warmCompressors saves a large game several times, once for the process. Each of
// its few zstd encoders allocates 8 MiB at its first large file, and keeps that.
var warmCompressors = sync.OnceValue(func() (err error) {
	g := game.New()
	for i := range 20_000 {
		must.Get(g.AddEntity(entity.Name(strconv.Itoa(i*i)), Drifter{float32(i)}))
	}
	for range 4 {
		err = errors.Join(err, save.Write(io.Discard, g))
	}
	return err
})

// heapGrowth plays for a number of ticks, and returns how far the heap grew after the first fifth of them.
func heapGrowth(t *testing.T, p *player, ticks int) int {
	must.OK(t, warmCompressors())
	addAndRemoveScenes(t, p, 4096) // fills the bounded list of removed scenes' names that a game keeps
	must.OK(t, p.play(ticks/5))
	early, warm := minHeap(t, p), p.ticks
	must.OK(t, p.play(ticks-warm-sampleTicks))
	late := minHeap(t, p)
	t.Logf("the heap held %d bytes after %d ticks, and %d after %d", early, warm, late, p.ticks)
	if tooRare := p.tooRare(ticks / cycleTicks / 2); len(tooRare) > 0 {
		t.Errorf("these were too rare to show a leak: %q", tooRare)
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
		{"without, since they rebuild what may have grown", mediumRun, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
			if testing.Short() {
				c.ticks = shortRun
			}
			p, err := newPlayer(1, c.rewinds)
			must.OK(t, err)
			if grown := heapGrowth(t, p, c.ticks); grown > maxGrowth {
				t.Errorf("the heap grew by %d bytes, and the limit is %d", grown, maxGrowth)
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
	if grown := heapGrowth(t, p, mediumRun); grown <= maxGrowth {
		t.Errorf("%d bytes leaked, and the heap grew by only %d", len(leak), grown)
	}
}

func TestADroppedGameIsCollectedAndLeavesNoGoroutine(t *testing.T) {
	before := goleak.IgnoreCurrent()
	p, err := newPlayer(1, true)
	must.OK(t, err)
	must.OK(t, p.play(fullCoverageTicks))
	// Drop the game while it is busy: measured, with workers awake, subscribers by name busy, and calls waiting.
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
