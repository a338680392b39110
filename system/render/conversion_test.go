package render_test

import (
	"math"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/render"
)

// Converting NaN to an integer gives the least int64 on amd64, and 0 on arm64.
func TestNaNCountsAsZeroOnEveryProcessor(t *testing.T) {
	play(t, map[string]func(*rig){
		"in a fade's length": func(r *rig) {
			*entity.Resource[render.Fade](r.w) = render.Fade{From: "a", To: "b", Seconds: float32(math.NaN())}
			r.ok(r.Step(1))
			r.same("scenes", r.ActiveScenes(), []string{"b"})
		},
	})
}
