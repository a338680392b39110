package crowd

import (
	"math"
	"math/bits"
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
)

const (
	// sight is the distance within which two members notice each other, as a multiple of the sum of their radii.
	sight = 1.25
	// maxLevels is the number of size classes. The last also takes any member that is larger still.
	maxLevels = 12
	// maxPerCell is the most members of one cell that a search looks at. Members that do not overlap never fill a cell so far.
	// The cap keeps a tick linear when thousands stand on one spot.
	maxPerCell = 12
)

// grid is the broad phase: a uniform grid for each size class, rebuilt on every tick by a counting sort.
// The members of a row of cells are contiguous in sorted, so a search reads one span for each row.
type grid struct {
	levels  []level
	origin  Vec
	starts  []int32  // by bucket: the index in sorted of its first member. One more entry ends the last bucket
	sorted  []Member // copies, so that neighbours are close in memory
	source  []int32  // for each of sorted, its index among the crowd's members
	buckets []int32  // scratch: the bucket of each of the crowd's members
}

// level is the grid of one size class, whose radii are within a factor of two. Its cells wrap round in both
// directions, so its memory depends on the number of members and not on how far apart they are.
type level struct {
	members      int
	radius       float32 // the largest
	perUnit      float32 // 1 over the side of a cell
	maskX, maskY int64   // the numbers of columns and rows, which are powers of two, less 1
	first        int64   // its first bucket
}

// classOf returns the size class of a radius, which is the base-2 logarithm of its ratio to the least.
func classOf(radius, least float32) int {
	return min(int((math.Float32bits(radius)-math.Float32bits(least))>>23), maxLevels-1)
}

func (g *grid) build(members []Member) {
	n := len(members)
	g.sorted, g.source, g.buckets = grow.Resized(g.sorted, n), grow.Resized(g.source, n), grow.Resized(g.buckets, n)
	if n == 0 {
		return
	}
	least, total := g.layOut(members)
	g.starts = grow.Resized(g.starts, total+2)
	clear(g.starts)
	counts, buckets := g.starts[2:], g.buckets[:n]
	for i := range members {
		m := &members[i]
		l := &g.levels[classOf(m.Radius, least)]
		x, y := int64((m.At.X-g.origin.X)*l.perUnit), int64((m.At.Y-g.origin.Y)*l.perUnit)
		b := l.first + (y&l.maskY)*(l.maskX+1) + x&l.maskX
		buckets[i] = int32(b)
		counts[b]++
	}
	var sum int32
	for i, count := range counts {
		sum += count
		counts[i] = sum
	}
	// Entry b+1 is now the start of bucket b. Filling the bucket advances it to the start of bucket b+1, where it belongs.
	next := g.starts[1:]
	for i, b := range buckets {
		at := next[b]
		next[b]++
		g.sorted[at], g.source[at] = members[i], int32(i)
	}
	g.levels = slices.DeleteFunc(g.levels, func(l level) bool { return l.members == 0 })
}

// layOut sizes the levels. It returns the least radius, and the number of buckets in all.
func (g *grid) layOut(members []Member) (least float32, buckets int) {
	low, high, least, most := members[0].At, members[0].At, members[0].Radius, members[0].Radius
	for i := range members {
		m := &members[i]
		low.X, high.X = spatial.Min(low.X, m.At.X), spatial.Max(high.X, m.At.X)
		low.Y, high.Y = spatial.Min(low.Y, m.At.Y), spatial.Max(high.Y, m.At.Y)
		least, most = spatial.Min(least, m.Radius), spatial.Max(most, m.Radius)
	}
	g.origin, g.levels = low, grow.Resized(g.levels, classOf(most, least)+1)
	clear(g.levels)
	if len(g.levels) == 1 {
		g.levels[0] = level{members: len(members), radius: most}
	} else {
		for i := range members {
			l := &g.levels[classOf(members[i].Radius, least)]
			l.members, l.radius = l.members+1, spatial.Max(l.radius, members[i].Radius)
		}
	}
	for i := range g.levels {
		if l := &g.levels[i]; l.members > 0 {
			l.perUnit, l.first = 1/(2*sight*l.radius), int64(buckets)
			bitsX, bitsY := bits.Len64(uint64((high.X-low.X)*l.perUnit)), bits.Len64(uint64((high.Y-low.Y)*l.perUnit))
			for bitsX+bitsY > bits.Len(uint(l.members))+2 {
				if bitsX > bitsY {
					bitsX--
				} else {
					bitsY--
				}
			}
			l.maskX, l.maskY = 1<<bitsX-1, 1<<bitsY-1
			buckets += 1 << (bitsX + bitsY)
		}
	}
	return least, buckets
}

// appendNeighbours appends the members within sight of sorted[self], and that one too, as indexes in sorted.
func (g *grid) appendNeighbours(to []int32, self int) []int32 {
	m := &g.sorted[self]
	at := m.At.Sub(g.origin)
	for i := range g.levels {
		l := &g.levels[i]
		reach := float32(sight * (m.Radius + l.radius))
		// Truncation takes a small negative number to cell 0, and no member is left of that or below it.
		x, y := max(int64((at.X-reach)*l.perUnit), 0), max(int64((at.Y-reach)*l.perUnit), 0)
		columns := min(int64((at.X+reach)*l.perUnit)-x, l.maskX) + 1
		lastY := min(int64((at.Y+reach)*l.perUnit), y+l.maskY)
		x &= l.maskX
		wrapped := x + columns - (l.maskX + 1) // how many of the columns lie past the end of a row
		for ; y <= lastY; y++ {
			row := g.starts[l.first+(y&l.maskY)*(l.maskX+1):]
			if wrapped > 0 {
				to = g.appendSpan(to, self, int(row[x]), int(row[l.maskX+1]), int(columns)*maxPerCell)
				to = g.appendSpan(to, self, int(row[0]), int(row[wrapped]), int(columns)*maxPerCell)
			} else if from, end := int(row[x]), int(row[x+columns]); from < end {
				to = g.appendSpan(to, self, from, end, int(columns)*maxPerCell)
			}
		}
	}
	return to
}

// appendSpan appends those of sorted[from:end] that are within sight of sorted[self]. Of a span that is
// longer than limit, it takes an even sample, which differs from member to member.
func (g *grid) appendSpan(to []int32, self, from, end, limit int) []int32 {
	stride := 1
	if end-from > limit {
		stride = (end - from + limit - 1) / limit
		from += self % stride
	}
	n, sorted := len(to), g.sorted[:end]
	to = slices.Grow(to, min(end-from, limit))
	to = to[:cap(to)]
	at, radius := g.sorted[self].At, g.sorted[self].Radius
	for j := from; j < len(sorted); j += stride {
		o := &sorted[j]
		x, y, reach := o.At.X-at.X, o.At.Y-at.Y, float32(sight*(radius+o.Radius))
		to[n] = int32(j)
		// This adds the sign bit, since a branch here would be mispredicted about half of the time.
		n += int(math.Float32bits(float32(x*x)+float32(y*y)-float32(reach*reach)) >> 31)
	}
	return to[:n]
}
