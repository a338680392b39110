package optional_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/optional"
)

func TestOnlyAnUnsetVectorTakesTheFallback(t *testing.T) {
	fallback := mgl32.Vec2{7, 7}
	for _, v := range []mgl32.Vec2{{0, 0}, {0, 2}, {-2, 0}, {1, 2}} {
		if got := optional.XY(v.Elem()).Or(fallback); got != v {
			t.Errorf("%v reads as %v", v, got)
		}
	}
	if got := (optional.Vec2{}).Or(fallback); got != fallback {
		t.Errorf("the zero value reads as %v", got)
	}
}
