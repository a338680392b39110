package render_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

func ExampleDisplay_Measure() {
	g := game.New()

	label := render.Text{Value: "Press any key", Size: optional.Of(20)}
	box, err := render.DisplayOf(g.World()).Measure(label)
	panel := render.Shape{Size: optional.XY(box.Size().X()+24, box.Size().Y()+12), Radius: 6, Fill: render.RGBA(0, 0, 0, 160)}

	fmt.Printf("%.0f %v\n", panel.Size.Or(mgl32.Vec2{}), err)
	// Output: [150 35] <nil>
}
