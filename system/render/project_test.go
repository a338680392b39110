package render

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTheVectorProjectionAgreesWithThePortableOne(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	number := func() float32 {
		if dice.IntN(300) == 0 {
			return float32([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[dice.IntN(3)])
		}
		return float32(dice.IntN(801)-400) / 101
	}
	affine := func() Affine {
		return Affine{AX: number(), AY: number(), BX: number(), BY: number(), X: 9 * number(), Y: 9 * number()}
	}
	shown := 0
	for round := range 500 {
		nodes, cuts, slots := make([]node, 20), make([]cut, 20), make([]uint32, round%(2*stride))
		for i := range nodes {
			nodes[i] = node{now: affine(), before: affine(), moved: dice.Uint32N(2), cut: dice.Uint32N(20)}
			cuts[i] = cut{left: number(), top: number(), width: number(), height: number(), u0: 1, v0: 2, u1: 3, v1: uint16(i)}
			nodes[i].colour.A = uint8(round)
		}
		for i := range slots {
			slots[i] = dice.Uint32N(20)
		}
		p := projection{sight{affine(), number(), number()}, Rect{Min: [2]float32{-30, -5}, Max: [2]float32{20, 60}}, float32(round%4) / 4, 1}
		got, want := make([]Quad, min(stride, len(slots))), make([]Quad, min(stride, len(slots)))
		gotBits, wantBits := p.projectAll(got, slots, nodes, cuts), p.projectEach(want, slots, nodes, cuts)
		if gotBits != wantBits {
			t.Fatalf("round %d: those that show are %b, want %b", round, gotBits, wantBits)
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
