package tmx

import (
	"cmp"
	"fmt"
	"image"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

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
	err       error // set by decodeAll
}

// cellQueue collects a map's tile layers while the map is read, and counts their cells against the limits.
// Nothing is decompressed until decodeAll, so a file that declares too many cells is refused cheaply.
type cellQueue struct {
	layers                []pendingLayer
	cellCount, chunkCount int64 // totals over the queued layers: of cells, and of the render.Tilemap chunks that the cells touch
}

// add queues a tile layer for decodeAll, or refuses it if it takes the map past a limit.
func (q *cellQueue) add(m *Map, l *Layer, raw *rawLayer) error {
	data := valueOr(raw.Data, rawData{})
	chunks, origin := slices.Concat(data.Chunks, raw.Chunks), image.Pt(int(raw.X), int(raw.Y))
	// A layer that is not divided into chunks is treated as one chunk. An infinite map's empty layer has no chunks and no cells.
	if len(chunks) == 0 && raw.Data != nil && (!m.Infinite || !data.blank()) {
		chunks = []rawChunk{{rawArea{0, 0, cmp.Or(raw.Width, m.Width), cmp.Or(raw.Height, m.Height)}, data.rawCells, nil}}
	}
	pending := pendingLayer{Layer: l, blendMode: raw.Mode}
	touched := map[image.Point]bool{} // the render.Tilemap chunks that this layer's regions overlap
	for _, c := range chunks {
		if err := cmp.Or(checkSize("its data", 0, c.Width, c.Height), checkRange("a chunk's position", float32(c.X), float32(c.Y))); err != nil {
			return err
		}
		corner := origin.Add(image.Pt(int(c.X), int(c.Y)))
		region := encodedCells{image.Rectangle{corner, corner.Add(image.Pt(c.Width, c.Height))}, c.rawCells, data.Encoding, cmp.Or(data.Compression, raw.Compression)}
		if c.Data != nil { // in JSON, a chunk's cells are under its key "data"
			region.cells, region.encoding = c.Data.rawCells, c.Data.Encoding
		}
		if q.cellCount += int64(c.Width) * int64(c.Height); q.cellCount > MaxCells {
			return fmt.Errorf("%w: the layers have more than %d cells", ErrLimit, MaxCells)
		}
		for y := chunkIndex(region.area.Min.Y); y <= chunkIndex(region.area.Max.Y-1) && !region.area.Empty(); y++ {
			for x := chunkIndex(region.area.Min.X); x <= chunkIndex(region.area.Max.X-1); x++ {
				touched[image.Pt(x, y)] = true
			}
		}
		if q.chunkCount+int64(len(touched)) > MaxChunks {
			return fmt.Errorf("%w: the layers touch more than %d squares of %d by %[3]d cells", ErrLimit, MaxChunks, render.ChunkSize)
		}
		pending.regions = append(pending.regions, region)
	}
	q.layers, q.chunkCount = append(q.layers, pending), q.chunkCount+int64(len(touched))
	return nil
}

// chunkIndex returns the column or row of render.Tilemap chunks that holds a column or row of cells. A negative cell is rounded down, not towards zero.
func chunkIndex(cell int) int { return cell &^ (render.ChunkSize - 1) / render.ChunkSize }

// decodeAll decodes the queued layers in parallel, fills in their Blocks and sets the map's UsedCells.
func (q *cellQueue) decodeAll(m *Map) error {
	decoders := slices.Repeat([]layerDecoder{{sets: m.Tilesets, validGIDs: validGIDs(m.Tilesets)}}, min(len(q.layers), maxWorkers))
	parallel(len(q.layers), func(worker, i int) { q.layers[i].err = decoders[worker].decode(&q.layers[i]) })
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
		if i+1 < len(sets) { // where two ranges of GIDs overlap, the later tileset wins
			count = min(count, sets[i+1].FirstGID-set.FirstGID)
		}
		valid = append(valid, make([]bool, int(set.FirstGID)-len(valid))...)
		for id := range count {
			valid = append(valid, (set.Image != "" || set.Tile(id) != nil) && set.Broken[id] == nil)
		}
	}
	return valid
}

// maxWorkers is the most goroutines that parallel uses. It is small because each worker has buffers of its own.
const maxWorkers = 4

// parallel calls do once for each index below n, on a few goroutines that include the caller's, and waits for all the calls.
// worker numbers the goroutine, from 0 to maxWorkers-1, so that do can keep a set of buffers for each.
func parallel(n int, do func(worker, index int)) {
	var claimed atomic.Int64 // how many indices the workers have taken
	work := func(worker int) {
		for count := claimed.Add(1); count <= int64(n); count = claimed.Add(1) {
			do(worker, int(count-1))
		}
	}
	var others sync.WaitGroup
	for i := range min(n, runtime.GOMAXPROCS(0), maxWorkers) - 1 {
		others.Go(func() { work(i + 1) })
	}
	work(0)
	others.Wait()
}
