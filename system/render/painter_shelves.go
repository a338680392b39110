package render

import (
	"math"

	"github.com/diorama/diorama/internal/base/grow"
	renderdata "github.com/diorama/diorama/internal/renderdata"
)

// shelves file the nodes that are far from the view by where they are, so that
// they cost nothing until the view comes near. Each size of node, in powers of
// two, has a grid of its own, whose cells are lists.
type shelves struct {
	grids   [sizes]map[cell]uint32 // the first node of each cell
	shelved []shelved              // by the slot of the node
}

const (
	// Grid g has the nodes that reach up to 2^(g+leastSize) from their centres, in cells 2^cellBits times that.
	sizes, leastSize, cellBits = 64, -16, 5
)

type cell struct{ x, y int32 }

type shelved struct {
	cell       cell
	next, prev uint32 // 0 is none
	grid       uint8
	filed      bool
}

func cellOf(x, y float64, grid int) cell {
	over := math.Float64frombits(uint64(1023-grid-leastSize-cellBits) << 52)
	return cell{renderdata.Floor32(x * over), renderdata.Floor32(y * over)}
}

// file puts or moves a node to where its bounds are. It fails if they are vast.
func (s *shelves) file(i uint32, r Rect) bool {
	half := max(r.Max[0]-r.Min[0], r.Max[1]-r.Min[1]) / 2
	grid := max(0, int(math.Float32bits(half)>>23&0xff)-126-leastSize)
	if grid >= sizes {
		return false
	}
	at := cellOf((float64(r.Min[0])+float64(r.Max[0]))/2, (float64(r.Min[1])+float64(r.Max[1]))/2, grid)
	grow.To(&s.shelved, int(i))
	if old := &s.shelved[i]; old.filed && old.cell == at && int(old.grid) == grid {
		return true
	}
	s.take(i)
	if s.grids[grid] == nil {
		s.grids[grid] = map[cell]uint32{}
	}
	first := s.grids[grid][at]
	s.shelved[i], s.shelved[first].prev = shelved{at, first, 0, uint8(grid), true}, i
	s.grids[grid][at] = i
	return true
}

// take removes a node, if it is filed.
func (s *shelves) take(i uint32) {
	if int(i) >= len(s.shelved) || !s.shelved[i].filed {
		return
	}
	old := s.shelved[i]
	s.shelved[i], s.shelved[old.next].prev = shelved{}, old.prev
	switch {
	case old.prev != 0:
		s.shelved[old.prev].next = old.next
	case old.next != 0:
		s.grids[old.grid][old.cell] = old.next
	default:
		delete(s.grids[old.grid], old.cell)
	}
}

// near appends the nodes that may touch r, in no fixed order.
func (s *shelves) near(found []uint32, r Rect) []uint32 {
	gather := func(i uint32) {
		for ; i != 0; i = s.shelved[i].next {
			found = append(found, i)
		}
	}
	for grid, cells := range &s.grids {
		if len(cells) == 0 {
			continue
		}
		reach := math.Ldexp(1, grid+leastSize)
		from := cellOf(float64(r.Min[0])-reach, float64(r.Min[1])-reach, grid)
		to := cellOf(float64(r.Max[0])+reach, float64(r.Max[1])+reach, grid)
		if int64(to.x-from.x+1)*int64(to.y-from.y+1) > int64(len(cells)) {
			for at, first := range cells {
				if from.x <= at.x && at.x <= to.x && from.y <= at.y && at.y <= to.y {
					gather(first)
				}
			}
			continue
		}
		for y := from.y; y <= to.y; y++ {
			for x := from.x; x <= to.x; x++ {
				gather(cells[cell{x, y}])
			}
		}
	}
	return found
}

func (s *shelves) clear() {
	clear(s.shelved)
	for _, cells := range &s.grids {
		clear(cells)
	}
}
