package render_test

import (
	"math"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

// Converting NaN to an integer gives the least int64 on amd64, and 0 on arm64.
func TestNaNCountsAsZeroOnEveryProcessor(t *testing.T) {
	runCases(t, map[string]func(*rig){
		"in a fade's length": func(r *rig) {
			*entity.Resource[render.Fade](r.w) = render.Fade{From: "a", To: "b", Seconds: float32(math.NaN())}
			r.ok(r.Step(1))
			r.wantEqual("scenes", r.ActiveScenes(), []string{"b"})
		},
		"in an animation's time": func(r *rig) {
			clips := []render.Clip{{Frames: []int{4, 5, 6}, FPS: optional.Of(0)}}
			id := r.add(at(0, 0), render.Sprite{}, render.SpriteSheet{}, render.Animation{Clips: clips, Ticks: math.Inf(1)})
			r.ok(r.Step(1))
			r.wantEqual("frame", entity.Get[render.SpriteSheet](r.w, id).Frame, 4)
		},
	})
}
