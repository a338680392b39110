package flow

import (
	"math"
	"slices"

	"github.com/diorama/diorama/system/navigation/internal/grid"
)

const (
	// unit is the distance across one cell of cost 1.
	unit = 256
	// maxDistance leaves room in a uint32 for one more step.
	maxDistance = 16_000_000 * unit
	// far is the distance of a node that is blocked or has not been reached.
	far = math.MaxUint32

	// A bucket holds half a unit of distance. A node's distance depends mostly on neighbours that are 0.7 units
	// or more nearer, so the order within a bucket matters little.
	bucketBits = 7
	// buckets is enough for the ring never to wrap onto a seed or a step of the highest cost.
	buckets = 4096
)

// eikonalRise solves the eikonal equation for a node of cost 1. Given the difference between the distances of its lower
// neighbours on the two axes, it has how far the node's own distance is above the lesser of them.
var eikonalRise = func() (table [unit + 1]uint16) {
	for difference := range table {
		table[difference] = uint16((difference + int(math.Sqrt(float64(2*unit*unit-difference*difference))) + 1) / 2)
	}
	return table
}()

// march is the fast marching method: it spreads distances outwards from some seed nodes, nearest first, over a rectangle of nodes (the window).
type march struct {
	stride    int
	costs     []uint8 // 0 for blocked nodes, and on the rim of the window
	distances []uint32
	limit     uint32 // the greatest distance that is in range

	// The queue is a ring of buckets, each a linked list of entries. Entry 0 ends a list.
	heads   *[buckets]int32
	entries []entry
	free    int32  // the list of unused entries
	queued  int    // counts the entries in buckets
	bucket  uint32 // the distance that the front has reached, in buckets
}

type entry struct{ node, next int32 }

func (m *march) reset(width, height int, limit uint32) {
	if m.heads == nil {
		m.heads = new([buckets]int32)
	}
	clear(m.heads[:])
	*m = march{
		stride: width, costs: resized(m.costs, width*height), distances: resized(m.distances, width*height),
		limit: limit, heads: m.heads, entries: append(m.entries[:0], entry{}),
	}
}

// resized is grow.Resized without the spare half, which for a whole map would be many megabytes.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// setRow gives a row its costs, and makes its nodes unreached.
func (m *march) setRow(y int, costs []uint8) {
	row, distances := m.costs[y*m.stride:][:m.stride], m.distances[y*m.stride:][:m.stride]
	if y == 0 {
		for x := range distances {
			distances[x] = far
		}
	}
	copy(distances, m.distances) // the first row
	copy(row, costs)
	row[0], row[m.stride-1] = 0, 0
	if y == 0 || (y+1)*m.stride == len(m.costs) {
		clear(row)
	}
}

// seed gives a node a distance, and reports whether that is in range and lower than the one it had.
func (m *march) seed(i int, distance uint32) bool {
	if distance >= m.distances[i] || distance > m.limit {
		return false
	}
	m.lower(i, distance)
	return true
}

// lower gives a node a lower distance, and queues it unless it is in that bucket already.
func (m *march) lower(i int, distance uint32) {
	old := m.distances[i]
	if m.distances[i] = distance; old>>bucketBits == distance>>bucketBits {
		return
	}
	e, head := m.free, &m.heads[distance>>bucketBits%buckets]
	if e == 0 {
		e, m.entries = int32(len(m.entries)), append(m.entries, entry{})
	}
	m.free, m.entries[e], *head = m.entries[e].next, entry{int32(i), *head}, e
	m.queued++
}

// run moves the front while there is budget, and reports whether it has ended.
func (m *march) run(budget *grid.Budget) bool {
	costs, distances, stride := m.costs, m.distances, m.stride
	for m.queued > 0 {
		if !budget.Left() {
			return false
		}
		head := &m.heads[m.bucket%buckets]
		if *head == 0 {
			if m.bucket++; m.bucket%8 == 0 {
				budget.Spend(1)
			}
			continue
		}
		e := *head
		i := int(m.entries[e].node)
		*head, m.entries[e].next, m.free = m.entries[e].next, m.free, e
		m.queued--
		d := distances[i]
		if d>>bucketBits != m.bucket {
			continue // the node has since moved to an earlier bucket
		}
		budget.Spend(nodeWork)
		relax := func(n, across int) {
			if distances[n] <= d || costs[n] == 0 {
				return
			}
			cost, other := uint32(costs[n]), min(distances[n-across], distances[n+across])
			low, difference := min(d, other), max(d, other)-min(d, other)
			if cost > 1 {
				difference /= cost
			}
			if next := max(low+cost*uint32(eikonalRise[min(difference, unit)]), d+1); next < distances[n] && next <= m.limit {
				m.lower(n, next)
			}
		}
		relax(i-1, stride)
		relax(i+1, stride)
		relax(i-stride, 1)
		relax(i+stride, 1)
	}
	return true
}

// touchesCorner reports whether a node is diagonally next to the outer corner of a wall.
func (m *march) touchesCorner(i int) bool {
	for _, step := range grid.Steps[grid.NorthEast:] {
		if up := step.Y * m.stride; m.costs[i+up+step.X] == 0 && m.costs[i+up] != 0 && m.costs[i+step.X] != 0 {
			return true
		}
	}
	return false
}
