package grid

import (
	"math/bits"

	"github.com/diorama/diorama/internal/base/grow"
)

// regions finds the connected components of a layer's open nodes. A diagonal move needs both straight moves beside it
// to be open, so the components are the same for 4-way and 8-way moves.
//
// It is a quadtree. A leaf labels the components within one tile, and each block above it joins those of its four
// children along their seams. So an edit relabels one tile and the seams of its ancestors, however large the
// components that it splits or joins.
type regions struct {
	open   *bitmap
	leaves []leaf
	levels []level // levels[0] has a block for each leaf, and the last has one block
	sets   unionFind
}

type level struct {
	width, height int
	blocks        []block
	wanted        []bool // scratch for nearest: which labels of the block being visited belong to the region
}

// block is a square of the quadtree. Its components that touch its outline have the lowest labels, and only those
// are known to its parent. Any other component is a whole region.
type block struct {
	outline []sides // for each such label, the sides that it touches
	up      []int32 // for each such label, its label in the parent
	labels  int     // counts all the components
	clean   bool
}

// sides is a set of straight directions, as bits.
type sides uint8

// leaf has a label for each run of open nodes in the rows of a tile.
type leaf struct {
	firstRun   [tileSide]uint16 // for each row, the index of its first run
	runLabels  []int32
	west, east uint64 // the open nodes of the tile's first and last columns
}

// region names a component by the block in which it is whole, and its label there.
type region struct{ level, x, y, label int }

func (r *regions) init(open *bitmap, width, height int) {
	r.open, r.leaves = open, make([]leaf, width*height)
	for ; ; width, height = (width+1)/2, (height+1)/2 {
		r.levels = append(r.levels, level{width: width, height: height, blocks: make([]block, width*height)})
		if width*height == 1 {
			return
		}
	}
}

// block returns a block of a level, or nil if it is off the map.
func (r *regions) block(depth, x, y int) *block {
	if l := &r.levels[depth]; x < l.width && y < l.height {
		return &l.blocks[y*l.width+x]
	}
	return nil
}

func (r *regions) leaf(x, y int) *leaf { return &r.leaves[y*r.levels[0].width+x] }

// markDirty marks the blocks that hold a node.
func (r *regions) markDirty(x, y int) {
	for depth := range r.levels {
		r.block(depth, x>>(tileBits+depth), y>>(tileBits+depth)).clean = false
	}
}

// Connected reports whether there is a path between two open nodes.
func (l *Layer) Connected(a, b Node) bool {
	// Nodes that are near each other usually meet in a small block, and then the larger ones can stay dirty.
	r := &l.regions
	for depth := bits.Len(uint((a.X^b.X)|(a.Y^b.Y)) >> tileBits); depth < len(r.levels); depth++ {
		r.repair(depth, a.X>>(tileBits+depth), a.Y>>(tileBits+depth))
		if r.find(a, depth) == r.find(b, depth) {
			return true
		}
	}
	return false
}

// find returns an open node's component within its block of level top, which must be clean.
func (r *regions) find(n Node, top int) region {
	at := region{x: n.X >> tileBits, y: n.Y >> tileBits}
	leaf := r.leaf(at.x, at.y)
	starts := runStarts(r.open.words[r.open.index(n.X, n.Y)]) << (63 - n.X&63)
	at.label = int(leaf.runLabels[int(leaf.firstRun[n.Y&63])+bits.OnesCount64(starts)-1])
	for at.level < top {
		l := &r.levels[at.level]
		up := l.blocks[at.y*l.width+at.x].up
		if at.label >= len(up) {
			break
		}
		at = region{at.level + 1, at.x >> 1, at.y >> 1, int(up[at.label])}
	}
	return at
}

// runStarts returns the lowest bit of each run of set bits.
func runStarts(word uint64) uint64 { return word &^ (word << 1) }

// repair makes a block clean, with all the blocks below it.
func (r *regions) repair(depth, x, y int) {
	b := r.block(depth, x, y)
	if b == nil || b.clean {
		return
	}
	if depth == 0 {
		r.labelLeaf(b, x, y)
	} else {
		for child := range 4 {
			r.repair(depth-1, 2*x+child&1, 2*y+child>>1)
		}
		r.joinChildren(b, depth, x, y)
	}
	b.up, b.clean = grow.Resized(b.up, len(b.outline)), true
}

// labelLeaf joins each run of a tile to the runs that it touches in the row below.
func (r *regions) labelLeaf(b *block, x, y int) {
	leaf, sets := r.leaf(x, y), &r.sets
	leaf.west, leaf.east = 0, 0
	sets.reset()
	var below uint64
	for row := range tileSide {
		word, first := r.open.words[r.open.index(x*tileSide, y*tileSide+row)], len(sets.parents)
		leaf.firstRun[row] = uint16(first)
		leaf.west, leaf.east = leaf.west|word&1<<row, leaf.east|word>>63<<row
		var touches sides
		switch row {
		case 0:
			touches = 1 << South
		case tileSide - 1:
			touches = 1 << North
		}
		for starts := runStarts(word); starts != 0; starts &= starts - 1 {
			sets.add(touches)
		}
		if word != 0 {
			sets.sides[first] |= sides(word&1) << West
			sets.sides[len(sets.sides)-1] |= sides(word>>63) << East
		}
		for shared := runStarts(word & below); shared != 0; shared &= shared - 1 {
			upTo := shared ^ (shared - 1)
			sets.union(first+bits.OnesCount64(runStarts(word)&upTo)-1, int(leaf.firstRun[row-1])+bits.OnesCount64(runStarts(below)&upTo)-1)
		}
		below = word
	}
	leaf.runLabels = append(leaf.runLabels[:0], sets.label(b)...)
}

// joinChildren labels a block from its clean children.
func (r *regions) joinChildren(b *block, depth, x, y int) {
	outer := [4]sides{1<<West | 1<<South, 1<<East | 1<<South, 1<<West | 1<<North, 1<<East | 1<<North}
	var first [4]int // for each child, the element of its label 0
	r.sets.reset()
	for i := range 4 {
		first[i] = len(r.sets.parents)
		if child := r.block(depth-1, 2*x+i&1, 2*y+i>>1); child != nil {
			for _, touches := range child.outline {
				r.sets.add(touches & outer[i])
			}
		}
	}
	element := func(x, y int) int {
		at := r.find(Node{x, y}, depth-1)
		return first[at.y&1*2+at.x&1] + at.label
	}
	width, height := r.levels[0].width, r.levels[0].height
	seamX, seamY := (2*x+1)<<(depth-1), (2*y+1)<<(depth-1) // in tiles
	for tileY := y << depth; seamX < width && tileY < min((y+1)<<depth, height); tileY++ {
		for gaps := runStarts(r.leaf(seamX-1, tileY).east & r.leaf(seamX, tileY).west); gaps != 0; gaps &= gaps - 1 {
			nodeY := tileY*tileSide + bits.TrailingZeros64(gaps)
			r.sets.union(element(seamX*tileSide-1, nodeY), element(seamX*tileSide, nodeY))
		}
	}
	for tileX := x << depth; seamY < height && tileX < min((x+1)<<depth, width); tileX++ {
		i := r.open.index(tileX*tileSide, seamY*tileSide)
		for gaps := runStarts(r.open.words[i] & r.open.words[i-r.open.stride]); gaps != 0; gaps &= gaps - 1 {
			nodeX := tileX*tileSide + bits.TrailingZeros64(gaps)
			r.sets.union(element(nodeX, seamY*tileSide-1), element(nodeX, seamY*tileSide))
		}
	}
	labels := r.sets.label(b)
	for i := range 4 {
		if child := r.block(depth-1, 2*x+i&1, 2*y+i>>1); child != nil {
			copy(child.up, labels[first[i]:])
		}
	}
}
