package render_test

import (
	"cmp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

func TestARetainedDrawingLooksTheSameAndIsRedrawnOnlyWhenItMustBe(t *testing.T) {
	// Both games draw these calls, and the first retains them.
	type drawer struct {
		*game.Game
		outer, inner render.Retained
		calls        int
	}
	word, opacity, extra := "first", float32(1), func(*render.Pen) {}
	start := func(retain func(pen *render.Pen, r *render.Retained, draw func())) *drawer {
		d := &drawer{Game: game.New()}
		must.OK(t, d.AddScene(scene.New("s", scene.Systems(render.System(), system.New("draw", func(c *system.Context) error {
			render.OnDraw(c, 0, render.Screen, func(pen *render.Pen) {
				pen.Opacity = opacity
				pen.Rect(around(90), render.Paint{Fill: render.RGBA(0, 0, 255, 100)}) // the drawing joins this batch
				retain(pen, &d.outer, func() {
					d.calls++
					pen.Rect(around(40), render.Paint{Fill: render.RGBA(255, 0, 0, 100)})
					pen.Triangles([]vec{{0, 0}, {70, 0}, {0, 70}}, render.RGBA(0, 255, 0, 100))
					retain(pen, &d.inner, func() { pen.Text(vec{}, render.Text{Value: strings.Repeat(strings.Repeat(word, 8)+"\n", 8)}) })
					pen.Clipped(around(10), func() { pen.Fill(render.RGB(9, 9, 9)) })
					extra(pen)
				})
				pen.Rect(around(20), render.Paint{Fill: render.RGBA(0, 0, 0, 100)})
			})
			return nil
		})))), d.ActivateScene("s"))
		return d
	}
	retained := start((*render.Pen).Retain)
	plain := start(func(_ *render.Pen, _ *render.Retained, draw func()) { draw() })
	displays := func(change func(*render.Display)) func() {
		return func() {
			change(render.DisplayOf(retained.World()))
			change(render.DisplayOf(plain.World()))
		}
	}
	for _, step := range []struct {
		name   string
		change func()
		calls  int // in three frames
	}{
		{"at first", func() {}, 1},
		{"at rest", func() {}, 0},
		{"the outer one invalidated", retained.outer.Invalidate, 1},
		{"both invalidated", func() { word = "other"; retained.outer.Invalidate(); retained.inner.Invalidate() }, 1},
		{"another opacity", func() { opacity = 0.5 }, 1},
		{"another screen", displays(func(d *render.Display) { d.Resize(300, 200) }), 1},
		{"other assets", displays(func(d *render.Display) { d.Assets = fstest.MapFS{} }), 1},
		{"the glyphs evicted", func() { evictGlyphs(t, retained.Game) }, 0}, // it was drawn again in the frame that evicted them
		{"a blend mode", func() {
			extra = func(pen *render.Pen) {
				pen.Clipped(around(99), func() { pen.SetBlend(render.BlendAdd); pen.Fill(render.RGB(50, 0, 0)) })
			}
			retained.outer.Invalidate()
		}, 3},
	} {
		step.change()
		retained.calls = 0
		for range 3 {
			wantSamePicture(t, step.name, must.Get(raster.Screenshot(retained.Game)), must.Get(raster.Screenshot(plain.Game)))
		}
		if retained.calls != step.calls {
			t.Errorf("%s: it was drawn %d times, want %d", step.name, retained.calls, step.calls)
		}
	}
}

// evictGlyphs draws a text at ever other sizes, until the page that held its first glyph has been freed.
func evictGlyphs(t *testing.T, g *game.Game) {
	id := must.Get(g.Spawn("s", transform.Transform2d{}, render.Text{}))
	must.OK(t, g.Step(1))
	var page *render.Texture
	for i := 0; page == nil || page.Image != nil; i++ {
		*entity.Get[render.Text](g.World(), id) = render.Text{Value: string(rune('A' + i%26)), Size: optional.Of(float32(384 - i/26*8))}
		list := must.Get(render.DisplayOf(g.World()).Draw(g, 0))
		page = cmp.Or(page, list.Batches[0].Texture)
	}
	must.OK(t, g.RemoveEntity(id))
}
