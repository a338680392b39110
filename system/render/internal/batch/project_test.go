package batch

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
)

func TestTheVectorProjectionAgreesWithThePortableOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() float32 {
		if random.IntN(300) == 0 {
			return float32([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[random.IntN(3)])
		}
		return float32(random.IntN(801)-400) / 101
	}
	affine := func() renderdata.Affine {
		return renderdata.Affine{AX: number(), AY: number(), BX: number(), BY: number(), X: 9 * number(), Y: 9 * number()}
	}
	shown := 0
	for round := range 500 {
		nodes, rects, slots := make([]extract.Node, 20), make([]extract.SpriteRect, 20), make([]uint32, round%(2*blockSize))
		for i := range nodes {
			nodes[i] = extract.Node{Pose: affine(), Previous: affine(), MovedTick: random.Uint32N(2), SpriteRect: random.Uint32N(20)}
			rects[i] = extract.SpriteRect{Left: number(), Top: number(), Width: number(), Height: number()}
			rects[i].Picture = displaylist.Picture{U0: 1, V0: 2, U1: 3, V1: uint16(i)}
			nodes[i].Color.A = uint8(round)
		}
		for i := range slots {
			slots[i] = random.Uint32N(20)
		}
		p := Projection{
			View:     geom.ViewTransform{Affine: affine(), Centre: spatial.Vec32{X: number(), Y: number()}},
			Viewport: spatial.Rect32{Min: spatial.Vec32{X: -30, Y: -5}, Max: spatial.Vec32{X: 20, Y: 60}},
			Lag:      float32(round%4) / 4,
			Tick:     1,
		}
		got, want := make([]displaylist.Quad, min(blockSize, len(slots))), make([]displaylist.Quad, min(blockSize, len(slots)))
		gotBits, wantBits := projectBlock(&p, got, slots, nodes, rects), projectBlockPortable(&p, want, slots, nodes, rects)
		if gotBits != wantBits {
			t.Fatalf("round %d: the visible quads are %b, want %b", round, gotBits, wantBits)
		}
		for i := range want {
			if wantBits>>i&1 == 0 {
				continue
			}
			if shown++; got[i] != want[i] {
				t.Fatalf("round %d: quad %d is %v, want %v", round, i, got[i], want[i])
			}
		}
	}
	if shown < 1000 {
		t.Errorf("only %d quads showed", shown)
	}
}
