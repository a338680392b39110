package particles

import (
	"image/color"

	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform/fmath"
)

// MaxKeys is the most Sizes, and the most Colors, that an [Emitter] may have.
const MaxKeys = 15

// wholeLife is the stage of a particle at its death. A stage is how much of its life a particle has lived, as an integer.
const wholeLife = 1 << 16

// keys is the values that something has at evenly spaced stages of a particle's life.
type keys[T any] struct {
	intervals uint32
	values    [MaxKeys + 1]T // with the last repeated, so that a single key needs no special case
}

// setKeys converts an emitter's keys. If it has none, ifNone is the only one.
func setKeys[From, T any](k *keys[T], from []From, ifNone From, convert func(From) T) {
	if len(from) == 0 {
		from = []From{ifNone}
	}
	for i, v := range from {
		k.values[i] = convert(v)
	}
	k.intervals, k.values[len(from)] = uint32(len(from)-1), k.values[len(from)-1]
}

// around returns the two keys between which a stage lies, and how far it is from the first to the second, out of wholeLife.
func (k *keys[T]) around(stage uint32) (from, to T, share uint32) {
	position := stage * k.intervals
	i := position / wholeLife
	return k.values[i%(MaxKeys+1)], k.values[(i+1)%(MaxKeys+1)], position % wholeLife // the remainders only spare the bounds checks
}

// wideColor is a premultiplied colour with 16 bits for each channel, from red up to alpha, so that one multiplication scales all four.
// Interpolating premultiplied colours keeps the hue of an invisible key from showing.
type wideColor uint64

func premultiply(c render.Color, opacity float32) wideColor {
	n := c.NRGBA()
	alpha := wideColor(fmath.ToInt[uint8](float32(float32(n.A)*opacity) + 0.5))
	scale := func(channel uint8) wideColor { return (wideColor(channel)*alpha + 127) / 255 }
	return scale(n.R) | scale(n.G)<<16 | scale(n.B)<<32 | alpha<<48
}

func mix(from, to wideColor, share uint32) color.RGBA {
	weight := wideColor(share >> 8)
	c := from*(256-weight) + to*weight + 0x0080_0080_0080_0080
	return color.RGBA{uint8(c >> 8), uint8(c >> 24), uint8(c >> 40), uint8(c >> 56)}
}
