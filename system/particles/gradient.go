package particles

import (
	"image/color"
	"slices"

	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform/fmath"
)

// gradientSteps is the number of stages in a particle's life at which its size and colour are worked out.
const gradientSteps = 128

// gradient is a table of a particle's size and colour over its life. The zero value is empty.
type gradient struct {
	stages *[gradientSteps]stage

	// What stages was made from.
	sizes   []float32
	colors  []render.Color
	width   float32
	opacity float32
}

type stage struct {
	width float32
	color color.RGBA // premultiplied
}

// update makes the table again if it is out of date. Width is that of a particle if the emitter has no Sizes.
func (g *gradient) update(e *Emitter, width, opacity float32) {
	if g.stages == nil {
		g.stages = new([gradientSteps]stage)
	} else if g.width == width && g.opacity == opacity && slices.Equal(g.sizes, e.Sizes) && slices.Equal(g.colors, e.Colors) {
		return
	}
	g.sizes, g.colors, g.width, g.opacity = append(g.sizes[:0], e.Sizes...), append(g.colors[:0], e.Colors...), width, opacity
	for i := range g.stages {
		age := float32(i) / (gradientSteps - 1)
		fromWidth, toWidth, widthShare := keysAround(e.Sizes, width, age)
		fromColor, toColor, colorShare := keysAround(e.Colors, render.Color{}, age)
		g.stages[i] = stage{fmath.Lerp(fromWidth, toWidth, widthShare), mix(fromColor.NRGBA(), toColor.NRGBA(), colorShare, opacity)}
	}
}

// keysAround returns the two of some evenly spaced keys between which an age from 0 to 1 lies, and how far it is from the first to the second.
func keysAround[T any](keys []T, ifNone T, age float32) (from, to T, share float32) {
	if len(keys) == 0 {
		return ifNone, ifNone, 0
	}
	position := float32(age * float32(len(keys)-1))
	i := int(position)
	return keys[i], keys[min(i+1, len(keys)-1)], position - float32(i)
}

// mix interpolates two colours after premultiplying them, so that the hue of an invisible key does not show.
func mix(from, to color.NRGBA, share, opacity float32) color.RGBA {
	fromWeight, toWeight := float32(from.A)/255*(1-share)*opacity, float32(to.A)/255*share*opacity
	channel := func(a, b uint8) uint8 {
		return uint8(float32(float32(a)*fromWeight) + float32(float32(b)*toWeight) + 0.5)
	}
	return color.RGBA{channel(from.R, to.R), channel(from.G, to.G), channel(from.B, to.B), channel(255, 255)}
}
