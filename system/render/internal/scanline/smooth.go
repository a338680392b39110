package scanline

import "slices"

// A smooth shape is scanned on a finer grid than the screen's, with this many columns and rows of samples in a pixel.
const (
	samplesAcross = 16
	samplesDown   = 8
	// FullCoverage is the number of samples in a pixel.
	FullCoverage = samplesAcross * samplesDown
)

// SmoothBlock is a rectangle of pixels which a shape covers alike.
type SmoothBlock struct {
	Left, Right, Top, Bottom int32
	// Coverage is indexed by [Region]. It counts the samples of each pixel that show the fill and the stroke, out of [FullCoverage].
	Coverage [2]int32
}

// resolver turns blocks of samples into blocks of pixels. It reuses its memory, and the zero value is ready.
type resolver struct {
	active []Block
	steps  []coverageStep
	blocks []SmoothBlock
}

// coverageStep is a change in the coverage along a row of pixels: the column << 32 | the region << 16 | the change, as an int16.
type coverageStep int64

func stepAt(column int32, region Region, change int32) coverageStep {
	return coverageStep(column)<<32 | coverageStep(region)<<16 | coverageStep(uint16(change))
}

// resolve sweeps down the rows of pixels. It takes together those rows in which no block of samples starts or ends.
func (r *resolver) resolve(samples []Block) []SmoothBlock {
	slices.SortFunc(samples, func(a, b Block) int { return int(a.Top - b.Top) })
	r.active, r.blocks = r.active[:0], r.blocks[:0]
	for y := int32(0); len(samples) > 0 || len(r.active) > 0; {
		if len(r.active) == 0 {
			y = samples[0].Top / samplesDown
		}
		top, bottom := y*samplesDown, (y+1)*samplesDown
		for ; len(samples) > 0 && samples[0].Top < bottom; samples = samples[1:] {
			r.active = append(r.active, samples[0])
		}
		until := int32(1 << 30) // the first row that may differ from this one
		if len(samples) > 0 {
			until = samples[0].Top / samplesDown
		}
		r.steps = r.steps[:0]
		for _, b := range r.active {
			rows := min(b.Bottom, bottom) - max(b.Top, top)
			if until = min(until, b.Bottom/samplesDown); rows < samplesDown {
				until = y + 1
			}
			r.addEdge(b.Left, b.Region, rows)
			r.addEdge(b.Right, b.Region, -rows)
		}
		until = max(until, y+1)
		r.addRow(y, until)
		y = until
		r.active = slices.DeleteFunc(r.active, func(b Block) bool { return b.Bottom <= y*samplesDown })
	}
	return r.blocks
}

// addEdge adds some rows of samples to the coverage of everything to the right of a column of samples.
func (r *resolver) addEdge(column int32, region Region, rows int32) {
	pixel, within := column/samplesAcross, column%samplesAcross
	r.steps = append(r.steps, stepAt(pixel, region, rows*(samplesAcross-within)))
	if within > 0 {
		r.steps = append(r.steps, stepAt(pixel+1, region, rows*within))
	}
}

// addRow sums the steps from left to right, and adds a block for each stretch that has some coverage.
func (r *resolver) addRow(top, bottom int32) {
	slices.Sort(r.steps)
	open := SmoothBlock{Top: top, Bottom: bottom}
	var coverage [2]int32
	for i, step := range r.steps {
		column := int32(step >> 32)
		coverage[step>>16&1] += int32(int16(step))
		if i+1 < len(r.steps) && int32(r.steps[i+1]>>32) == column || coverage == open.Coverage {
			continue
		}
		if open.Right = column; open.Coverage != [2]int32{} {
			r.blocks = append(r.blocks, open)
		}
		open.Left, open.Coverage = column, coverage
	}
}
