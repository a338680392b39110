package tmx

import (
	"cmp"
	"fmt"
	"image"
	"iter"
	"slices"

	"github.com/diorama/diorama/system/render"
)

// encodedCells is a region of a tile layer as the file has it: the whole layer, or one chunk of an infinite map.
type encodedCells struct {
	area                  image.Rectangle
	cells                 rawCells
	encoding, compression string
}

// pendingLayer is a tile layer whose cells are still to be decoded.
type pendingLayer struct {
	*Layer
	blendMode string
	regions   []encodedCells
	err       error // the result of decoding it
}

// cellQueue collects a map's tile layers while the map is read, and counts their cells against the limits.
// Nothing is decompressed until decodeAll, so a file that declares too many cells is refused cheaply.
type cellQueue struct {
	layers        []pendingLayer
	cells, chunks int64 // totals so far: of cells, and of the render.Tilemap chunks that they touch
}

// add queues a tile layer for decodeAll, or refuses it if it takes the map past a limit.
func (q *cellQueue) add(m *Map, l *Layer, raw *rawLayer) error {
	data := valueOr(raw.Data, rawData{})
	chunks, origin := slices.Concat(data.Chunks, raw.Chunks), image.Pt(int(raw.X), int(raw.Y))
	if len(chunks) == 0 && raw.Data != nil && (!m.Infinite || !data.blank()) {
		chunks = []rawChunk{{rawArea{0, 0, cmp.Or(raw.Width, m.Width), cmp.Or(raw.Height, m.Height)}, data.rawCells, nil}}
	}
	pending, touched := pendingLayer{Layer: l, blendMode: raw.Mode}, map[image.Point]bool{}
	for _, c := range chunks {
		if err := cmp.Or(checkSize("its data", 0, c.Width, c.Height), checkRange("a chunk's position", float32(c.X), float32(c.Y))); err != nil {
			return err
		}
		corner := origin.Add(image.Pt(int(c.X), int(c.Y)))
		p := encodedCells{image.Rectangle{corner, corner.Add(image.Pt(c.Width, c.Height))}, c.rawCells, data.Encoding, cmp.Or(data.Compression, raw.Compression)}
		if c.Data != nil {
			p.cells, p.encoding = c.Data.rawCells, c.Data.Encoding
		}
		if q.cells += int64(c.Width) * int64(c.Height); q.cells > MaxCells {
			return fmt.Errorf("%w: the layers have more than %d cells", ErrLimit, MaxCells)
		}
		for y := chunkIndex(p.area.Min.Y); y <= chunkIndex(p.area.Max.Y-1) && !p.area.Empty(); y++ {
			for x := chunkIndex(p.area.Min.X); x <= chunkIndex(p.area.Max.X-1); x++ {
				touched[image.Pt(x, y)] = true
			}
		}
		if q.chunks+int64(len(touched)) > MaxChunks {
			return fmt.Errorf("%w: the layers touch more than %d squares of %d by %[3]d cells", ErrLimit, MaxChunks, render.ChunkSize)
		}
		pending.regions = append(pending.regions, p)
	}
	q.layers, q.chunks = append(q.layers, pending), q.chunks+int64(len(touched))
	return nil
}

// chunkIndex returns the column or row of render.Tilemap chunks that holds a column or row of cells. It rounds negative ones down.
func chunkIndex(cell int) int { return cell &^ (render.ChunkSize - 1) / render.ChunkSize }

// decodeAll decodes the queued layers in parallel, fills in their Blocks and sets the map's UsedCells.
func (q *cellQueue) decodeAll(m *Map) error {
	valid := validGIDs(m.Tilesets)
	Parallel(len(q.layers), func(indices iter.Seq[int]) {
		decoder := layerDecoder{sets: m.Tilesets, validGIDs: valid}
		defer decoder.close()
		for i := range indices {
			q.layers[i].err = decoder.decode(&q.layers[i])
		}
	})
	for _, l := range q.layers {
		if l.err != nil {
			return l.WrapError(l.err)
		}
		for _, b := range l.Blocks {
			m.UsedCells = m.UsedCells.Union(b.area)
		}
	}
	return nil
}

// validGIDs returns a table, by GID, of the tiles that a cell may show. GID 0 is the empty cell.
func validGIDs(sets []TilesetRef) []bool {
	valid := []bool{true}
	for i, set := range sets {
		count := set.Count
		if i+1 < len(sets) {
			count = min(count, sets[i+1].FirstGID-set.FirstGID)
		}
		valid = append(valid, make([]bool, int(set.FirstGID)-len(valid))...)
		for id := range count {
			valid = append(valid, (set.Image != "" || set.Tile(id) != nil) && set.Broken[id] == nil)
		}
	}
	return valid
}
