package grid

import (
	"image"
	"math/bits"
	"slices"
)

// Node is a place where an agent can stand: the centre of a square of cells, [Layer.Size] on a side.
// It has the coordinates of the square's bottom left cell, and is open if all the square's cells are.
// So a path for an agent two cells wide runs along the lines between cells.
type Node struct{ X, Y int }

// Layer is the graph of nodes for the agents of one size. Get it from [Map.Layer].
type Layer struct {
	Map  *Map
	Size int
	// Costs has the cost of each node at Y*Stride+X, or 0 if it is blocked. The nodes on its edge are blocked.
	Costs  []uint8
	Stride int
	// MinCost is the lowest cost of an open node, and Uniform says whether they all have that cost.
	MinCost uint8
	Uniform bool

	open      bitmap
	costEdges bitmap // the open nodes that have an open neighbour of another cost
	// stops has for each straight direction the nodes at which a jump ends. Those for North and South are transposed.
	stops     [4]bitmap
	histogram [256]int // counts the open nodes of each cost
	regions   regions
	border    []borderNode // scratch for appendBeside

	dirty      []image.Rectangle // for each tile, the bounds of its nodes that need repair
	dirtyTiles []int             // the tiles whose rectangle is not empty
}

func newLayer(m *Map, size int) *Layer {
	rows, columns := func() bitmap { return newBitmap(m.tilesX, m.tilesY) }, func() bitmap { return newBitmap(m.tilesY, m.tilesX) }
	l := &Layer{
		Map: m, Size: size, Costs: make([]uint8, len(m.costs)), Stride: m.stride,
		open: rows(), costEdges: rows(), stops: [4]bitmap{East: rows(), North: columns(), West: rows(), South: columns()},
		dirty: make([]image.Rectangle, m.tilesX*m.tilesY),
	}
	l.regions.init(&l.open, m.tilesX, m.tilesY)
	l.markDirty(l.bounds())
	return l
}

// bounds returns the rectangle of nodes that are stored.
func (l *Layer) bounds() image.Rectangle { return image.Rect(0, 0, l.Stride, len(l.Costs)/l.Stride) }

// Centre returns the position of a node.
func (l *Layer) Centre(n Node) Point {
	half := float64(float64(l.Size) / 2)
	return Point{float64(n.X) + half, float64(n.Y) + half}
}

// Cost returns the cost of a node, or 0 if it is blocked.
func (l *Layer) Cost(n Node) uint8 { return l.Costs[n.Y*l.Stride+n.X] }

// terrain returns the cost of the cell under a node's centre. Where four cells meet there, it is the highest of theirs.
func (l *Layer) terrain(x, y int) uint8 {
	costs, i := l.Map.costs, (y+l.Size>>1)*l.Stride+x+l.Size>>1
	if l.Size&1 == 1 {
		return costs[i]
	}
	return max(costs[i], costs[i-1], costs[i-l.Stride], costs[i-l.Stride-1])
}

// markDirty marks the nodes whose squares overlap some cells, and their neighbours, whose stops depend on them.
func (l *Layer) markDirty(cells image.Rectangle) {
	nodes := image.Rect(cells.Min.X-l.Size, cells.Min.Y-l.Size, cells.Max.X+1, cells.Max.Y+1).Intersect(l.bounds())
	for y := nodes.Min.Y &^ 63; y < nodes.Max.Y; y += tileSide {
		for x := nodes.Min.X &^ 63; x < nodes.Max.X; x += tileSide {
			tile := y>>tileBits*l.Map.tilesX + x>>tileBits
			if l.dirty[tile].Empty() {
				l.dirtyTiles = append(l.dirtyTiles, tile)
			}
			l.dirty[tile] = l.dirty[tile].Union(nodes.Intersect(image.Rect(x, y, x+tileSide, y+tileSide)))
		}
	}
}

// repair brings the dirty nodes up to date. Stops read across the edges of tiles, so all costs are repaired first.
func (l *Layer) repair() {
	for _, tile := range l.dirtyTiles {
		l.repairCosts(l.dirty[tile])
	}
	used := func(count int) bool { return count > 0 }
	lowest := max(slices.IndexFunc(l.histogram[1:], used), 0) + 1
	l.MinCost, l.Uniform = uint8(lowest), !slices.ContainsFunc(l.histogram[lowest+1:], used)
	for _, tile := range l.dirtyTiles {
		l.repairCostEdges(l.dirty[tile])
		l.repairStops(l.dirty[tile].Min.X&^63, l.dirty[tile].Min.Y&^63)
		l.dirty[tile] = image.Rectangle{}
	}
	l.dirtyTiles = l.dirtyTiles[:0]
}

// repairCosts works out which nodes of a rectangle within one tile are open, and what they cost.
func (l *Layer) repairCosts(r image.Rectangle) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		open := l.fitting(r.Min.X, y)
		if word := &l.open.words[l.open.index(r.Min.X, y)]; *word != open {
			*word = open
			l.regions.markDirty(r.Min.X, y)
		}
		row := l.Costs[y*l.Stride:]
		for x := r.Min.X; x < r.Max.X; x++ {
			var cost uint8
			if open>>(x&63)&1 != 0 {
				cost = l.terrain(x, y)
			}
			if old := row[x]; old != cost {
				row[x] = cost
				l.histogram[old]-- // the entry for blocked nodes is never read
				l.histogram[cost]++
			}
		}
	}
}

// fitting returns the word of open nodes that holds node (x, y), by eroding the bitmap of open cells.
func (l *Layer) fitting(x, y int) uint64 {
	if y+l.Size > l.Map.Height+1 {
		return 0
	}
	cells := &l.Map.open
	word, next := ^uint64(0), ^uint64(0)
	for row := range l.Size {
		i := cells.index(x, y+row)
		word, next = word&cells.words[i], next&cells.words[i+1]
	}
	open := word
	for shift := 1; shift < l.Size; shift++ {
		open &= word>>shift | next<<(tileSide-shift)
	}
	return open
}

// repairCostEdges finds the cost edges in the rows of a rectangle within one tile.
func (l *Layer) repairCostEdges(r image.Rectangle) {
	columns := (uint64(1)<<r.Dx() - 1) << (r.Min.X & 63)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		word := l.open.index(r.Min.X, y)
		edges := l.costEdges.words[word] &^ columns
		for open := l.open.words[word] & columns; open != 0 && !l.Uniform; open &= open - 1 {
			i := y*l.Stride + r.Min.X&^63 + bits.TrailingZeros64(open)
			for _, step := range &Steps {
				if other := l.Costs[i+step.Y*l.Stride+step.X]; other != l.Costs[i] && other != 0 {
					edges |= open & -open
					break
				}
			}
		}
		l.costEdges.words[word] = edges
	}
}
