package spatial

import (
	"math"
	"slices"
)

// table is one hierarchical hash of a [Grid]. A uniform grid is slow when boxes differ much in size, so a
// table has a level for each two octaves of size (a factor of 4), in each group of items (see filter.go). It is built whole, and never edited.
type table struct {
	unsorted [maxGroups][]entry // what build reads
	levels   []level
	spare    []entry // scratch
}

// entry is a copy of an item's box, as it was when it was put in a table.
type entry struct {
	box    Rect32
	item   int32
	bucket uint32 // within its level
}

// octave returns the exponent of the box's longer side, which doubling the box raises by 1. Lengths sort as their bits do.
func (e *entry) octave() uint8 {
	return uint8(max(math.Float32bits(e.box.Max.X-e.box.Min.X), math.Float32bits(e.box.Max.Y-e.box.Min.Y)) >> 23)
}

// extent is the common bounds of some boxes, and the range of their sizes.
type extent struct {
	bounds            Rect32
	smallest, largest float32 // of each box's longer side
}

func extentOf(entries []entry) extent {
	bounds, smallest, largest := entries[0].box, float32(math.MaxFloat32), float32(0)
	for i := range entries {
		b := entries[i].box
		// Few boxes change the result, so one branch skips the updates.
		width, height := b.Max.X-b.Min.X, b.Max.Y-b.Min.Y
		if oneIf(b.Min.X < bounds.Min.X)|oneIf(b.Min.Y < bounds.Min.Y)|oneIf(b.Max.X > bounds.Max.X)|oneIf(b.Max.Y > bounds.Max.Y)|
			oneIf(width > largest)|oneIf(height > largest)|oneIf(width < smallest)&oneIf(height < smallest) != 0 {
			bounds = Rect32{
				Vec32{Min(bounds.Min.X, b.Min.X), Min(bounds.Min.Y, b.Min.Y)},
				Vec32{Max(bounds.Max.X, b.Max.X), Max(bounds.Max.Y, b.Max.Y)},
			}
			smallest, largest = Min(smallest, Max(width, height)), Max(largest, Max(width, height))
		}
	}
	return extent{bounds, smallest, largest}
}

func (t *table) lens() (lens [maxGroups]int) {
	for group := range t.unsorted {
		lens[group] = len(t.unsorted[group])
	}
	return lens
}

func (t *table) len() (n int) {
	for group := range t.unsorted {
		n += len(t.unsorted[group])
	}
	return n
}

func (t *table) clear() {
	t.levels = t.levels[:0]
	for group := range t.unsorted {
		t.unsorted[group] = t.unsorted[group][:0]
	}
}

// build replaces the levels with ones that hold the entries of t.unsorted, which must then stay as it is until the next build.
func (t *table) build(groups *groups, at location) {
	t.levels = t.levels[:0]
	for group := range t.unsorted {
		if len(t.unsorted[group]) == 0 {
			continue
		}
		first := len(t.levels)
		t.addLevels(t.unsorted[group])
		for i := first; i < len(t.levels); i++ {
			l := &t.levels[i]
			l.filter, l.shared, l.location = groups.filterOf(group), group == sharedGroup, at
			if l.shared || at == inStatic { // any other may be replaced before it is searched enough to repay a sort
				l.sort()
			}
		}
	}
}

// addLevels adds the levels of one group, whose entries it reorders.
func (t *table) addLevels(entries []entry) {
	if all := extentOf(entries); all.largest <= 4*all.smallest {
		t.addLevel(entries, all)
		return
	}
	// A counting sort orders the entries by size. Level n has the octaves 2n-shift and 2n-shift+1.
	var counts [257]int32
	t.spare = append(t.spare[:0], entries...)
	for i := range t.spare {
		e := &t.spare[i]
		e.bucket = uint32(e.octave())
		counts[uint8(e.bucket)]++
	}
	shift := bestOctavePairing(&counts)
	var starts [130]int32
	for i, n := range counts[:256] {
		starts[(i+shift)/2+1] += n
	}
	for i := range starts[1:] {
		starts[i+1] += starts[i]
	}
	next := starts
	for i := range t.spare {
		e := &t.spare[i]
		at := &next[(uint(uint8(e.bucket))+uint(shift&1))/2]
		entries[*at].box, entries[*at].item = e.box, e.item
		*at++
	}
	for i, end := range starts[1:] {
		if part := entries[starts[i]:end]; len(part) > 0 {
			t.addLevel(part, extentOf(part))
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
	t.levels[len(t.levels)-1].reset(entries, e)
}
