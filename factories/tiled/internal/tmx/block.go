package tmx

import (
	"encoding/binary"
	"image"
	"math/bits"
	"slices"

	"github.com/diorama/diorama/system/render"
)

// CellBlock is a rectangle of a layer's cells, packed at three bytes each to save memory while a map is loaded.
// It lies within one row of a render.Tilemap's chunks. [Layer.Fill] unpacks the blocks each time the map is spawned.
type CellBlock struct {
	area image.Rectangle // in cells
	// packed has the cells row by row: the flip flags in the low four bits of each, and the GID in the other twenty.
	// One spare byte at the end lets pack and unpack move four bytes at a time.
	packed []byte
}

// The size of a cell in a file's binary data, and in a CellBlock.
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

// pack converts a row of four-byte cells to three bytes each, and returns nil.
// If a cell's GID is not valid it stops there, and returns the rest of the row from that cell on.
func pack(packed, row []byte, validGIDs []bool) []byte {
	for from, to := 0, 0; from < len(row); from, to = from+cellBytes, to+packedBytes {
		c := binary.LittleEndian.Uint32(row[from : from+cellBytes : from+cellBytes])
		if n := uint(render.Cell(c).Tile()); n >= uint(len(validGIDs)) || !validGIDs[n] {
			return row[from:]
		}
		binary.LittleEndian.PutUint32(packed[to:to+cellBytes:to+cellBytes], bits.RotateLeft32(c, 4))
	}
	return nil
}
