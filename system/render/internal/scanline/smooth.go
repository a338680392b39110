package scanline

import (
	"image/color"
	"math"
	"math/bits"
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
)

// A smooth shape is scanned on a finer grid than the screen's, with this many columns and rows of samples in a pixel.
const (
	samplesAcross = 16
	samplesDown   = 4
	// FullCoverage is the number of samples in a pixel.
	FullCoverage = samplesAcross * samplesDown
)

// SmoothBlock is a rectangle of pixels which a shape covers alike.
type SmoothBlock struct {
	Left, Right, Top, Bottom int32
	// Coverage is indexed by [Region]. It counts the samples of each pixel that show the fill and the stroke, out of [FullCoverage].
	Coverage [2]int32
}

// Mix returns the colour of the block's pixels, given the premultiplied colours of the fill and the stroke.
func (b *SmoothBlock) Mix(colors *[2]color.RGBA) color.RGBA {
	mix := func(fill, stroke uint8) uint8 {
		return uint8((uint32(fill)*uint32(b.Coverage[Fill]) + uint32(stroke)*uint32(b.Coverage[Stroke]) + FullCoverage/2) / FullCoverage)
	}
	fill, stroke := &colors[Fill], &colors[Stroke]
	return color.RGBA{mix(fill.R, stroke.R), mix(fill.G, stroke.G), mix(fill.B, stroke.B), mix(fill.A, stroke.A)}
}

// resolver turns blocks of samples into blocks of pixels. It reuses its memory, and the zero value is ready.
type resolver struct {
	active []Block
	blocks []SmoothBlock

	// For the row of pixels in progress: by how much each column's coverage exceeds that of the one to its left, and a bit for each column where it may.
	steps   [][2]int32
	touched []uint64
}

// resolve takes blocks in rising order of Bottom, as a scanner makes them, so it sweeps the rows of pixels upwards.
// It takes together those rows in which no block of samples starts or ends. Width is that of the screen in pixels.
func (r *resolver) resolve(samples []Block, width int) []SmoothBlock {
	grow.To(&r.steps, width+1)
	grow.To(&r.touched, (width+1)/64)
	r.active, r.blocks = r.active[:0], r.blocks[:0]
	rowEnding := func(sampleRow int32) int32 { return (sampleRow + samplesDown - 1) / samplesDown } // the end of the row of pixels in which samples end
	for end, waiting := int32(0), len(samples); waiting > 0 || len(r.active) > 0; {
		if len(r.active) == 0 {
			end = rowEnding(samples[waiting-1].Bottom)
		}
		top, bottom := (end-1)*samplesDown, end*samplesDown
		for ; waiting > 0 && samples[waiting-1].Bottom > top; waiting-- {
			r.active = append(r.active, samples[waiting-1])
		}
		start := int32(0) // the rows from here up to end are all alike
		if waiting > 0 {
			start = rowEnding(samples[waiting-1].Bottom)
		}
		left, right := int32(math.MaxInt32), int32(0)
		for _, b := range r.active {
			rows := min(b.Bottom, bottom) - max(b.Top, top)
			if start = max(start, rowEnding(b.Top)); rows < samplesDown {
				start = end - 1
			}
			r.addEdge(b.Left, b.Region, rows)
			r.addEdge(b.Right, b.Region, -rows)
			left, right = min(left, b.Left), max(right, b.Right)
		}
		start = min(start, end-1)
		r.addRow(left/samplesAcross, right/samplesAcross+1, start, end)
		end = start
		r.active = slices.DeleteFunc(r.active, func(b Block) bool { return b.Top >= end*samplesDown })
	}
	return r.blocks
}

// addEdge adds some rows of samples to the coverage of everything to the right of a column of samples.
func (r *resolver) addEdge(column int32, region Region, rows int32) {
	pixel, within := uint32(column)/samplesAcross, column%samplesAcross
	r.steps[pixel][region] += rows * (samplesAcross - within)
	r.steps[pixel+1][region] += rows * within
	r.touched[pixel/64] |= 1 << (pixel % 64)
	r.touched[(pixel+1)/64] |= 1 << ((pixel + 1) % 64)
}

// addRow sums and clears the steps, which all lie from column first to column last. It adds a block for each stretch that has some coverage.
func (r *resolver) addRow(first, last, top, bottom int32) {
	var left, fill, stroke int32 // of the stretch in progress
	for word := first / 64; word <= last/64; word++ {
		for rest := r.touched[word]; rest != 0; rest &= rest - 1 {
			column := 64*word + int32(bits.TrailingZeros64(rest))
			step := &r.steps[column]
			if step[Fill]|step[Stroke] == 0 {
				continue
			}
			if fill|stroke != 0 {
				r.blocks = append(r.blocks, SmoothBlock{left, column, top, bottom, [2]int32{fill, stroke}})
			}
			left, fill, stroke, *step = column, fill+step[Fill], stroke+step[Stroke], [2]int32{}
		}
		r.touched[word] = 0
	}
}
