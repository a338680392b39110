package tmx

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"iter"
	"slices"

	"github.com/diorama/diorama/system/render"
)

// piece is the cells of a layer or a chunk, as yet undecoded.
type piece struct {
	area                  image.Rectangle
	cells                 rawCells
	encoding, compression string
}

type plannedLayer struct {
	*Layer
	mode   string
	pieces []piece
	err    error
}

// cellReader decodes a map's tile layers, once the sizes of all are known to be within the limits.
type cellReader struct {
	layers         []plannedLayer
	cells, squares int64
}

// layerReader decodes one layer at a time.
type layerReader struct {
	sets   []Use
	exists []bool // by tile number
	band   []byte
	decoder
}

func (r *cellReader) plan(m *Map, l *Layer, raw *rawLayer) error {
	data := or(raw.Data, rawData{})
	chunks, origin := slices.Concat(data.Chunks, raw.Chunks), image.Pt(int(raw.X), int(raw.Y))
	if len(chunks) == 0 && raw.Data != nil && (!m.Infinite || !data.blank()) {
		chunks = []rawChunk{{rawArea{0, 0, cmp.Or(raw.Width, m.Width), cmp.Or(raw.Height, m.Height)}, data.rawCells, nil}}
	}
	planned, touched := plannedLayer{Layer: l, mode: raw.Mode}, map[image.Point]bool{}
	for _, c := range chunks {
		if err := cmp.Or(checkSize("its data", 0, c.Width, c.Height), checkRange("a chunk's position", float32(c.X), float32(c.Y))); err != nil {
			return err
		}
		corner := origin.Add(image.Pt(int(c.X), int(c.Y)))
		p := piece{image.Rectangle{corner, corner.Add(image.Pt(c.Width, c.Height))}, c.rawCells, data.Encoding, cmp.Or(data.Compression, raw.Compression)}
		if c.Data != nil {
			p.cells, p.encoding = c.Data.rawCells, c.Data.Encoding
		}
		if r.cells += int64(c.Width) * int64(c.Height); r.cells > MaxCells {
			return fmt.Errorf("%w: the layers have more than %d cells", ErrLimit, MaxCells)
		}
		for y := square(p.area.Min.Y); y <= square(p.area.Max.Y-1) && !p.area.Empty(); y++ {
			for x := square(p.area.Min.X); x <= square(p.area.Max.X-1); x++ {
				touched[image.Pt(x, y)] = true
			}
		}
		if r.squares+int64(len(touched)) > MaxSquares {
			return fmt.Errorf("%w: the layers touch more than %d squares of %d by %[3]d cells", ErrLimit, MaxSquares, render.ChunkSize)
		}
		planned.pieces = append(planned.pieces, p)
	}
	r.layers, r.squares = append(r.layers, planned), r.squares+int64(len(touched))
	return nil
}

// square returns the column or row of chunks that a cell's is in.
func square(cell int) int { return cell &^ (render.ChunkSize - 1) / render.ChunkSize }

func (r *cellReader) decodeAll(m *Map) error {
	exists := existing(m.Tilesets)
	Share(len(r.layers), func(mine iter.Seq[int]) {
		reader := layerReader{sets: m.Tilesets, exists: exists}
		defer reader.close()
		for i := range mine {
			r.layers[i].err = reader.decode(&r.layers[i])
		}
	})
	for _, l := range r.layers {
		if l.err != nil {
			return l.Fault(l.err)
		}
		for _, b := range l.Blocks {
			m.Painted = m.Painted.Union(b.area)
		}
	}
	return nil
}

// existing says of each tile number whether cells may have it.
func existing(sets []Use) []bool {
	exists := []bool{true}
	for i, set := range sets {
		count := set.Count
		if i+1 < len(sets) {
			count = min(count, sets[i+1].First-set.First)
		}
		exists = append(exists, make([]bool, int(set.First)-len(exists))...)
		for id := range count {
			exists = append(exists, (set.Image != "" || set.Tile(id) != nil) && set.Broken[id] == nil)
		}
	}
	return exists
}

func (r *layerReader) decode(l *plannedLayer) error {
	for i := range l.pieces {
		if err := r.decodePiece(l.Layer, &l.pieces[i]); err != nil {
			return err
		}
	}
	// In this order a tile map adds each chunk at or near the end of its list.
	slices.SortStableFunc(l.Blocks, func(a, b Block) int {
		return cmp.Or(cmp.Compare(square(a.area.Min.Y), square(b.area.Min.Y)), cmp.Compare(a.area.Min.X, b.area.Min.X))
	})
	return l.checkMode(l.mode)
}

// decodePiece reads a band of rows at a time, and never more than the stated size, whatever the data would expand to.
func (r *layerReader) decodePiece(l *Layer, p *piece) error {
	source, err := r.open(p)
	if err != nil {
		return err
	}
	width := p.area.Dx()
	for y := p.area.Min.Y; y < p.area.Max.Y && width > 0; {
		end := min((square(y)+1)*render.ChunkSize, p.area.Max.Y)
		size := (end - y) * width * cellBytes
		r.band = slices.Grow(r.band[:0], size)[:size]
		if _, err := io.ReadFull(source, r.band); err == io.EOF || err == io.ErrUnexpectedEOF {
			return fmt.Errorf("the data has fewer cells than its %d by %d", width, p.area.Dy())
		} else if err != nil {
			return fmt.Errorf("bad data: %w", err)
		}
		if err := r.keep(l, image.Rect(p.area.Min.X, y, p.area.Max.X, end)); err != nil {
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

// keep adds the band to a layer, without its empty margins.
func (r *layerReader) keep(l *Layer, area image.Rectangle) error {
	stride := area.Dx() * cellBytes
	var used image.Rectangle
	for y := range area.Dy() {
		from, to := painted(r.band[y*stride:][:stride])
		used = used.Union(image.Rect(from, y, to, y+1))
	}
	if used.Empty() {
		return nil
	}
	at := used.Add(area.Min)
	b := Block{at, make([]byte, used.Dx()*used.Dy()*packedBytes+1)}
	for y := range used.Dy() {
		row := r.band[(used.Min.Y+y)*stride:][used.Min.X*cellBytes : used.Max.X*cellBytes]
		if bad := pack(b.packed[y*at.Dx()*packedBytes:], row, r.exists); len(bad) > 0 {
			c := render.Cell(binary.LittleEndian.Uint32(bad))
			return fmt.Errorf("cell (%d, %d): %w", at.Max.X-len(bad)/cellBytes, at.Min.Y+y, noTile(r.sets, c))
		}
	}
	l.Blocks = append(l.Blocks, b)
	return nil
}

// painted returns the range of a row's cells from its first tile to its last.
func painted(row []byte) (from, to int) {
	empty := func(i int) bool { return render.Cell(binary.LittleEndian.Uint32(row[i*cellBytes:])).Tile() == 0 }
	for to = len(row) / cellBytes; from < to && empty(from); {
		from++
	}
	for from < to && empty(to-1) {
		to--
	}
	return from, to
}
