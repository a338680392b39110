package raster

import (
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform/fmath"
)

// material is a batch's blend mode and colour matrix.
type material struct {
	blend     render.Blend
	hasMatrix bool
	matrix    [3][4]int64 // the rows for red, green and blue, with 16 fractional bits
}

func materialOf(b *render.Batch) material {
	m := material{blend: b.Blend, hasMatrix: b.Colors != nil}
	if m.hasMatrix {
		for i, row := range [...][4]float32{b.Colors.R, b.Colors.G, b.Colors.B} {
			for j, weight := range row {
				m.matrix[i][j] = int64(fmath.ToInt[int32](weight * (1 << 16)))
			}
		}
	}
	return m
}

// recolor applies the colour matrix, if there is one.
func (m *material) recolor(l lanes) lanes {
	if !m.hasMatrix {
		return l
	}
	return m.applyMatrix(l)
}

// applyMatrix works on a premultiplied colour, so the alpha scales each row's constant, and is the most that a channel can be.
func (m *material) applyMatrix(l lanes) lanes {
	r, b, g, a := int64(l&0xff), int64(l>>16&0xff), int64(l>>32&0xff), int64(l>>48)
	channel := func(row *[4]int64) lanes {
		return lanes(min(max((row[0]*r+row[1]*g+row[2]*b+row[3]*a+1<<15)>>16, 0), a))
	}
	return channel(&m.matrix[0]) | channel(&m.matrix[2])<<16 | channel(&m.matrix[1])<<32 | l&alphaLane
}

const alphaLane lanes = 0xff << 48

// combine returns the pixel that results from drawing a colour on another. The constants of [render.Blend] have the formulas.
func (m *material) combine(src lanes, below pixel) pixel {
	dst := below.unpack()
	switch m.blend {
	case render.BlendAdd:
		return (src + dst).saturate().pack()
	case render.BlendMultiply:
		return (dst.modulate((src+(255-src>>48)*ones).saturate())&^alphaLane | dst&alphaLane).pack()
	case render.BlendScreen:
		return (src + dst.modulate(src^lowBytes)).saturate().pack()
	case render.BlendSubtract:
		return dst.minus(src &^ alphaLane).pack()
	case render.BlendLighten:
		return (dst + src.minus(dst)).pack()
	case render.BlendErase:
		return (dst * (255 - src>>48)).div255().pack()
	default:
		return src.over(below)
	}
}

// minus subtracts each lane of m from that of l, and stops at 0.
func (l lanes) minus(m lanes) lanes { return (l ^ lowBytes + m).saturate() ^ lowBytes }
