package tmx

import (
	"encoding/binary"
	"image"
	"math/bits"
	"slices"

	"github.com/diorama/diorama/system/render"
)

// Block is a rectangle of cells within one row of a tile map's chunks.
type Block struct {
	area   image.Rectangle
	packed []byte // three bytes a cell: the flips in the low four bits, then the tile's number; and one spare byte
}

const cellBytes, packedBytes = 4, 3

// Fill writes a layer's cells into a tile map.
func (l *Layer) Fill(m *render.Tilemap) {
	var cells []render.Cell
	for _, b := range l.Blocks {
		n := len(b.packed) / packedBytes
		cells = slices.Grow(cells[:0], n)[:n]
		unpack(cells, b.packed)
		m.SetRows(int32(b.area.Min.X), int32(b.area.Min.Y), b.area.Dx(), cells)
	}
}

func unpack(cells []render.Cell, packed []byte) {
	for i := range cells {
		at := i * packedBytes
		cells[i] = render.Cell(bits.RotateLeft32(binary.LittleEndian.Uint32(packed[at:at+cellBytes:at+cellBytes])&(1<<24-1), -4))
	}
}

// pack stops at a tile that does not exist, and returns the rest of the row.
func pack(packed, row []byte, exists []bool) []byte {
	for from, to := 0, 0; from < len(row); from, to = from+cellBytes, to+packedBytes {
		c := binary.LittleEndian.Uint32(row[from : from+cellBytes : from+cellBytes])
		if n := uint(render.Cell(c).Tile()); n >= uint(len(exists)) || !exists[n] {
			return row[from:]
		}
		binary.LittleEndian.PutUint32(packed[to:to+cellBytes:to+cellBytes], bits.RotateLeft32(c, 4))
	}
	return nil
}
