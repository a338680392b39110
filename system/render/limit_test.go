package render_test

import (
	"image"
	"testing"

	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

func TestWhatWouldExhaustMemoryIsRefused(t *testing.T) {
	tooMuchOf := func(pose any) func(*rig) {
		return func(r *rig) {
			render.LimitPrimitives(r, 100)
			r.add(pose, backdrop(render.Color{}))
			list, err := r.d.Draw(r.Game, 0)
			r.wantError(err, render.ErrLimit, "more than 100 quads and triangles")
			if n := len(quadsOf(list)); n > 100 {
				r.Errorf("the list has %d quads", n)
			}
		}
	}
	runCases(t, map[string]func(*rig){
		"a screen, until it is smaller": func(r *rig) {
			r.add(at(0, 0), render.Shape{Radius: 1e9})
			r.d.Resize(0, 0)
			for _, size := range []image.Point{{100_000, 100_000}, {1 << 30, 1}, {1, 1<<31 - 1}, {1 << 15, 1<<13 + 1}} {
				r.d.Resolution = size
				_, err := raster.Screenshot(r.Game)
				r.wantError(err, render.ErrLimit, "32768 a side")
			}
			r.wantEqual("drawn", r.drawnBounds().Dy(), 100)
		},
		"a capture of one": func(r *rig) {
			var got error
			r.d.Resize(100_000, 100_000)
			r.d.Capture(r.EventBus(), func(_ *render.List, err error) { got = err })
			r.ok(r.Frame(0))
			r.wantError(got, render.ErrLimit)
		},
		"a list of that size": func(r *rig) {
			defer func() {
				err, _ := recover().(error)
				r.wantError(err, render.ErrLimit)
			}()
			new(raster.Canvas).Draw(&render.List{Width: 100_000, Height: 100_000})
		},
		"too many tiles":        tooMuchOf(at(0, 0)),
		"too many tilted tiles": tooMuchOf(transform.Transform3d{Rotation: transform.AxisAngle([3]float32{1, 0, 0}, -1)}),
	})
}
