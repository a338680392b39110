package asset

import (
	"image"
	"math"
)

// SetTarget makes a name stand for a render target, in place of any file of that name. The
// picture is the page less a border, which whatever draws on the page must fill.
func (l *Library) SetTarget(name string, page *Page) {
	whole := Picture{page, image.Rectangle{Max: page.TargetSize}.Inset(border)}
	l.images[name] = loaded[*sourceImage]{value: &sourceImage{
		bounds: image.Rectangle{Max: whole.Rect.Size()}, whole: whole,
		packedArea: [2]int{math.MaxInt32 / 2, math.MaxInt32 / 2}, // it has no pixels to copy, so its sub-images must be views of it
	}}
}
