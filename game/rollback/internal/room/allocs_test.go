package room_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/game/rollback/internal/room/hub"
	"github.com/diorama/diorama/internal/transport/simulated"
)

// steadyPlay returns a function that plays a tick on two peers, without the fixture's bookkeeping.
func steadyPlay(f *fixture, input []byte) func() {
	peers, inputs := f.playing(2, 2), [][]byte{input}
	return func() {
		for _, p := range peers {
			p.Poll(p.NextTick() - 1)
			p.Mispredicted()
			if !p.Submit(inputs) {
				f.t.Fatalf("a peer is in phase %d, with the error %v", p.Phase(), p.Err())
			}
			p.ReportHash(p.Confirmed(), 1)
			p.Flush()
			p.Input(p.Confirmed(), 1)
			p.Release(p.Confirmed())
		}
		f.network.Advance(tickTime)
	}
}

func TestSteadyPlayAllocatesOnlyForTheHubsTimer(t *testing.T) {
	f := newFixture(t, 1, simulated.Conditions{Delay: 50 * ms, Loss: 0.05}, hub.Config{})
	tick := steadyPlay(f, []byte("stick!"))
	second := func() {
		for range tickRate {
			tick()
		}
	}
	for range 30 {
		second()
	}
	var stop func()
	perTimer := testing.AllocsPerRun(10, func() { stop = f.server.AfterFunc(time.Hour, func() {}) })
	stop()
	if allocs := testing.AllocsPerRun(30, second); allocs > 10*perTimer {
		t.Errorf("a second of play allocates %v times, and the room's ten timers %v", allocs, 10*perTimer)
	}
}

func TestAHubKeepsLittleForAPeerThatReadsNothing(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	f := newFixture(t, 1, lag50, hub.Config{Timeout: time.Hour, RejoinTime: time.Hour})
	tick := steadyPlay(f, make([]byte, room.MaxInput))
	spectator := f.join(0)
	f.until("the spectator watches", time.Second, func() bool { return spectator.Phase() == room.Watching })
	spectator.host.SetCut(true)
	before := heap()
	for range 5 * 60 * tickRate { // 18 MB of input
		tick()
	}
	if grown := heap() - before; grown > 4<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	runtime.KeepAlive(f)
}
