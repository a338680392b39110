package render_test

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/render"
)

func TestDensityScalesAViewThatFollowsTheScreen(t *testing.T) {
	for name, c := range map[string]struct {
		display render.Display
		size    image.Point
		point   mgl32.Vec2 // under the screen's (300, 150)
	}{
		"by a fraction":         {render.Display{Density: 1.5}, image.Pt(600, 400), mgl32.Vec2{200, 100}},
		"by a whole number":     {render.Display{Density: 2.5, PixelPerfect: true}, image.Pt(450, 300), mgl32.Vec2{150, 75}},
		"unless it is NaN":      {render.Display{Density: float32(math.NaN())}, image.Pt(900, 600), mgl32.Vec2{300, 150}},
		"not with a resolution": {render.Display{Density: 2, Resolution: image.Pt(300, 200)}, image.Pt(300, 200), mgl32.Vec2{100, 50}},
	} {
		t.Run(name, func(t *testing.T) {
			c.display.Resize(900, 600)
			if size, point := c.display.LogicalSize(), c.display.Logical(mgl32.Vec2{300, 150}); size != c.size || point != c.point {
				t.Errorf("the size is %v and the point %v, want %v and %v", size, point, c.size, c.point)
			}
		})
	}
}
