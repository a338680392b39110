package grid

import (
	"math"
	"math/bits"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/system/collision/internal/geom"
)

type entry struct {
	Box
	item   int32
	bucket uint32
}

// level is a boundless grid for boxes of about one size. Each is filed once,
// under the cell of its least corner, and is smaller than a cell.
//
// Cells share buckets: a row takes consecutive ones, and the next row starts a
// golden share of the table further on. Neighbours in a row are therefore one
// run of entries, while blocks, lines and far clusters all spread evenly.
type level struct {
	entries []entry // by bucket
	starts  []int32 // of each bucket, then the end
	bounds  Box
	cell    float64
	perCell float64
	mask    uint32
	stride  uint32
}

// survey is what is known of some boxes as a whole.
type survey struct {
	bounds            Box
	smallest, largest uint32 // sizes
}

func surveyOf(boxes []entry) survey {
	minX, minY, maxX, maxY := boxes[0].MinX, boxes[0].MinY, boxes[0].MaxX, boxes[0].MaxY
	smallest, largest := uint32(math.MaxUint32), uint32(0)
	for i := range boxes {
		b := &boxes[i].Box
		if b.MinX < minX || b.MinY < minY || b.MaxX > maxX || b.MaxY > maxY {
			minX, minY, maxX, maxY = min(b.MinX, minX), min(b.MinY, minY), max(b.MaxX, maxX), max(b.MaxY, maxY)
		}
		size := b.size()
		smallest, largest = min(smallest, size), max(largest, size)
	}
	return survey{Box{minX, minY, maxX, maxY}, smallest, largest}
}

// fill sorts the level's boxes into it, and notes their buckets in them.
func (l *level) fill(boxes []entry, s survey) {
	// The least cell keeps the numbers of rows and columns within 31 bits.
	l.bounds = s.bounds
	l.cell = max(float64(math.Float32frombits(s.largest))*1.001, float64(math.Float32frombits(s.bounds.size()))*0x1p-30, 1e-30)
	l.perCell = 1 / l.cell
	buckets := max(64, 2<<bits.Len(uint(len(boxes))))
	l.mask, l.stride = uint32(buckets-1), uint32(float64(buckets)*(math.Phi-1))|1

	starts := grow.Resized(l.starts, buckets+1)
	clear(starts)
	for i := range boxes {
		e := &boxes[i]
		e.bucket = l.bucket(l.column(float64(e.MinX)), l.row(float64(e.MinY)))
		starts[e.bucket]++
	}
	sum := int32(0)
	for i, n := range starts {
		sum += n
		starts[i] = sum
	}
	entries := grow.Resized(l.entries, len(boxes))
	for i := range boxes {
		e := &boxes[i]
		at := starts[e.bucket] - 1
		starts[e.bucket], entries[at] = at, *e
	}
	l.starts, l.entries = starts, entries
}

func (l *level) column(x float64) int32 { return int32((x - float64(l.bounds.MinX)) * l.perCell) }

func (l *level) row(y float64) int32 { return int32((y - float64(l.bounds.MinY)) * l.perCell) }

func (l *level) bucket(column, row int32) uint32 {
	return (uint32(column) + uint32(row)*l.stride) & l.mask
}

// run returns the entries of n buckets, in two pieces if they wrap round the table.
func (l *level) run(bucket, n uint32) (head, tail []entry) {
	if end := bucket + n; end <= l.mask+1 {
		return l.entries[l.starts[bucket]:l.starts[end]], nil
	}
	return l.entries[l.starts[bucket]:], l.entries[:l.starts[(bucket+n)&l.mask]]
}

// appendMeeting appends the item of each box that meets an area, once.
func (l *level) appendMeeting(items []int32, area *Box) []int32 {
	if !area.meets(&l.bounds) {
		return items
	}
	left, right, low, high := float64(area.MinX)-l.cell, area.MaxX, float64(area.MinY)-l.cell, area.MaxY
	if edge := float64(l.bounds.MinX); left < edge {
		left = edge
	}
	if edge := float64(l.bounds.MinY); low < edge {
		low = edge
	}
	if right > l.bounds.MaxX {
		right = l.bounds.MaxX
	}
	if high > l.bounds.MaxY {
		high = l.bounds.MaxY
	}
	column, first, last := l.column(left), l.row(low), l.row(float64(high))
	width := l.column(float64(right)) - column + 1
	if int64(last-first+1)*(int64(width)+8) >= 2*int64(len(l.entries)) {
		for i := range l.entries {
			if e := &l.entries[i]; e.meets(area) {
				items = append(items, e.item)
			}
		}
		return items
	}
	for row := first; row <= last; row++ {
		for run, tail := l.run(l.bucket(column, row), uint32(width)); len(run)+len(tail) > 0; run, tail = tail, nil {
			for i := range run {
				if e := &run[i]; e.meets(area) && l.row(float64(e.MinY)) == row {
					items = append(items, e.item)
				}
			}
		}
	}
	return items
}

// searchCost estimates the entries and rows that a search of an area with so long a side visits.
func (l *level) searchCost(side float64) float64 {
	cells := float64(side*l.perCell) + 2
	return min(cells*(cells+8)/2, float64(len(l.entries)))
}

// stages returns the part of a path that is near the level, and into how many searches to cut it.
func (l *level) stages(r geom.Rect, by geom.Vec, limit float64) (geom.Span, int) {
	span := r.During(geom.Span{To: limit}, by, l.bounds.Rect())
	if span.Empty() {
		return span, 0
	}
	size := r.Size()
	n := by.Len() * (span.To - span.From) / max(4*l.cell, size.X, size.Y)
	if !(n*8 <= float64(len(l.entries))) { // looking at every box costs less, or n is NaN
		return span, 1
	}
	return span, int(n) + 1
}
