package crowd

import (
	"math"
	"math/bits"
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
)

const (
	// neighbourRange is the distance within which two members notice each other, as a multiple of the sum of their radii.
	neighbourRange = 1.25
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
		g.sorted[at].Flags |= walking * Flags(oneIf(!members[i].Heading.IsZero()))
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
			l.perUnit, l.first = 1/(2*neighbourRange*l.radius), int64(buckets)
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

// span is a range of sorted, of which a search looks at every stride-th member.
type span struct{ from, end, stride int32 }

// neighbourhood is the spans that may hold a member's neighbours.
type neighbourhood struct {
	spans []span
	near  []int32 // scratch, with room for all that the spans hold
}

// find returns the members within neighbourRange of sorted[self], as indexes in sorted. They are good until the next call.
func (h *neighbourhood) find(g *grid, self int) []int32 {
	m, sorted := &g.sorted[self], g.sorted
	h.spans = h.spans[:0]
	most := 0
	for i := range g.levels {
		most += h.addSpans(g, &g.levels[i], m)
	}
	if most > len(h.near) {
		h.near = make([]int32, max(2*most, 10*maxPerCell))
	}
	near, n, at, radius := h.near, 0, m.At, m.Radius
	for _, s := range h.spans {
		j := int(s.from)
		if s.stride > 1 {
			j += self % int(s.stride)
		}
		for ; j < int(s.end); j += int(s.stride) {
			o := &sorted[j]
			x, y, reach := o.At.X-at.X, o.At.Y-at.Y, float32(neighbourRange*(radius+o.Radius))
			near[n] = int32(j)
			// This adds a sign bit, since a branch here would be mispredicted about half of the time. The mask leaves out the member itself.
			n += int((math.Float32bits(float32(x*x)+float32(y*y)-float32(reach*reach)) & -uint32(j^self)) >> 31)
		}
	}
	return near[:n]
}

// addSpans adds a span for each row of a level's cells within a member's neighbourRange. It returns the most members that a search of them looks at.
func (h *neighbourhood) addSpans(g *grid, l *level, m *Member) (most int) {
	at, reach := m.At.Sub(g.origin), float32(neighbourRange*(m.Radius+l.radius))
	// No member is left of cell 0, or below it.
	x, y := max(int64((at.X-reach)*l.perUnit), 0), max(int64((at.Y-reach)*l.perUnit), 0)
	columns := min(int64((at.X+reach)*l.perUnit)-x, l.maskX) + 1
	lastY := min(int64((at.Y+reach)*l.perUnit), y+l.maskY)
	x &= l.maskX
	limit, end := int32(columns*maxPerCell), min(x+columns, l.maskX+1)
	for ; y <= lastY; y++ {
		row := l.first + (y&l.maskY)*(l.maskX+1)
		most += h.add(g.starts[row+x], g.starts[row+end], limit)
		if wrapped := x + columns - end; wrapped > 0 {
			most += h.add(g.starts[row], g.starts[row+wrapped], limit)
		}
	}
	return most
}

// add takes an even sample of a span that is longer than limit. Where the sample starts differs from member to member.
func (h *neighbourhood) add(from, end, limit int32) int {
	stride := int32(1)
	if end-from > limit {
		stride = (end - from + limit - 1) / limit
	}
	h.spans = append(h.spans, span{from, end, stride})
	return int(min(end-from, limit))
}
