package tmx

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"math/bits"
	"slices"

	"github.com/diorama/diorama/system/render"
)

// CellBlock is a rectangle of a layer's cells, packed at three bytes each to save memory while a map is loaded.
// It lies within one row of a render.Tilemap's chunks. [FillTilemaps] unpacks the blocks each time the map is spawned.
type CellBlock struct {
	area image.Rectangle // in cells
	// packed has the cells row by row: the flip flags in the low four bits of each, and the GID in the other twenty.
	// One spare byte at the end lets pack and unpack move four bytes at a time.
	packed []byte
}

// The size of a cell in a file's binary data, and in a CellBlock.
const cellBytes, packedBytes = 4, 3

// FillTilemaps writes the cells of layers[i] into tilemaps[i], for all the layers in parallel.
func FillTilemaps(tilemaps []*render.Tilemap, layers []*Layer) {
	parallel(len(layers), func(_, i int) {
		var cells []render.Cell
		for _, b := range layers[i].Blocks {
			n := len(b.packed) / packedBytes
			cells = slices.Grow(cells[:0], n)[:n]
			unpack(cells, b.packed)
			tilemaps[i].SetRows(int32(b.area.Min.X), int32(b.area.Min.Y), b.area.Dx(), cells)
		}
	})
}

// unpack undoes pack. It reads four bytes, drops the one that belongs to the next cell, and rotates the flip flags back to the top.
func unpack(cells []render.Cell, packed []byte) {
	for i := range cells {
		at := i * packedBytes
		cells[i] = render.Cell(bits.RotateLeft32(binary.LittleEndian.Uint32(packed[at:at+cellBytes:at+cellBytes])&(1<<24-1), -4))
	}
}

// pack converts a row of four-byte cells to three bytes each, and returns nil. Rotating a cell left moves its flip flags
// from the top four bits to the bottom four, which leaves the top byte zero, since a valid GID is at most [MaxTile].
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

// layerDecoder decodes tile layers into CellBlocks, one layer at a time. Each worker has its own, to reuse its buffers.
type layerDecoder struct {
	sets      []TilesetRef
	validGIDs []bool // by GID: whether a cell may show that tile
	band      []byte // the rows being decoded, at four bytes a cell
	cellStream
}

// decode fills in a layer's Blocks. It checks the blend mode last, since any mode is allowed on a layer with no tiles.
func (d *layerDecoder) decode(l *pendingLayer) error {
	for i := range l.regions {
		if err := d.decodeRegion(l.Layer, &l.regions[i]); err != nil {
			return err
		}
	}
	// In this order a tile map adds each chunk at or near the end of its list.
	slices.SortStableFunc(l.Blocks, func(a, b CellBlock) int {
		return cmp.Or(cmp.Compare(chunkIndex(a.area.Min.Y), chunkIndex(b.area.Min.Y)), cmp.Compare(a.area.Min.X, b.area.Min.X))
	})
	return l.checkBlendMode(l.blendMode)
}

// decodeRegion reads a region in bands: the rows that fall in one row of chunks. It reads
// no more than the region's declared size, whatever the compressed data would expand to.
func (d *layerDecoder) decodeRegion(l *Layer, region *encodedCells) error {
	source, err := d.open(region)
	if err != nil {
		return err
	}
	width := region.area.Dx()
	for y := region.area.Min.Y; y < region.area.Max.Y && width > 0; {
		end := min((chunkIndex(y)+1)*render.ChunkSize, region.area.Max.Y)
		size := (end - y) * width * cellBytes
		d.band = slices.Grow(d.band[:0], size)[:size]
		if _, err := io.ReadFull(source, d.band); err == io.EOF || err == io.ErrUnexpectedEOF {
			return fmt.Errorf("the data has fewer cells than its %d by %d", width, region.area.Dy())
		} else if err != nil {
			return fmt.Errorf("bad data: %w", err)
		}
		if err := d.appendBand(l, image.Rect(region.area.Min.X, y, region.area.Max.X, end)); err != nil {
			return err
		}
		y = end
	}
	var more [cellBytes]byte
	if n, err := io.ReadFull(source, more[:]); n > 0 {
		return fmt.Errorf("the data has more cells than its %d by %d", width, region.area.Dy())
	} else if err != io.EOF {
		return fmt.Errorf("bad data: %w", err)
	}
	return nil
}

// appendBand trims the empty margins from the band, which covers area, and appends the rest to the layer as a CellBlock.
func (d *layerDecoder) appendBand(l *Layer, area image.Rectangle) error {
	stride := area.Dx() * cellBytes
	var used image.Rectangle
	for y := range area.Dy() {
		from, to := usedRange(d.band[y*stride:][:stride])
		used = used.Union(image.Rect(from, y, to, y+1))
	}
	if used.Empty() {
		return nil
	}
	at := used.Add(area.Min)
	b := CellBlock{at, make([]byte, used.Dx()*used.Dy()*packedBytes+1)}
	for y := range used.Dy() {
		row := d.band[(used.Min.Y+y)*stride:][used.Min.X*cellBytes : used.Max.X*cellBytes]
		if bad := pack(b.packed[y*at.Dx()*packedBytes:], row, d.validGIDs); len(bad) > 0 {
			_, err := FindTile(d.sets, render.Cell(binary.LittleEndian.Uint32(bad)))
			return fmt.Errorf("cell (%d, %d): %w", at.Max.X-len(bad)/cellBytes, at.Min.Y+y, err)
		}
	}
	l.Blocks = append(l.Blocks, b)
	return nil
}

// usedRange returns the half-open range of a row's cells from its first tile to its last.
func usedRange(row []byte) (from, to int) {
	empty := func(i int) bool { return render.Cell(binary.LittleEndian.Uint32(row[i*cellBytes:])).Tile() == 0 }
	for to = len(row) / cellBytes; from < to && empty(from); {
		from++
	}
	for from < to && empty(to-1) {
		to--
	}
	return from, to
}
