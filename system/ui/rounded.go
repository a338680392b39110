package ui

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/diorama/diorama/system/render"
)

// rounded fills a box whose corners have up to a radius.
func (p *painter) rounded(b box, radius float32, c render.Color) {
	p.roundedOutline(b, radius, MaxLength, c)
}

// maxCornerPixels limits the radius of a corner, and so the number and size of the pictures that roundedOutline makes.
const maxCornerPixels = 96

// roundedOutline draws a line of some width along the inside of a rounded box's edge. It nine-slices an
// anti-aliased circle, which takes nine quads at any size and lets all shapes share a batch.
func (p *painter) roundedOutline(b box, radius, width float32, c render.Color) {
	size := p.pixels(b).Size()
	limit := min(half(size[0]), half(size[1]), maxCornerPixels)
	corner, line := int(max(min(round(radius*p.pixelsPerUnit), limit), 0)), 0 // a line of 0 fills the shape
	if width < MaxLength {
		line = int(max(min(round(width*p.pixelsPerUnit), limit), 1))
	}
	key := [2]int{corner, line}
	if p.cornerNames[key] == "" {
		p.cornerNames[key] = fmt.Sprint("ui corner ", key)
	}
	picture, err := p.pen.Display().Generate(p.cornerNames[key], func() *image.RGBA { return paintCorners(corner, line) })
	p.pen.Fail(err)
	border := int32(max(corner, line))
	p.slice(picture, b, render.NineSlice{Left: border, Right: border, Top: border, Bottom: border}, 1, c)
}

// paintCorners returns a white square with round corners, whose middle row and column can be stretched. Unless line is 0, it is only an outline.
func paintCorners(radius, line int) *image.RGBA {
	border := max(radius, line)
	pixels := image.NewRGBA(image.Rect(0, 0, 2*border+1, 2*border+1))
	for y := range pixels.Rect.Dy() {
		for x := range pixels.Rect.Dx() {
			// depth is how far the pixel's centre lies inside the edge.
			dx, dy := float64(radius-min(x, 2*border-x))-0.5, float64(radius-min(y, 2*border-y))-0.5
			depth := float64(radius) - max(dx, dy)
			if dx > 0 && dy > 0 {
				depth = float64(radius) - math.Sqrt(float64(dx*dx)+float64(dy*dy))
			}
			coverage := min(max(depth+0.5, 0), 1)
			if line > 0 {
				coverage -= min(max(depth+0.5-float64(line), 0), 1)
			}
			a := uint8(float64(coverage*255) + 0.5)
			pixels.SetRGBA(x, y, color.RGBA{a, a, a, a})
		}
	}
	return pixels
}
