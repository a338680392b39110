package optional_test

import (
	"fmt"

	"github.com/diorama/diorama/system/optional"
)

func ExampleFloat_Or() {
	type Engine struct{ Throttle optional.Float }
	for _, e := range []Engine{{}, {Throttle: optional.Of(0.5)}, {Throttle: optional.Of(0)}} {
		fmt.Println(e.Throttle.Or(1))
	}
	// Output:
	// 1
	// 0.5
	// 0
}
