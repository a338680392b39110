package render_test

import (
	"fmt"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

func ExampleText() {
	sign := render.Text{Value: "Beware of the mummy", Size: optional.Of(24), Wrap: optional.Of(150), Align: render.AlignCenter}

	box, err := render.DisplayOf(game.New().World()).Measure(sign)
	fmt.Printf("%.0f %v\n", box.Size(), err)
	// Output: [150 55] <nil>
}

func ExampleSpans() {
	name := "[b]Ada"

	message := render.Text{Value: "Well done, ", Spans: render.Spans(
		render.Span{Value: name, Color: render.RGB(255, 200, 0)},
		render.Span{Value: "!"},
	)}

	fmt.Println(message.Spans.All())
	// Output: [{[b]Ada #ffc800} {! unset}]
}

func ExampleFonts() {
	chat := render.Text{
		Value:     "Hello, مرحبا, 你好",
		Font:      "fonts/NotoSans.ttf",
		Fallbacks: render.Fonts("fonts/NotoSansArabic.ttf", "fonts/wqy-microhei.ttc"),
		Align:     render.AlignStart,
	}

	fmt.Println(chat.Fallbacks.Paths(), chat.Validate())
	// Output: [fonts/NotoSansArabic.ttf fonts/wqy-microhei.ttc] <nil>
}

func ExampleText_variableFont() {
	title := render.Text{Value: "Game over", Font: "fonts/RobotoFlex.ttf", Variations: "wght=800, wdth=75"}

	fmt.Println(title.Validate())
	title.Variations = "bold"
	fmt.Println(title.Validate())
	// Output:
	// <nil>
	// invalid value: a Text's Variations: want an axis of four letters and a number, such as wght=700, got "bold"
}
