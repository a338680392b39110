package spatial

import (
	"math"
	"math/bits"

	"github.com/diorama/diorama/internal/base/grow"
)

// level is a hashed uniform grid for boxes of about one size; a [table] has one for each range of sizes.
// An entry is a copy of an item's box, and is stale if the item has since been set or removed.
// Each box is smaller than a cell, and is
// listed once, under the cell of its Min corner. So a box can overlap only the boxes of its own and adjacent cells.
//
// The hash gives the cells of a row consecutive buckets, and starts the next row 0.618 (the golden ratio) of the table further on.
// Neighbours in a row are therefore one run of entries, while blocks, lines and far clusters all spread evenly.
type level struct {
	entries  []entry // sorted by bucket once isSorted; until then, a part of the table's list
	isSorted bool
	scans    int      // how many searches have tested every entry because they were not sorted
	shared   bool     // its group is the shared one, whose items may match each other
	filter   Filter   // of its group
	location location // of its table

	buffer       []entry // the memory of the sorted entries
	starts       []int32 // by bucket: the index of its first entry; those after the last bucket hold len(entries)
	bounds       Rect32  // of all the entries; cell (0, 0) is at its Min
	cellSize     float64
	cellsPerUnit float64 // 1 / cellSize
	mask         uint32  // the number of buckets, a power of 2, minus 1
	rowStride    uint32  // from a cell's bucket to that of the cell above
}

// scansPerSort is what sorting an entry into a level costs, in tests of an entry against an area.
const scansPerSort = 8

// overlap is 1 if two boxes overlap, and otherwise 0. It has no branches, which would be hard to predict.
func overlap(a, b *Rect32) int {
	return oneIf(a.Min.X <= b.Max.X) & oneIf(b.Min.X <= a.Max.X) & oneIf(a.Min.Y <= b.Max.Y) & oneIf(b.Min.Y <= a.Max.Y)
}

// reset gives the level some entries, which it borrows until it is sorted.
func (l *level) reset(unsorted []entry, e extent) {
	size := e.bounds.Size()
	l.entries, l.isSorted, l.scans, l.bounds = unsorted, false, 0, e.bounds
	l.cellSize = max(float64(e.largest)*1.001, float64(max(size.X, size.Y))*0x1p-30, 1e-30) // the second keeps row and column numbers within an int32
	l.cellsPerUnit = 1 / l.cellSize
}

// sort puts the entries in their buckets with a counting sort. Each of its loops is a function of its own, which wasm runs much faster.
func (l *level) sort() {
	buckets := max(64, 2<<bits.Len(uint(len(l.entries))))
	l.mask, l.rowStride = uint32(buckets-1), uint32(float64(buckets)*(math.Phi-1))|1
	l.starts, l.buffer = grow.Resized(l.starts, buckets+8), grow.Resized(l.buffer, len(l.entries))
	clear(l.starts)
	l.countByBucket()
	accumulate(l.starts)
	scatter(l.buffer, l.entries, l.starts)
	l.entries, l.isSorted = l.buffer, true
}

// countByBucket sets each entry's bucket, and counts the entries of each bucket in starts.
func (l *level) countByBucket() {
	entries, counts := l.entries, l.starts
	for i := range entries {
		e := &entries[i]
		bucket := l.bucket(l.column(float64(e.box.Min.X)), l.row(float64(e.box.Min.Y)))
		e.bucket = bucket
		counts[bucket]++
	}
}

// accumulate replaces counts, whose number is a multiple of 8, with their running totals. There are several for each entry, so the loop is unrolled.
//
//go:noinline
func accumulate(counts []int32) {
	for sum := int32(0); len(counts) >= 8; counts = counts[8:] {
		c := (*[8]int32)(counts)
		c0 := sum + c[0]
		c1 := c0 + c[1]
		c2 := c1 + c[2]
		c3 := c2 + c[3]
		c4 := c3 + c[4]
		c5 := c4 + c[5]
		c6 := c5 + c[6]
		sum = c6 + c[7]
		c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7] = c0, c1, c2, c3, c4, c5, c6, sum
	}
}

// scatter copies each entry to its bucket, and so turns the end of each bucket into its start.
//
//go:noinline
func scatter(sorted, unsorted []entry, ends []int32) {
	for i := range unsorted {
		e := &unsorted[i]
		end := &ends[e.bucket]
		*end--
		sorted[*end] = *e
	}
}

func (l *level) column(x float64) int32 { return int32((x - float64(l.bounds.Min.X)) * l.cellsPerUnit) }

func (l *level) row(y float64) int32 { return int32((y - float64(l.bounds.Min.Y)) * l.cellsPerUnit) }

func (l *level) bucket(column, row int32) uint32 {
	return (uint32(column) + uint32(row)*l.rowStride) & l.mask
}

// run returns the entries of n consecutive buckets. The tail is empty unless they wrap around the end of the table.
func (l *level) run(bucket, n uint32) (head, tail []entry) {
	if end := bucket + n; end <= l.mask+1 {
		return l.entries[l.starts[bucket]:l.starts[end]], nil
	}
	return l.entries[l.starts[bucket]:], l.entries[:l.starts[(bucket+n)&l.mask]]
}

// appendOverlapping appends, once each, the items of the entries that overlap an area, which must overlap the level's bounds. Some may be stale.
func (l *level) appendOverlapping(items []int32, area *Rect32) []int32 {
	if !l.isSorted {
		if l.scans++; l.scans <= scansPerSort || len(l.entries) <= fewEntries {
			return appendScanned(items, l.entries, area)
		}
		l.sort()
	}
	// A box that starts up to a cell before the area may reach into it.
	left, low := Max(float64(area.Min.X)-l.cellSize, float64(l.bounds.Min.X)), Max(float64(area.Min.Y)-l.cellSize, float64(l.bounds.Min.Y))
	right, high := Min(area.Max.X, l.bounds.Max.X), Min(area.Max.Y, l.bounds.Max.Y)
	column, firstRow, lastRow := l.column(left), l.row(low), l.row(float64(high))
	width := l.column(float64(right)) - column + 1
	if int64(lastRow-firstRow+1)*(int64(width)+8) >= 2*int64(len(l.entries)) { // testing every entry costs less
		return appendScanned(items, l.entries, area)
	}
	for row := firstRow; row <= lastRow; row++ {
		for run, tail := l.run(l.bucket(column, row), uint32(width)); len(run)+len(tail) > 0; run, tail = tail, nil {
			for i := range run {
				// Rows share buckets, so an entry counts only in the search of its own row.
				if e := &run[i]; overlap(&e.box, area) != 0 && l.row(float64(e.box.Min.Y)) == row {
					items = append(items, e.item)
				}
			}
		}
	}
	return items
}

// fewEntries is the size up to which a level is as quick to scan as to search by its cells.
const fewEntries = 8

// appendScanned is appendOverlapping by a test of every entry.
func appendScanned(items []int32, entries []entry, area *Rect32) []int32 {
	for i := range entries {
		if e := &entries[i]; overlap(&e.box, area) != 0 {
			items = append(items, e.item)
		}
	}
	return items
}

// searchCost estimates the work, in entries tested, of calling appendOverlapping for each entry of another level.
func (l *level) searchCost(other *level) float64 {
	const callCost = 8
	searches, entries, cells := float64(len(other.entries)), float64(len(l.entries)), float64(other.cellSize*l.cellsPerUnit)+2
	cost := float64(searches * (callCost + Min(float64(cells*(cells+8)/2), entries)))
	if !l.isSorted {
		cost += float64(entries * Min(searches, scansPerSort))
	}
	return cost
}

// planSweep returns the times (multiples of the sweep's displacement) at which a sweep is within the level's bounds,
// and into how many substeps to cut them.
func (l *level) planSweep(s *Sweep, limit float64) (times Interval, steps int) {
	times = s.OverlapTimes(l.bounds.Float64(), limit)
	if times.Empty() {
		return times, 0
	}
	size := s.Box.Size()
	n := s.By.Len() * (times.To - times.From) / max(4*l.cellSize, size.X, size.Y)
	if !(n*8 <= float64(len(l.entries))) { // testing every entry costs less, or n is NaN
		return times, 1
	}
	return times, int(n) + 1
}
