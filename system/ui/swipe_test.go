package ui_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/system/ui"
)

func TestAFingerOnASliderInAScrollingListScrollsOrSlides(t *testing.T) {
	for name, c := range map[string]struct {
		moves  []mgl32.Vec2
		scroll float64
		value  float32
	}{
		"a vertical swipe":          {[]mgl32.Vec2{{1, -4}, {3, -12}, {40, -30}}, 30, 0},
		"a sideways drag":           {[]mgl32.Vec2{{4, 1}, {12, -3}, {300, -30}}, 0, 2},
		"a tap that moves a little": {[]mgl32.Vec2{{1, -2}}, 0, 1},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.start(ui.Menu(ui.List(ui.Slider("", 0).Named("level").Range(0, 2).Step(1)).With(r.buttons(10)...).Height(80).Named("list")))
			path := []mgl32.Vec2{r.at("level", 0.5)}
			for _, move := range c.moves {
				path = append(path, path[0].Add(move))
			}
			pointers["touch"](r, path...)
			gametest.Equal(t, r.Game, "the scroll", c.scroll, math.Round(r.find("list").Scroll))
			r.valueIs("level", c.value)
		})
	}
}

func TestASwipeFromATextFieldScrollsAndATapEdits(t *testing.T) {
	r := newRig(t)
	r.start(ui.Menu(ui.List(ui.TextField("", "").Named("name")).With(r.buttons(10)...).Height(80).Named("list")))
	from := r.at("name", 0.5)
	pointers["touch"](r, from, from.Sub(mgl32.Vec2{0, 10}))
	gametest.Equal(t, r.Game, "the scroll", 10.0, math.Round(r.find("list").Scroll))
	r.typingIs(false)
	pointers["touch"](r, r.at("name", 0.5))
	r.typingIs(true)
}

func TestClickScrollsAWidgetIntoView(t *testing.T) {
	r := newRig(t)
	r.start(ui.Menu(ui.Panel(r.buttons(30)...).With(ui.List(r.button("x"), r.button("y"), r.button("z"), r.button("last")).Height(60))))
	r.click("last")
	r.click("b0")
	r.happened("last", "b0")
}
