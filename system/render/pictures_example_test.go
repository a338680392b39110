package render_test

import (
	"fmt"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/render"
)

func ExampleDisplay_Measure() {
	g := game.New()

	label := render.Text{Value: "Press any key", Size: 20}
	box, err := render.DisplayOf(g.World()).Measure(label)
	panel := render.Shape{Size: box.Size().Add(mgl32.Vec2{24, 12}), Radius: 6, Fill: color.NRGBA{A: 160}}

	fmt.Printf("%.0f %v\n", panel.Size, err)
	// Output: [150 35] <nil>
}
