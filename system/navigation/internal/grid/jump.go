package grid

import "math/bits"

// Direction is one of the eight moves from a node.
type Direction uint8

// The directions. Each diagonal, less 4, is the straight direction that lies 45° clockwise of it.
const (
	East Direction = iota
	North
	West
	South
	NorthEast
	NorthWest
	SouthWest
	SouthEast
)

// Steps has the offset of each direction's neighbour.
var Steps = [8]Node{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}

// IsCostEdge reports whether an open node has an open neighbour of another cost.
func (l *Layer) IsCostEdge(n Node) bool { return !l.Uniform && l.costEdges.has(n.X, n.Y) }

// Jump returns the number of steps in a straight direction from an open node to the first node that is blocked,
// is a cost edge, or has a forced neighbour. That is an open node at its side, behind which is a blocked one.
func (l *Layer) Jump(n Node, d Direction) int {
	along, across := n.X, n.Y
	if d&1 != 0 {
		along, across = across, along
	}
	stops := &l.stops[d&3]
	i, bit := stops.index(along, across), along&63
	if d < West {
		word, steps := stops.words[i]&(^uint64(1)<<bit), -bit
		for ; word == 0; steps += tileSide {
			i++
			word = stops.words[i]
		}
		return steps + bits.TrailingZeros64(word)
	}
	word, steps := stops.words[i]&(1<<bit-1), bit-63
	for ; word == 0; steps += tileSide {
		i--
		word = stops.words[i]
	}
	return steps + bits.LeadingZeros64(word)
}

// repairStops works out where jumps end in the tile whose bottom left node is (x, y).
func (l *Layer) repairStops(x, y int) {
	var north, south [tileSide]uint64
	open := &l.open
	for row := range tileSide {
		i := open.index(x, y+row)
		up, down := i+open.stride, i-open.stride
		above, below, west, east := open.words[up], open.words[down], open.west(i), open.east(i)
		northWest, northEast, southWest, southEast := open.west(up), open.east(up), open.west(down), open.east(down)
		always := ^open.words[i] | l.costEdges.words[i]
		l.stops[East].words[i] = always | above&^northWest | below&^southWest
		l.stops[West].words[i] = always | above&^northEast | below&^southEast
		north[row] = always | west&^southWest | east&^southEast
		south[row] = always | west&^northWest | east&^northEast
	}
	transpose(&north)
	transpose(&south)
	for column := range tileSide {
		i := l.stops[North].index(y, x+column)
		l.stops[North].words[i], l.stops[South].words[i] = north[column], south[column]
	}
}
