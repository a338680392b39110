package tilesolids

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	renderdata "github.com/diorama/diorama/internal/renderdata"
)

func TestTheOutermostChunksBoundThemAll(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		m := renderdata.Tilemap{CellSize: mgl32.Vec2{0.1 + 20*random.Float32(), 7}, Layout: renderdata.Layout{
			Kind: renderdata.LayoutKind(random.IntN(4)), StaggerX: random.IntN(2) == 0, StaggerEven: random.IntN(2) == 0, Side: 3,
		}}
		for range 1 + random.IntN(60) {
			m.Set(random.Int32N(300)-150, random.Int32N(300)-150, 1)
		}
		got := chunkBounds(&m)
		want := cellRect(&m, m.Chunks[0].X*renderdata.ChunkSize, m.Chunks[0].Y*renderdata.ChunkSize)
		for _, c := range m.Chunks {
			for _, x := range []int32{0, renderdata.ChunkSize - 1} {
				for _, y := range []int32{0, renderdata.ChunkSize - 1} {
					want = want.Union(cellRect(&m, c.X*renderdata.ChunkSize+x, c.Y*renderdata.ChunkSize+y))
				}
			}
		}
		if got != want {
			t.Fatalf("%+v: the bounds are %v, want %v", m.Layout, got, want)
		}
	}
}
