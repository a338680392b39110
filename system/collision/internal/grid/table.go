package grid

import (
	"math"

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

// meets takes one branch rather than four, each of which would be hard to predict.
func (b *Box) meets(o *Box) bool {
	return int32(math.Float32bits(o.MaxX-b.MinX)|math.Float32bits(b.MaxX-o.MinX)|
		math.Float32bits(o.MaxY-b.MinY)|math.Float32bits(b.MaxY-o.MinY)) >= 0
}

func (b *Box) extent() float32 { return max(b.MaxX-b.MinX, b.MaxY-b.MinY) }

// octave returns the binary exponent of the longer side.
func (b *Box) octave() uint8 {
	return uint8(max(math.Float32bits(b.MaxX-b.MinX), math.Float32bits(b.MaxY-b.MinY)) >> 23)
}

// table holds boxes of any sizes, in a level for each two octaves. It is built whole, and never edited.
type table struct {
	items   []int32 // what it was built from
	levels  []level
	scratch []entry
}

func (t *table) build(all []item) {
	var octaves [258]int32
	for _, i := range t.items {
		octaves[all[i].box.octave()]++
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
	next, sorted := starts, resized(t.scratch, len(t.items))
	for _, i := range t.items {
		box := &all[i].box
		at := &next[(int(box.octave())+shift)/2]
		sorted[*at].Box, sorted[*at].item = *box, i
		*at++
	}
	t.scratch, t.levels = sorted, t.levels[:0]
	for i, end := range starts[1:] {
		if end == starts[i] {
			continue
		}
		if n := len(t.levels); n < cap(t.levels) {
			t.levels = t.levels[:n+1] // with the memory that it had
		} else {
			t.levels = append(t.levels, level{})
		}
		t.levels[len(t.levels)-1].fill(sorted[starts[i]:end])
	}
}
