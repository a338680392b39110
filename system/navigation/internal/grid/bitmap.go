package grid

// bitmap has a bit for each cell or node, row by row, with the lowest X in the lowest bit of a word.
// It has a margin of zero words on all sides, so the words around any word can be read.
type bitmap struct {
	words  []uint64
	stride int
}

func newBitmap(tilesX, tilesY int) bitmap {
	// A row shares its one word of margin with the next row.
	return bitmap{words: make([]uint64, (tilesX+1)*(tilesY*tileSide+2)+2), stride: tilesX + 1}
}

// index returns the place in words of the word that holds bit (x, y).
func (b *bitmap) index(x, y int) int { return (y+1)*b.stride + x>>tileBits + 1 }

func (b *bitmap) has(x, y int) bool { return b.words[b.index(x, y)]>>(x&63)&1 != 0 }

// setNonZero sets the bits of row y from x onwards, each to whether its value is not zero.
func (b *bitmap) setNonZero(x, y int, values []uint8) {
	for len(values) > 0 {
		n := min(len(values), tileSide-x&63)
		var set uint64
		for i, v := range values[:n] {
			set |= (uint64(v) + 255) >> 8 << (i & 63)
		}
		word := &b.words[b.index(x, y)]
		*word = *word&^((1<<n-1)<<(x&63)) | set<<(x&63)
		x, values = x+n, values[n:]
	}
}

// west returns word i with each bit replaced by its neighbour at x-1.
func (b *bitmap) west(i int) uint64 { return b.words[i]<<1 | b.words[i-1]>>63 }

// east returns word i with each bit replaced by its neighbour at x+1.
func (b *bitmap) east(i int) uint64 { return b.words[i]>>1 | b.words[i+1]<<63 }

// transpose swaps the rows and columns of a tile's bits, by swapping ever smaller blocks across the diagonal.
func transpose(rows *[tileSide]uint64) {
	for side, mask := 32, uint64(1<<32-1); side > 0; side, mask = side/2, mask^mask<<(side/2) {
		for i := 0; i < tileSide; i = (i + side + 1) &^ side {
			low, high := &rows[i&63], &rows[(i+side)&63]
			swapped := (*low>>(side&63) ^ *high) & mask
			*low ^= swapped << (side & 63)
			*high ^= swapped
		}
	}
}
