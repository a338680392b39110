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
	affine := func() Affine { return Affine{number(), number(), number(), number(), 9 * number(), 9 * number()} }
	shown := 0
	for round := range 500 {
		nodes, entries := make([]node, 20), make([]entry, round%(stride+1))
		for i := range nodes {
			nodes[i] = node{now: affine(), before: affine(), moved: dice.Uint32N(2)}
			nodes[i].look = look{left: number(), top: number(), width: number(), height: number(), u0: 1, v0: 2, u1: 3, v1: uint16(i)}
			nodes[i].colour.A = uint8(round)
		}
		for i := range entries {
			entries[i].slot = dice.Uint32N(20)
		}
		p := projection{sight{affine(), number(), number()}, Rect{[2]float32{-30, -5}, [2]float32{20, 60}}, float32(round%4) / 4, 1}
		var got, want [stride]Quad
		gotBits, wantBits := p.projectAll(&got, entries, nodes), p.projectEach(&want, entries, nodes)
		if gotBits != wantBits {
			t.Fatalf("round %d: those that show are %b, want %b", round, gotBits, wantBits)
		}
		for i := range entries {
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
