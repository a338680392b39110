package spatial

import (
	"math"
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
)

// table is one hierarchical hash of a [Grid]. A uniform grid is slow when boxes differ much in size, so a
// table has a level for each two octaves of size (a factor of 4). It is built whole, and never edited.
type table struct {
	unsorted []entry // what build reads
	levels   []level
	byLevel  []entry // scratch: unsorted, grouped by level
}

// entry is a copy of an item's box, as it was when it was put in a table.
type entry struct {
	box    Rect32
	item   int32
	bucket uint32 // within its level
}

// sizeBits returns the bits of a box's longer side. They sort as the lengths do, and the exponent in them is the octave.
func sizeBits(b *Rect32) uint32 {
	return max(math.Float32bits(b.Max.X-b.Min.X), math.Float32bits(b.Max.Y-b.Min.Y))
}

// octave is what doubling a box adds to its sizeBits.
const octave = 1 << 23

func (e *entry) octave() int { return int(uint8(sizeBits(&e.box) / octave)) }

// extent is the common bounds of some boxes, and the range of their sizes.
type extent struct {
	bounds            Rect32
	smallest, largest uint32 // sizeBits
}

func extentOf(entries []entry) extent {
	bounds, smallest, largest := entries[0].box, uint32(math.MaxUint32), uint32(0)
	for i := range entries {
		b := &entries[i].box
		if b.Min.X < bounds.Min.X || b.Min.Y < bounds.Min.Y || b.Max.X > bounds.Max.X || b.Max.Y > bounds.Max.Y {
			bounds = bounds.Union(*b) // rare, and dearer than the test
		}
		size := sizeBits(b)
		smallest, largest = min(smallest, size), max(largest, size)
	}
	return extent{bounds, smallest, largest}
}

func (t *table) clear() { t.unsorted, t.levels = t.unsorted[:0], t.levels[:0] }

// build replaces the levels with ones that hold the entries of t.unsorted.
func (t *table) build() {
	t.levels = t.levels[:0]
	if len(t.unsorted) == 0 {
		return
	}
	if all := extentOf(t.unsorted); all.largest-all.smallest <= 2*octave {
		t.addLevel(t.unsorted, all)
		return
	}
	// A counting sort groups the entries. Level n has the octaves 2n-shift and 2n-shift+1.
	var counts [257]int32
	for i := range t.unsorted {
		counts[t.unsorted[i].octave()]++
	}
	shift := bestOctavePairing(&counts)
	var starts [130]int32
	for i, n := range counts[:256] {
		starts[(i+shift)/2+1] += n
	}
	for i := range starts[1:] {
		starts[i+1] += starts[i]
	}
	next, sorted := starts, grow.Resized(t.byLevel, len(t.unsorted))
	for i := range t.unsorted {
		at := &next[(t.unsorted[i].octave()+shift)/2]
		sorted[*at] = t.unsorted[i]
		*at++
	}
	t.byLevel = sorted
	for i, end := range starts[1:] {
		if entries := sorted[starts[i]:end]; len(entries) > 0 {
			t.addLevel(entries, extentOf(entries))
		}
	}
}

// bestOctavePairing returns 0 to pair each even octave with the next, or 1 to pair each odd one with the next.
// It takes the way that keeps more boxes of like size in one level, where pairs are cheapest to find.
func bestOctavePairing(counts *[257]int32) int {
	var together [2]int64
	for i := range 256 {
		together[i&1] += int64(counts[i]) * int64(counts[i+1])
	}
	if together[1] > together[0] {
		return 1
	}
	return 0
}

func (t *table) addLevel(entries []entry, e extent) {
	t.levels = slices.Grow(t.levels, 1)[:len(t.levels)+1] // reuses the buffers of the level that was there
	t.levels[len(t.levels)-1].build(entries, e)
}
