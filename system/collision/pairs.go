package collision

import (
	"math/bits"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/prefetch"
	"github.com/diorama/diorama/internal/base/radix"
	"github.com/diorama/diorama/system/collision/internal/grid"
)

// pairsInPart is how many pairs one core tests at a time.
const pairsInPart = 512

// pairTester finds which of the pairs whose bounds meet are contacts.
type pairTester struct {
	pairs []grid.Pair
	width int // the bits of an entity's index, of which a key has two
	parts []pairPart
	do    func(part int)

	keys, spare []uint64
	compactAt   int // the number of keys at which repeats are dropped, and the limit is checked
	overflowed  bool
}

// pairPart is all that testing some pairs writes.
type pairPart struct {
	hulls
	keys  []uint64
	tiled []grid.Pair // left for one core, since a search of tiles uses the space's memory
}

func (t *pairTester) appendKeys(keys []uint64, a, b int) []uint64 {
	return append(keys, uint64(a)<<t.width|uint64(b), uint64(b)<<t.width|uint64(a))
}

// findContacts appends the contacts that the changed colliders have now, in order. It stops early and reports false if they pass MaxContacts.
func (s *Space) findContacts(found []contact) (_ []contact, fits bool) {
	t, f := &s.tester, &s.contacts
	t.keys, t.width, t.compactAt, t.overflowed = t.keys[:0], bits.Len(uint(len(s.seats))), 2*MaxContacts, false
	for _, c := range f.impacts {
		t.keys = t.appendKeys(t.keys, c.ID.Index(), c.Other.Index())
	}
	if s.grid.Pairs(s.testAll); !t.overflowed {
		s.sweeper.sweep(func(fast, other entity.ID, time float64) bool {
			f.impacts = append(f.impacts, impact{contact{fast, other}, time})
			if n := len(f.crossers); n == 0 || f.crossers[n-1] != fast {
				f.crossers = append(f.crossers, fast)
			}
			t.keys = t.appendKeys(t.keys, fast.Index(), other.Index())
			return t.hasRoom()
		})
	}
	if t.overflowed {
		return found, false
	}
	f.peak = max(f.peak, len(t.keys))
	t.compact()
	found = slices.Grow(found, len(t.keys))
	for _, key := range t.keys {
		found = append(found, contact{s.seats[key>>t.width].id, s.seats[key&(1<<t.width-1)].id})
	}
	return found, true
}

// compact sorts the keys and drops repeats, which colliders of several parts give.
func (t *pairTester) compact() {
	grow.To(&t.spare, cap(t.keys))
	t.keys = append(t.keys[:0], slices.Compact(radix.Sort(t.keys, t.spare, 0))...)
}

// hasRoom reports whether the contacts found so far are within the limit.
func (t *pairTester) hasRoom() bool {
	if len(t.keys) > t.compactAt {
		t.compact()
		t.overflowed, t.compactAt = len(t.keys) > 2*MaxContacts, max(t.compactAt, len(t.keys)+MaxContacts)
	}
	return !t.overflowed
}

// testAll is the narrow phase for one run of pairs from the broad phase. It reports whether there is room for more contacts.
func (s *Space) testAll(pairs []grid.Pair) bool {
	t := &s.tester
	t.pairs = pairs
	parts := (len(pairs) + pairsInPart - 1) / pairsInPart
	if grow.To(&t.parts, parts-1); len(s.members) >= sharedFrom {
		s.c.Parallel(parts, t.do)
	} else {
		for i := range parts {
			s.testPairs(i)
		}
	}
	for i := range t.parts[:parts] {
		t.keys = append(t.keys, t.parts[i].keys...)
		for _, pair := range t.parts[i].tiled {
			if s.tilesOverlap(pair.A, pair.B) {
				t.keys = t.appendKeys(t.keys, s.ownerOf(pair.A).id.Index(), s.ownerOf(pair.B).id.Index())
			}
		}
	}
	return t.hasRoom()
}

func (s *Space) testPairs(i int) {
	t := &s.tester
	part, pairs := &t.parts[i], t.pairs[i*pairsInPart:min((i+1)*pairsInPart, len(t.pairs))]
	part.keys, part.tiled = part.keys[:0], part.tiled[:0]
	var room [2 * pairsInPart]int32
	owners := room[:2*len(pairs)]
	for n, pair := range pairs {
		owners[2*n], owners[2*n+1] = s.pieces[pair.A].owner, s.pieces[pair.B].owner
	}
	prefetch.Fetch(s.members, owners)
	for n, pair := range pairs {
		a, b := &s.members[owners[2*n]], &s.members[owners[2*n+1]]
		switch {
		case a == b || !a.meets(&b.traits) || !s.seats[a.id.Index()].changed && !s.seats[b.id.Index()].changed:
		case a.tiled || b.tiled:
			part.tiled = append(part.tiled, pair)
		case s.piecesOverlap(&part.hulls, pair, a, b):
			part.keys = t.appendKeys(part.keys, a.id.Index(), b.id.Index())
		}
	}
}
