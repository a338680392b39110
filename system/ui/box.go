package ui

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/ui/internal/flex"
)

// box is a rectangle in the interface's units, from the screen's top left corner, with Y down.
type box struct{ left, top, right, bottom float32 }

func boxAt(x, y, width, height float32) box { return box{x, y, x + width, y + height} }

func (b box) width() float32  { return b.right - b.left }
func (b box) height() float32 { return b.bottom - b.top }
func (b box) empty() bool     { return b.right <= b.left || b.bottom <= b.top }

func (b box) centre() mgl32.Vec2 { return mgl32.Vec2{half(b.left + b.right), half(b.top + b.bottom)} }

// half rounds its result, so that no processor fuses the division with a sum.
func half(x float32) float32 { return float32(x / 2) }

func (b box) contains(p mgl32.Vec2) bool {
	return b.left <= p[0] && p[0] < b.right && b.top <= p[1] && p[1] < b.bottom
}

func (b box) intersect(o box) box {
	return box{max(b.left, o.left), max(b.top, o.top), min(b.right, o.right), min(b.bottom, o.bottom)}
}

func (b box) inset(by flex.Edges) box {
	return box{b.left + by.Left, b.top + by.Top, b.right - by.Right, b.bottom - by.Bottom}
}

// withHeight returns a box of another height, with the same centre.
func (b box) withHeight(height float32) box {
	return boxAt(b.left, half(b.top+b.bottom-height), b.width(), height)
}

// movedInto returns the box moved by the least distance that puts it within bounds, and cut to fit.
func (b box) movedInto(bounds box) box {
	x, y := max(min(b.left, bounds.right-b.width()), bounds.left), max(min(b.top, bounds.bottom-b.height()), bounds.top)
	return boxAt(x, y, b.width(), b.height()).intersect(bounds)
}

func abs(x float32) float32 { return max(x, -x) }

// padding returns edges of x at the left and right, and of y at the top and bottom.
func padding(x, y float32) flex.Edges { return flex.Edges{Left: x, Top: y, Right: x, Bottom: y} }
