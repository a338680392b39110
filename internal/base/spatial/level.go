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
	entries      []entry // sorted by bucket
	starts       []int32 // by bucket: the index of its first entry; one more holds len(entries)
	bounds       Rect32  // of all the entries; cell (0, 0) is at its Min
	cellSize     float64
	cellsPerUnit float64 // 1 / cellSize
	mask         uint32  // the number of buckets, a power of 2, minus 1
	rowStride    uint32  // from a cell's bucket to that of the cell above
}

// separation has its top bit set if two boxes do not overlap. It has no branches, which would be hard to predict.
func separation(a, b *Rect32) uint32 {
	return math.Float32bits(b.Max.X-a.Min.X) | math.Float32bits(a.Max.X-b.Min.X) |
		math.Float32bits(b.Max.Y-a.Min.Y) | math.Float32bits(a.Max.Y-b.Min.Y)
}

// overlap is a branchless [Rect.Overlaps], for boxes without NaN.
func overlap(a, b *Rect32) bool { return int32(separation(a, b)) >= 0 }

// build fills the level with a counting sort of some entries. It writes each one's bucket to the original too.
func (l *level) build(unsorted []entry, e extent) {
	largest, span := float64(math.Float32frombits(e.largest)), float64(math.Float32frombits(sizeBits(&e.bounds)))
	l.bounds = e.bounds
	l.cellSize = max(largest*1.001, span*0x1p-30, 1e-30) // the second keeps row and column numbers within an int32
	l.cellsPerUnit = 1 / l.cellSize
	buckets := max(64, 2<<bits.Len(uint(len(unsorted))))
	l.mask, l.rowStride = uint32(buckets-1), uint32(float64(buckets)*(math.Phi-1))|1

	starts := grow.Resized(l.starts, buckets+1)
	clear(starts)
	for i := range unsorted {
		e := &unsorted[i]
		e.bucket = l.bucket(l.column(float64(e.box.Min.X)), l.row(float64(e.box.Min.Y)))
		starts[e.bucket]++
	}
	sum := int32(0)
	for i, n := range starts {
		sum += n
		starts[i] = sum
	}
	entries := grow.Resized(l.entries, len(unsorted))
	for i := range unsorted {
		e := &unsorted[i]
		at := starts[e.bucket] - 1
		starts[e.bucket], entries[at] = at, *e
	}
	l.starts, l.entries = starts, entries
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

// appendOverlapping appends, once each, the items of the entries that overlap an area. Some may be stale.
func (l *level) appendOverlapping(items []int32, area *Rect32) []int32 {
	if !overlap(area, &l.bounds) {
		return items
	}
	// A box that starts up to a cell before the area may reach into it. The built-in min and max are slower than these tests.
	left, right, low, high := float64(area.Min.X)-l.cellSize, area.Max.X, float64(area.Min.Y)-l.cellSize, area.Max.Y
	if edge := float64(l.bounds.Min.X); left < edge {
		left = edge
	}
	if edge := float64(l.bounds.Min.Y); low < edge {
		low = edge
	}
	if right > l.bounds.Max.X {
		right = l.bounds.Max.X
	}
	if high > l.bounds.Max.Y {
		high = l.bounds.Max.Y
	}
	column, firstRow, lastRow := l.column(left), l.row(low), l.row(float64(high))
	width := l.column(float64(right)) - column + 1
	if int64(lastRow-firstRow+1)*(int64(width)+8) >= 2*int64(len(l.entries)) { // testing every entry costs less
		for i := range l.entries {
			if e := &l.entries[i]; overlap(&e.box, area) {
				items = append(items, e.item)
			}
		}
		return items
	}
	for row := firstRow; row <= lastRow; row++ {
		for run, tail := l.run(l.bucket(column, row), uint32(width)); len(run)+len(tail) > 0; run, tail = tail, nil {
			for i := range run {
				// Rows share buckets, so an entry counts only in the search of its own row.
				if e := &run[i]; overlap(&e.box, area) && l.row(float64(e.box.Min.Y)) == row {
					items = append(items, e.item)
				}
			}
		}
	}
	return items
}

// searchCost estimates the work of appendOverlapping, in entries tested, for a square area with a given side.
func (l *level) searchCost(side float64) float64 {
	cells := float64(side*l.cellsPerUnit) + 2
	return min(cells*(cells+8)/2, float64(len(l.entries)))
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
