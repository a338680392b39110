package tmx

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/diorama/diorama/system/render"
)

// layerDecoder decodes tile layers into CellBlocks, one layer at a time. Each worker has its own, to reuse its buffers.
type layerDecoder struct {
	sets      []TilesetRef
	validGIDs []bool // see the function validGIDs
	band      []byte // the rows being decoded, at four bytes a cell
	cellStream
}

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
func (d *layerDecoder) decodeRegion(l *Layer, p *encodedCells) error {
	source, err := d.open(p)
	if err != nil {
		return err
	}
	width := p.area.Dx()
	for y := p.area.Min.Y; y < p.area.Max.Y && width > 0; {
		end := min((chunkIndex(y)+1)*render.ChunkSize, p.area.Max.Y)
		size := (end - y) * width * cellBytes
		d.band = slices.Grow(d.band[:0], size)[:size]
		if _, err := io.ReadFull(source, d.band); err == io.EOF || err == io.ErrUnexpectedEOF {
			return fmt.Errorf("the data has fewer cells than its %d by %d", width, p.area.Dy())
		} else if err != nil {
			return fmt.Errorf("bad data: %w", err)
		}
		if err := d.appendBand(l, image.Rect(p.area.Min.X, y, p.area.Max.X, end)); err != nil {
			return err
		}
		y = end
	}
	var more [cellBytes]byte
	if n, err := io.ReadFull(source, more[:]); n > 0 {
		return fmt.Errorf("the data has more cells than its %d by %d", width, p.area.Dy())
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
			c := render.Cell(binary.LittleEndian.Uint32(bad))
			return fmt.Errorf("cell (%d, %d): %w", at.Max.X-len(bad)/cellBytes, at.Min.Y+y, badTileError(d.sets, c))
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
