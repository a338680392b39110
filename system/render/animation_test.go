package render_test

import (
	"fmt"
	"image"
	"testing"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

func TestAnimation(t *testing.T) {
	clips := []render.Clip{{Name: "walk", Frames: []int{1, 2}, FPS: optional.Of(5)}, {Name: "die", Frames: []int{7, 8, 9}, Once: true}}
	spawn := func(r *rig, a render.Animation) entity.ID {
		a.Clips = clips
		return r.add(entity.Name("hero"), factories.SpriteSheet2dBundle{
			Sprite: render.Sprite{Image: "ruler.png"}, Sheet: render.SpriteSheet{Grid: render.Grid{Width: 16, Height: 16}}, Animation: a,
		})
	}
	frames := func(r *rig, id entity.ID, want ...int) {
		r.Helper()
		var got []int
		for range want {
			r.ok(r.Step(1))
			sheet, _ := entity.Value[render.SpriteSheet](r.w, id)
			got = append(got, sheet.Frame)
		}
		r.wantEqual("frames", got, want)
	}
	runCases(t, map[string]func(*rig){
		"the first clip loops, and is what is drawn": func(r *rig) {
			frames(r, spawn(r, render.Animation{}), 1, 1, 2, 2, 1, 1)
			r.wantEqual("source", r.draw(0)[0].source().Min, image.Pt(16, 0))
			r.wantEqual("source", r.draw(oneTick)[0].source().Min, image.Pt(32, 0))
		},
		"Speed hurries it, and a pause of either kind holds it": func(r *rig) {
			id := spawn(r, render.Animation{Speed: optional.Of(2)})
			frames(r, id, 1, 2)
			r.ok(r.PushScene("b"))
			frames(r, id, 2, 2, 2)
			r.ok(r.PopScene())
			frames(r, id, 1)
			entity.Get[render.Animation](r.w, id).Paused = true
			frames(r, id, 1, 1)
		},
		"Play restarts only for another clip": func(r *rig) {
			id := spawn(r, render.Animation{})
			frames(r, id, 1, 1)
			entity.Get[render.Animation](r.w, id).Play("walk")
			frames(r, id, 2)
			entity.Get[render.Animation](r.w, id).Play("die")
			frames(r, id, 7, 8)
		},
		"a clip that plays once finishes once, also after a restore": func(r *rig) {
			id := spawn(r, render.Animation{Playing: "die"})
			var ticks []uint64
			eventbus.Subscribe(r.EventBus(), func(e render.AnimationFinished) {
				r.wantEqual("event", e, render.AnimationFinished{Entity: id, Clip: "die"})
				ticks = append(ticks, r.Engine().Tick())
			})
			frames(r, id, 7, 8)
			saved, err := r.Snapshot()
			frames(r, id, 9, 9, 9, 9)
			r.ok(err, r.Restore(saved))
			frames(r, id, 9, 9, 9, 9)
			r.wantEqual("finished at", ticks, []uint64{4, 4})
		},
		"an unknown clip fails the game": func(r *rig) {
			spawn(r, render.Animation{Playing: "wlak"})
			r.wantError(r.Step(1), render.ErrInvalid, "hero", "wlak", "walk")
		},
	})
}

func TestFade(t *testing.T) {
	cover := func(r *rig, elapsed time.Duration) (alpha uint8) {
		for _, m := range r.draw(elapsed) {
			alpha = m.Color.A
		}
		return alpha
	}
	fade := func(r *rig, to string) {
		r.inNextTick(func(c *system.Context) { r.ok(render.FadeTo(c, to, 0.4, render.Color{})) })
	}
	runCases(t, map[string]func(*rig){
		"it switches while the screen is covered": func(r *rig) {
			var heard []render.Faded
			eventbus.Subscribe(r.EventBus(), func(e render.Faded) { heard = append(heard, e) })
			r.draw(halfTick)
			fade(r, "b")
			fade(r, "b")
			var got []string
			for range 5 {
				got = append(got, fmt.Sprint(cover(r, oneTick), r.ActiveScenes()))
			}
			r.wantEqual("frames", got, []string{"64 [a]", "255 [b]", "191 [b]", "64 [b]", "0 [b]"})
			r.wantEqual("events", heard, []render.Faded{{From: "a", To: "b"}})
			r.wantEqual("what is left", *entity.Resource[render.Fade](r.w), render.Fade{})
		},
		"it needs no frames, and a restore brings it back": func(r *rig) {
			fade(r, "b")
			r.ok(r.Step(1))
			saved, err := r.Snapshot()
			r.ok(err, r.Step(9), r.Restore(saved))
			r.wantEqual("before", r.ActiveScenes(), []string{"a"})
			r.ok(r.Step(1))
			r.wantEqual("after", r.ActiveScenes(), []string{"b"})
		},
		"it waits unseen for a paused scene, which then hears of the switch": func(r *rig) {
			heard := 0
			r.ok(r.AddScene(scene.New("menu")), r.AddSystem("menu", render.System()))
			r.ok(r.AddSystem("a", system.New("door", func(c *system.Context) error {
				system.On(c, func(render.Faded) { heard++ })
				return nil
			})))
			r.inNextTick(func(c *system.Context) { r.ok(render.FadeTo(c, "b", 0.6, render.Color{})) })
			r.ok(r.Step(1), r.PushScene("menu"), r.Step(9))
			r.wantEqual("the cover over the menu", cover(r, 0), uint8(0))
			r.ok(r.PopScene(), r.Step(1))
			r.wantEqual("with a tick to go", r.ActiveScenes(), []string{"a"})
			r.ok(r.Step(1))
			r.wantEqual("after", fmt.Sprint(r.ActiveScenes(), heard), "[b] 1")
		},
		"it is dropped if the scene is left in another way": func(r *rig) {
			r.ok(r.AddScene(scene.New("lost")), r.AddSystem("lost", render.System()))
			fade(r, "b")
			r.ok(r.Step(1), r.SwitchScene("a", "lost"), r.Step(1))
			r.wantEqual("what is left", *entity.Resource[render.Fade](r.w), render.Fade{})
			r.wantEqual("scenes", r.ActiveScenes(), []string{"lost"})
		},
		"bad requests are refused": func(r *rig) {
			fade(r, "b")
			r.inNextTick(func(c *system.Context) {
				r.wantError(render.FadeTo(c, "c", 1, render.Color{}), scene.ErrState, `"b"`)
				r.wantError(render.FadeTo(c, "b", -1, render.Color{}), render.ErrInvalid)
			})
			r.ok(r.Step(2))
			fade(r, "nowhere")
			r.wantError(r.Step(2), nil, "nowhere")
		},
	})
}
