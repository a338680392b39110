package flex_test

import (
	"fmt"
	"log"

	"github.com/diorama/diorama/system/ui/internal/flex"
)

func Example() {
	row, label, slider := &flex.Node{Key: 1}, &flex.Node{Key: 2}, &flex.Node{Key: 3}
	if err := row.SetStyle(flex.Style{Width: flex.Percent(100), GapX: 4}); err != nil {
		log.Fatal(err)
	}
	if err := slider.SetStyle(flex.Style{Grow: 1}); err != nil {
		log.Fatal(err)
	}
	label.SetMeasure(func(float32) flex.Size { return flex.Size{Width: 36, Height: 12} })
	row.Append(label)
	row.Append(slider)

	row.Layout(flex.Size{Width: 320, Height: 180}, func(n *flex.Node) { fmt.Println(n.Key, n.Rect()) })
	// Output:
	// 1 {0 0 320 12}
	// 2 {0 0 36 12}
	// 3 {40 0 280 12}
}
