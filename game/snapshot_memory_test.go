package game_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
)

type terrain struct{ Chunks [][]int32 }

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestSnapshotsHoldAnUnchangedSliceOnceAndForNoLongerThanTheyLive(t *testing.T) {
	const chunks, cells, bytes = 256, 4096, 256 * 4096 * 4
	for name, place := range map[string]func(*game.Game) func() *terrain{
		"component": func(g *game.Game) func() *terrain {
			id := must.Get(g.AddEntity(terrain{}))
			return func() *terrain { return entity.Get[terrain](g.World(), id) }
		},
		"resource": func(g *game.Game) func() *terrain {
			return func() *terrain { return entity.Resource[terrain](g.World()) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := game.New()
			ground := place(g)
			for range chunks {
				ground().Chunks = append(ground().Chunks, make([]int32, cells))
			}
			before := liveHeap()
			var history []*game.Snapshot
			for i := range 20 {
				history = append(history, must.Get(g.Snapshot()))
				ground().Chunks[i][0] = 1
			}
			if grown := liveHeap() - before; grown > bytes*3/2 {
				t.Errorf("20 snapshots of %d bytes take %d", bytes, grown)
			}
			for _, i := range []int{7, 0, 19, 7} {
				must.OK(t, g.Restore(history[i]))
				if edited := slices.IndexFunc(ground().Chunks, func(c []int32) bool { return c[0] == 0 }); edited != i {
					t.Errorf("snapshot %d has %d edits", i, edited)
				}
				ground().Chunks[i][0] = 1 // this write must not reach the snapshot
			}
			if grown := liveHeap() - before; grown > bytes/2 {
				t.Errorf("%d bytes outlive the snapshots", grown)
			}
			runtime.KeepAlive(g)
		})
	}
}
