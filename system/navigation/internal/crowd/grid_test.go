package crowd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheGridFindsExactlyTheMembersInSight(t *testing.T) {
	for seed := range uint64(30) {
		r := rand.New(rand.NewPCG(seed, 1))
		members := make([]Member, 1+r.IntN(300))
		for i := range members {
			far := float32(r.IntN(3)) * 1e5 * float32(seed%2) // clusters so far apart that the cells wrap round
			members[i] = Member{At: Vec{X: far + 300*r.Float32(), Y: 300*r.Float32() - far}, Radius: 2 + 30*float32(r.IntN(20)/19)*r.Float32() + r.Float32()}
		}
		var g grid
		var h neighbourhood
		g.build(members)
		for i, m := range g.sorted {
			var want []int32
			for j, o := range g.sorted {
				if d, reach := o.At.Sub(m.At), float32(neighbourRange*(m.Radius+o.Radius)); j != i && d.Dot(d) < float32(reach*reach) {
					want = append(want, int32(j))
				}
			}
			if got := slices.Sorted(slices.Values(h.find(&g, i))); !slices.Equal(got, want) {
				t.Fatalf("seed %d: member %d has the neighbours %v, want %v", seed, i, got, want)
			}
		}
	}
}

func TestASearchOfAHeapLooksAtAFewMembers(t *testing.T) {
	var g grid
	var h neighbourhood
	g.build(slices.Repeat([]Member{{Radius: 4}}, 50_000))
	for i := range g.sorted {
		if n := len(h.find(&g, i)); n == 0 || n > 9*maxPerCell {
			t.Fatalf("member %d has %d neighbours", i, n)
		}
	}
}
