package grid

import (
	"math"
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/system/collision/internal/geom"
)

// Box is a finite rectangle along the axes, edges included.
type Box struct{ MinX, MinY, MaxX, MaxY float32 }

// Cover returns a box that holds r.
func Cover(r geom.Rect) Box {
	r = r.Grow(r.Reach() * 0x1p-23)
	return Box{float32(r.Min.X), float32(r.Min.Y), float32(r.Max.X), float32(r.Max.Y)}
}

// Rect converts b exactly.
func (b *Box) Rect() geom.Rect {
	return geom.Rect{Min: geom.Vec{X: float64(b.MinX), Y: float64(b.MinY)}, Max: geom.Vec{X: float64(b.MaxX), Y: float64(b.MaxY)}}
}

// At returns b moved, with a margin.
func (b *Box) At(x, y, margin float32) Box {
	return Box{x + b.MinX - margin, y + b.MinY - margin, x + b.MaxX + margin, y + b.MaxY + margin}
}

// apart has its top bit set if two boxes do not meet. It takes no branch, since each would be hard to predict.
func (b *Box) apart(o *Box) uint32 {
	return math.Float32bits(o.MaxX-b.MinX) | math.Float32bits(b.MaxX-o.MinX) |
		math.Float32bits(o.MaxY-b.MinY) | math.Float32bits(b.MaxY-o.MinY)
}

func (b *Box) meets(o *Box) bool { return int32(b.apart(o)) >= 0 }

// size returns the bits of the longer side, which are in the same order as the lengths.
func (b *Box) size() uint32 {
	return max(math.Float32bits(b.MaxX-b.MinX), math.Float32bits(b.MaxY-b.MinY))
}

// octave is what doubling a length adds to its size.
const octave = 1 << 23

// table holds boxes of any sizes, in a level for each two octaves. It is built whole, and never edited.
type table struct {
	boxes   []entry // what it is built from
	levels  []level
	scratch []entry
}

func (t *table) build() {
	if t.levels = t.levels[:0]; len(t.boxes) == 0 {
		return
	}
	if all := surveyOf(t.boxes); all.largest-all.smallest <= 2*octave {
		t.addLevel(t.boxes, all)
		return
	}
	var octaves [258]int32
	for i := range t.boxes {
		octaves[uint8(t.boxes[i].size()/octave)]++
	}
	// Of the two ways to pair the octaves, take the one that splits fewer boxes of like size.
	var together [2]int64
	for i := range 256 {
		together[i&1] += int64(octaves[i]) * int64(octaves[i+1])
	}
	shift := 0
	if together[1] > together[0] {
		shift = 1
	}
	var starts [130]int32
	for i, n := range octaves[:256] {
		starts[(i+shift)/2+1] += n
	}
	for i := range starts[1:] {
		starts[i+1] += starts[i]
	}
	next, sorted := starts, grow.Resized(t.scratch, len(t.boxes))
	for i := range t.boxes {
		at := &next[(int(uint8(t.boxes[i].size()/octave))+shift)/2]
		sorted[*at] = t.boxes[i]
		*at++
	}
	t.scratch = sorted
	for i, end := range starts[1:] {
		if boxes := sorted[starts[i]:end]; len(boxes) > 0 {
			t.addLevel(boxes, surveyOf(boxes))
		}
	}
}

func (t *table) addLevel(boxes []entry, s survey) {
	t.levels = slices.Grow(t.levels, 1)[:len(t.levels)+1] // with the memory that it had
	t.levels[len(t.levels)-1].fill(boxes, s)
}
